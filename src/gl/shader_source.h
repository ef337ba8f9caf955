#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/shader.h"

namespace tessera {

/// A file from shaders/, compiled into the program.
std::string_view embedded_shader(std::string_view name);

/// GLSL with its includes filled in, and each line's origin for messages.
struct ShaderSource {
  struct Line {
    std::string text;
    int file = -1;  ///< In `files`; -1 for a line that tessera added.
    int number = 0;
  };

  std::vector<std::filesystem::path> files;
  std::vector<Line> lines;  ///< Without the #version line.
  std::string version;      ///< What followed #version, if there was one.
  std::string code;         ///< The lines with comments taken out, to search in.

  size_t memory_bytes() const { return 3 * code.size(); }
  bool mentions(std::string_view word) const;

  /// Whether a statement holds `qualifier`, then `type` unless that is empty, and then `name`.
  bool declares(std::string_view qualifier, std::string_view type, std::string_view name) const;
};

using SourceReader = std::function<std::string(const std::filesystem::path&)>;

/// Follows `#include "file"`, relative to the including file, and `#pragma once`.
ShaderSource load_shader_source(const std::filesystem::path& path, const SourceReader& read);

/// One stage, ready to compile.
struct StageSource {
  Stage stage = Stage::vertex;
  ShaderSource source;

  std::string text() const;
};

/// A stage from shaders/. `defines` is GLSL that goes before it.
StageSource built_in_stage(Stage stage, std::string_view name, std::string_view version, std::string_view defines);

/// The GLSL version that a user's file is in: its own, or else WebGL 1's, or ES 3.00 if it defines mainImage.
std::string effective_version(const ShaderSource& source);
bool is_es_version(std::string_view version);

/// A user's stage. Desktop and ES stages cannot be linked together, so `as_desktop` compiles an ES source as the
/// desktop version that it is a subset of.
StageSource user_stage(Stage stage, ShaderSource source, std::string_view defines, bool as_desktop);

/// Makes a user's last geometry stage clip against `ts_clip_space_planes`, unless it sets clip distances itself.
void add_clip_planes(StageSource& stage, int count);

}  // namespace tessera
