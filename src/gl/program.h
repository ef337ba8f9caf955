#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <span>
#include <string>
#include <unordered_map>

#include "gl/objects.h"
#include "gl/shader_source.h"

namespace tessera::gl {

/// A uniform or a vertex input that a linked program really uses.
struct Variable {
  std::string name;  ///< Without the "[0]" of an array.
  GLenum type = GL_NONE;
  int count = 1;
  int location = -1;
  bool is_array = false;
};

/// What a GLSL type is made of.
struct TypeShape {
  enum class Scalar { real, wide_real, integer, natural, boolean, sampler, unsupported };
  Scalar scalar = Scalar::unsupported;
  int rows = 1;
  int columns = 1;

  int size() const { return rows * columns; }
  bool is_real() const { return scalar == Scalar::real || scalar == Scalar::wide_real; }
};

TypeShape shape_of(GLenum type);

class Program {
 public:
  /// A fault is bad input, with the user's file, line and source line.
  explicit Program(std::span<const StageSource> stages);

  GLuint name() const { return program_; }
  const std::vector<Variable>& uniforms() const { return uniforms_; }
  const std::vector<Variable>& inputs() const { return inputs_; }
  bool uses(std::string_view uniform) const { return locations_.contains(uniform); }

  // These set a uniform of the program in use, and do nothing where it has no such uniform.
  void set(std::string_view uniform, double value) const;
  void set(std::string_view uniform, const glm::vec2& value) const;
  void set(std::string_view uniform, const glm::vec3& value) const;
  void set(std::string_view uniform, const glm::vec4& value) const { set(uniform, std::span(&value, 1)); }
  void set(std::string_view uniform, const glm::mat3& value) const;
  void set(std::string_view uniform, const glm::mat4& value) const { set(uniform, std::span(&value, 1)); }
  void set(std::string_view uniform, std::span<const glm::vec4> values) const;
  void set(std::string_view uniform, std::span<const glm::mat4> values) const;

 private:
  int location(std::string_view uniform) const;

  Handle program_;
  std::vector<Variable> uniforms_;
  std::vector<Variable> inputs_;
  std::unordered_map<std::string_view, int> locations_;  ///< Its keys point into `uniforms_`.
};

/// Sets a uniform of any numeric type, in the program in use. `numbers` holds whole elements of it.
void set_uniform(const Variable& uniform, std::span<const double> numbers);

}  // namespace tessera::gl
