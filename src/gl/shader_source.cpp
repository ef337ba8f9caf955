#include "gl/shader_source.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/files.h"
#include "core/limits.h"
#include "core/text.h"

namespace tessera {
namespace {

/// Words that GLSL 1.30 has taken since WebGL 1, and WebGL's names for what it has built in.
constexpr std::string_view webgl_as_desktop =
    "#define smooth smooth_\n#define noperspective noperspective_\n#define centroid centroid_\n#define filter filter_\n"
    "#define active active_\n#define common common_\n#define partition partition_\n"
    "#define texture2DLodEXT textureLod\n#define texture2DGradEXT textureGrad\n#define gl_FragDepthEXT gl_FragDepth";

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

size_t find_word(std::string_view text, std::string_view word, size_t from = 0) {
  if (word.empty()) return std::string_view::npos;
  for (size_t at = text.find(word, from); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if (!is_word_character(word.front())) return at;
    if ((at == 0 || !is_word_character(text[at - 1])) && (end == text.size() || !is_word_character(text[end])))
      return at;
  }
  return std::string_view::npos;
}

/// `in_comment` carries a block comment from line to line.
std::string without_comments(std::string_view line, bool& in_comment) {
  std::string code;
  for (size_t i = 0; i < line.size(); ++i) {
    const std::string_view pair = line.substr(i, 2);
    if (pair == (in_comment ? "*/" : "/*")) {
      in_comment = !in_comment;
      code += ' ';
      ++i;
    } else if (!in_comment) {
      if (pair == "//") break;
      code += line[i];
    }
  }
  return code;
}

/// What follows `#name`, if the line is that directive.
std::optional<std::string_view> directive(std::string_view code, std::string_view name) {
  code = trim(code);
  if (!code.starts_with('#')) return std::nullopt;
  code = trim(code.substr(1));
  return find_word(code, name) == 0 ? std::optional(trim(code.substr(name.size()))) : std::nullopt;
}

class Includer {
 public:
  explicit Includer(const SourceReader& read) : read_(read) {}

  ShaderSource load(const fs::path& path) {
    add_file(path, read_(path));
    return std::move(source_);
  }

