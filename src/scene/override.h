#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/value.h"

namespace tessera {

/// The one way to vary a scene: `--set`, sweeps, keyframes and turntables all come down to these.
struct Override {
  std::string path;
  Value value;
};

/// JSON, or else a bare string.
Value parse_value(std::string_view text);

/// Splits "PATH=TEXT". `option` is what a message calls its source.
std::pair<std::string, std::string_view> split_assignment(std::string_view text, std::string_view option);

/// The path with an object's or a light's name replaced by its place: "dome.level" becomes "objects.0.level".
/// `file` is for messages.
std::string resolve_path(const Value& document, const std::string& path, const std::string& file);

/// Whether two resolved paths are the same, or one leads into the other.
bool paths_overlap(std::string_view a, std::string_view b);

/// A copy of the document with the value in place. The scene's reader judges the result.
Value apply_override(const Value& document, const Override& change, const std::string& file);

/// "dome.level=8, camera.fov=40".
std::string describe_overrides(const std::vector<Override>& changes, std::string_view separator = ", ");

}  // namespace tessera
