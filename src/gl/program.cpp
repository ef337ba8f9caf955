#include "gl/program.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "core/error.h"
#include "core/text.h"

namespace tessera::gl {
namespace {

using Scalar = TypeShape::Scalar;

std::string info_log(GLuint object, PFNGLGETSHADERINFOLOGPROC get) {
  std::string log(1 << 13, '\0');
  GLsizei length = 0;
  get(object, static_cast<GLsizei>(log.size()), &length, log.data());
  return std::string(trim(std::string_view(log).substr(0, length)));
}

/// Rewrites the driver's places, "0:12(5): " on Mesa and "0(12) : " on NVIDIA, as the user's files and lines.
std::string located_errors(const std::string& log, const ShaderSource& source) {
  std::vector<std::string> messages;
  for (const std::string_view view : split(log, '\n')) {
    const std::string entry(view);
    if (entry.find("warning") < entry.find("error") || trim(entry).empty()) continue;
    size_t line = 0;
    int rest = 0;
    std::sscanf(entry.c_str(), "%*d:%zu(%*d): %n", &line, &rest);
    if (rest == 0) std::sscanf(entry.c_str(), "%*d(%zu) : %n", &line, &rest);
    std::string_view cause = view.substr(rest);
    if (cause.starts_with("error: ")) cause.remove_prefix(7);
    if (line == 0 || line > source.lines.size() || source.lines[line - 1].file < 0) {
      messages.push_back(fmt::format("{}: {}", source.files.front().string(), cause));
      continue;
    }
    const ShaderSource::Line& origin = source.lines[line - 1];
    messages.push_back(fmt::format("{}:{}: {}\n  {:>4} | {}", source.files[origin.file].string(), origin.number, cause,
                                   origin.number, origin.text.substr(0, 200)));
  }
  if (messages.empty()) return source.files.front().string() + ": does not compile: " + log;
  messages.resize(std::min<size_t>(messages.size(), 10));
  return join(messages, "\n");
}

Handle compile(const StageSource& stage) {
  constexpr GLenum kinds[] = {GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                              GL_FRAGMENT_SHADER};
  Handle shader(glCreateShader(kinds[static_cast<int>(stage.stage)]), [](GLuint old) { glDeleteShader(old); });
  const std::string text = stage.text();
  const char* start = text.c_str();
  glShaderSource(shader, 1, &start, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled == 0) throw Error(Status::bad_input, located_errors(info_log(shader, glGetShaderInfoLog), stage.source));
  return shader;
}

std::vector<Variable> variables(GLuint program, GLenum interface) {
  GLint count = 0;
  glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
  std::vector<Variable> all;
  for (GLint i = 0; i < count; ++i) {
    constexpr std::array<GLenum, 4> properties{GL_NAME_LENGTH, GL_TYPE, GL_ARRAY_SIZE, GL_LOCATION};
    std::array<GLint, 4> values{};
    glGetProgramResourceiv(program, interface, i, 4, properties.data(), 4, nullptr, values.data());
    std::string name(values[0], '\0');
    glGetProgramResourceName(program, interface, i, values[0], nullptr, name.data());
    name.pop_back();
    const bool is_array = name.ends_with("[0]");
    if (is_array) name.resize(name.size() - 3);
    if (!name.starts_with("gl_")) all.push_back({name, static_cast<GLenum>(values[1]), values[2], values[3], is_array});
  }
  return all;
}

template <class T, class Function>
void set_vectors(const Variable& uniform, std::span<const double> numbers, const std::array<Function, 4>& by_rows) {
  const std::vector<T> converted(numbers.begin(), numbers.end());
  const int rows = shape_of(uniform.type).rows;
  by_rows[rows - 1](uniform.location, static_cast<GLsizei>(numbers.size() / rows), converted.data());
}

template <class T, class Function>
void set_matrices(const Variable& uniform, std::span<const double> numbers, const std::array<Function, 9>& by_shape) {
  const std::vector<T> converted(numbers.begin(), numbers.end());
  const TypeShape shape = shape_of(uniform.type);
  by_shape[3 * (shape.columns - 2) + shape.rows - 2](
      uniform.location, static_cast<GLsizei>(numbers.size() / shape.size()), GL_FALSE, converted.data());
}

}  // namespace

TypeShape shape_of(GLenum type) {
  // One row for each Scalar, in its order.
  constexpr GLenum vectors[5][4] = {{GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
                                    {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4},
                                    {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
                                    {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
                                    {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}};
  constexpr GLenum matrices[2][9] = {
      {GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4, GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4,
       GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4},
      {GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4, GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3, GL_DOUBLE_MAT3x4,
       GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT4}};
  for (int i = 0; i < 5 * 4; ++i) {
    if (vectors[i / 4][i % 4] == type) return {static_cast<Scalar>(i / 4), i % 4 + 1};
  }
  for (int i = 0; i < 2 * 9; ++i) {
    if (matrices[i / 9][i % 9] == type) return {static_cast<Scalar>(i / 9), i % 3 + 2, i % 9 / 3 + 2};
  }
  return {type == GL_SAMPLER_2D || type == GL_SAMPLER_2D_SHADOW ? Scalar::sampler : Scalar::unsupported};
}

Program::Program(std::span<const StageSource> stages)
    : program_(glCreateProgram(), [](GLuint old) { glDeleteProgram(old); }) {
  std::vector<std::string> files;
  for (const StageSource& stage : stages) {
    glAttachShader(program_, compile(stage));
    files.push_back(stage.source.files.front().string());
  }
  glLinkProgram(program_);
  GLint linked = 0;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == 0) fail_input("{}: do not link: {}", join(files, ", "), info_log(program_, glGetProgramInfoLog));
  uniforms_ = variables(program_, GL_UNIFORM);
  inputs_ = variables(program_, GL_PROGRAM_INPUT);
  for (const Variable& uniform : uniforms_) locations_[uniform.name] = uniform.location;
}

int Program::location(std::string_view uniform) const {
  const auto found = locations_.find(uniform);
  return found != locations_.end() ? found->second : -1;
}

void Program::set(std::string_view uniform, double value) const {
  glUniform1f(location(uniform), static_cast<float>(value));
}

void Program::set(std::string_view uniform, const glm::vec2& value) const {
  glUniform2fv(location(uniform), 1, &value.x);
}

void Program::set(std::string_view uniform, const glm::vec3& value) const {
  glUniform3fv(location(uniform), 1, &value.x);
}

void Program::set(std::string_view uniform, const glm::mat3& value) const {
  glUniformMatrix3fv(location(uniform), 1, GL_FALSE, &value[0].x);
}

void Program::set(std::string_view uniform, std::span<const glm::vec4> values) const {
  if (!values.empty()) glUniform4fv(location(uniform), static_cast<GLsizei>(values.size()), &values[0].x);
}

void Program::set(std::string_view uniform, std::span<const glm::mat4> values) const {
  if (values.empty()) return;
  glUniformMatrix4fv(location(uniform), static_cast<GLsizei>(values.size()), GL_FALSE, &values[0][0].x);
}

void set_uniform(const Variable& uniform, std::span<const double> numbers) {
  const TypeShape shape = shape_of(uniform.type);
  if (shape.columns > 1 && shape.scalar == Scalar::real) {
    set_matrices<GLfloat>(uniform, numbers,
                          std::array{glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv,
                                     glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv,
                                     glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv});
  } else if (shape.columns > 1) {
    set_matrices<GLdouble>(uniform, numbers,
                           std::array{glUniformMatrix2dv, glUniformMatrix2x3dv, glUniformMatrix2x4dv,
                                      glUniformMatrix3x2dv, glUniformMatrix3dv, glUniformMatrix3x4dv,
                                      glUniformMatrix4x2dv, glUniformMatrix4x3dv, glUniformMatrix4dv});
  } else if (shape.scalar == Scalar::real) {
    set_vectors<GLfloat>(uniform, numbers, std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv});
  } else if (shape.scalar == Scalar::wide_real) {
    set_vectors<GLdouble>(uniform, numbers, std::array{glUniform1dv, glUniform2dv, glUniform3dv, glUniform4dv});
  } else if (shape.scalar == Scalar::natural) {
    set_vectors<GLuint>(uniform, numbers, std::array{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv});
  } else {
    set_vectors<GLint>(uniform, numbers, std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv});
  }
}

}  // namespace tessera::gl
