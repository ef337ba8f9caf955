#pragma once

#include <glm/vec4.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// sRGB values and straight alpha, each from 0 to 1.
struct Color {
  glm::vec4 rgba{1};

  /// Linear light, with the same alpha.
  glm::vec4 linear() const;
  static Color from_linear(const glm::vec4& linear);
};

/// Reads "#rgb", "#rgba", "#rrggbb", "#rrggbbaa", "rgb(...)", "rgba(...)" or a name, in any letter case.
std::optional<Color> parse_color(std::string_view text);

const std::vector<std::string>& color_names();

/// "#rrggbb", with alpha where it is not 1.
std::string to_hex(const Color& color);

}  // namespace tessera