 private:
  void add_file(const fs::path& path, std::string_view text) {
    if (text.find('\0') != std::string::npos)
      fail_input("{}: the text is UTF-16 or binary; save it as UTF-8", path.string());
    if ((bytes_ += text.size() + 1024) > limits::shader_bytes) {
      fail_input("{}: with its includes, the shader is larger than the limit of {} MB", path.string(),
                 limits::shader_bytes >> 20);
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    const int file = static_cast<int>(source_.files.size());
    source_.files.push_back(path);
    open_.push_back(path.lexically_normal());
    bool in_comment = false;
    int number = 0;
    for (std::string_view line : split(text, text.find('\n') != std::string_view::npos ? '\n' : '\r')) {
      if (line.ends_with('\r')) line.remove_suffix(1);
      ++number;
      const bool was_in_comment = in_comment;
      const std::string code = without_comments(line, in_comment);
      if (follow_directive(code, path, number)) {
        // The line goes, but a comment that starts or ends on it must still do so.
        line = was_in_comment == in_comment ? "" : in_comment ? "/*" : "*/";
      } else {
        source_.code += code + '\n';
      }
      source_.lines.push_back({std::string(line), file, number});
    }
    if (once_.contains(open_.back())) source_.lines.push_back({"#endif"});
    open_.pop_back();
  }

  bool follow_directive(std::string_view code, const fs::path& path, int number) {
    if (const auto name = directive(code, "include")) {
      include(*name, path, fmt::format("{}:{}", path.string(), number));
    } else if (directive(code, "pragma") == "once") {
      // A guard, and not skipping the file here, as the first #include may lie in a branch that is not compiled.
      const std::string guard = fmt::format("TS_ONCE_{}", once_.try_emplace(open_.back(), once_.size()).first->second);
      source_.lines.insert(source_.lines.end(), {{"#ifndef " + guard}, {"#define " + guard}});
    } else if (const auto version = directive(code, "version"); version && trim(source_.code).empty()) {
      source_.version = *version;
    } else {
      return false;
    }
    return true;
  }

  void include(std::string_view name, const fs::path& from, const std::string& place) {
    if (name.size() < 3 ||
        !((name.front() == '"' && name.back() == '"') || (name.front() == '<' && name.back() == '>'))) {
      fail_input("{}: expected #include \"file\"", place);
    }
    std::string relative(name.substr(1, name.size() - 2));
    std::ranges::replace(relative, '\\', '/');
    const fs::path path = from.parent_path() / (relative == "-" ? "./-" : relative);
    if (std::ranges::count(open_, path.lexically_normal()) > 0) {
      if (once_.contains(path.lexically_normal())) return;
      fail_input("{}: {} includes itself; break the cycle, or start it with #pragma once", place, path.string());
    }
    if (open_.size() > limits::include_depth) {
      fail_input("{}: includes are nested deeper than the limit of {}", place, limits::include_depth);
    }
    std::string text;
    try {
      text = read_(path);
    } catch (const Error& error) {
      fail_input("{}: #include: {}", place, error.what());
    }
    add_file(path, text);
  }

  const SourceReader& read_;
  ShaderSource source_;
  std::vector<fs::path> open_;
  std::map<fs::path, size_t> once_;
  int64_t bytes_ = 0;
};

void insert_lines(ShaderSource& source, size_t at, std::string_view text) {
  std::vector<ShaderSource::Line> added;
  for (const std::string_view line : split(text, '\n')) added.push_back({std::string(line)});
  source.lines.insert(source.lines.begin() + static_cast<ptrdiff_t>(at), added.begin(), added.end());
}

/// Declarations may come only after the last #extension.
size_t after_extensions(const ShaderSource& source) {
  size_t place = 0;
  int depth = 0;
  bool pending = false;
  for (size_t i = 0; i < source.lines.size(); ++i) {
    const std::string& line = source.lines[i].text;
    depth += directive(line, "if") || directive(line, "ifdef") || directive(line, "ifndef") ? 1 : 0;
    depth -= directive(line, "endif") ? 1 : 0;
    pending = pending || directive(line, "extension");
    if (pending && depth == 0) {
      place = i + 1;
      pending = false;
    }
  }
  return place;
}

void wrap_main_image(ShaderSource& source) {
  std::string head = "#ifndef HW_PERFORMANCE\n#define HW_PERFORMANCE 1\n#endif\nout vec4 ts_pixel;\n";
  for (const auto& [type, name] : {std::pair{"vec3", "iResolution"},
                                   {"float", "iTime"},
                                   {"float", "iTimeDelta"},
                                   {"float", "iFrameRate"},
                                   {"int", "iFrame"},
                                   {"vec4", "iMouse"},
                                   {"vec4", "iDate"},
                                   {"float", "iSampleRate"},
                                   {"float[4]", "iChannelTime"},
                                   {"vec3[4]", "iChannelResolution"},
                                   {"sampler2D", "iChannel0"},
                                   {"sampler2D", "iChannel1"},
                                   {"sampler2D", "iChannel2"},
                                   {"sampler2D", "iChannel3"}}) {
    if (!source.mentions(name) || source.declares("uniform", "", name)) continue;
    head += fmt::format("uniform {} {};\n", type, name);
  }
  insert_lines(source, after_extensions(source), head);
  insert_lines(
      source, source.lines.size(),
      "void main() { vec4 ts_color = vec4(0, 0, 0, 1); mainImage(ts_color, gl_FragCoord.xy); ts_pixel = ts_color; }");
}

}  // namespace

bool ShaderSource::mentions(std::string_view word) const { return find_word(code, word) != std::string::npos; }

bool ShaderSource::declares(std::string_view qualifier, std::string_view type, std::string_view name) const {
  for (size_t at = find_word(code, qualifier); at != std::string::npos; at = find_word(code, qualifier, at + 1)) {
    const size_t end = code.find_first_of(";{", at);
    const std::string_view statement = std::string_view(code).substr(at, end - at);
    // A brace ends a function's parameters, which have qualifiers too.
    if (end != std::string::npos && code[end] == ';' &&
        (type.empty() || find_word(statement, type) != std::string::npos) &&
        find_word(statement, name, qualifier.size()) != std::string::npos) {
      return true;
    }
  }
  return false;
}

ShaderSource load_shader_source(const fs::path& path, const SourceReader& read) { return Includer(read).load(path); }

std::string StageSource::text() const {
  std::string text;
  for (const ShaderSource::Line& line : source.lines) text += line.text + '\n';
  return text;
}

StageSource built_in_stage(Stage stage, std::string_view name, std::string_view version, std::string_view defines) {
  ShaderSource source =
      load_shader_source(name, [](const fs::path& path) { return std::string(embedded_shader(path.string())); });
  insert_lines(source, 0, fmt::format("#version {}\n{}", version, defines));
  return {stage, std::move(source)};
}

std::string effective_version(const ShaderSource& source) {
  if (!source.version.empty()) return source.version;
  return source.mentions("mainImage") && !source.mentions("gl_FragColor") ? "300 es" : "100";
}

bool is_es_version(std::string_view version) { return version == "100" || version.ends_with("es"); }

StageSource user_stage(Stage stage, ShaderSource source, std::string_view defines, bool as_desktop) {
  std::string version = effective_version(source);
  if (stage == Stage::fragment && source.mentions("mainImage") && !source.mentions("main")) wrap_main_image(source);
  if (is_es_version(version)) {
    // llvmpipe would take mediump as 16 bits, which no desktop browser does.
    insert_lines(source, after_extensions(source),
                 "precision highp float; precision highp int; precision highp sampler2D;");
    insert_lines(source, 0, "#define mediump highp\n#define lowp highp");
  }
  if (as_desktop && version == "100") insert_lines(source, 0, webgl_as_desktop);
  if (as_desktop && is_es_version(version)) {
    // 1.30 is the one desktop version with both precision qualifiers and attribute, varying and gl_FragColor.
    version = version == "100" ? "130" : version.starts_with("300") ? "330" : "450";
    for (ShaderSource::Line& line : source.lines) {
      const std::string_view extension = directive(line.text, "extension").value_or("");
      if (extension.starts_with("GL_OES_") || extension.starts_with("GL_EXT_shader_texture_lod") ||
          extension.starts_with("GL_EXT_frag_depth"))
        line.text.clear();
    }
  }
  insert_lines(source, 0, fmt::format("#version {}\n{}", version, defines));
  return {stage, std::move(source)};
}

void add_clip_planes(StageSource& stage, int count) {
  ShaderSource& source = stage.source;
  if (source.mentions("gl_ClipDistance")) return;
  // A shader that lists its built-in outputs must list this one too.
  bool in_list = false;
  for (ShaderSource::Line& line : source.lines) {
    const size_t block = find_word(line.text, "gl_PerVertex", std::min(find_word(line.text, "out"), line.text.size()));
    in_list = in_list || block != std::string::npos;
    const size_t brace = line.text.find('{', block != std::string::npos ? block : 0);
    if (!in_list || brace == std::string::npos) continue;
    line.text.insert(brace + 1, fmt::format(" float gl_ClipDistance[{}];", count));
    break;
  }
  // A macro steps in where each vertex is finished: at EmitVertex, or at the end of main.
  const bool emits = stage.stage == Stage::geometry;
  insert_lines(source, std::max<size_t>(after_extensions(source), 1),
               emits ? "void ts_emit();\n#define EmitVertex ts_emit" : "#define main ts_main");
  std::string clip;
  for (int i = 0; i < count; ++i)
    clip += fmt::format("gl_ClipDistance[{0}] = dot(ts_clip_space_planes[{0}], gl_Position); ", i);
  insert_lines(source, source.lines.size(),
               fmt::format("uniform vec4 ts_clip_space_planes[{}];\n", count) +
                   (emits ? "#undef EmitVertex\nvoid ts_emit() { " + clip + "EmitVertex(); }"
                          : "#undef main\nvoid main() { ts_main(); " + clip + "}"));
}

}  // namespace tessera
