#include "scene/color.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>

#include "core/text.h"

namespace tessera {
namespace {

constexpr std::pair<std::string_view, std::string_view> named_colors[] = {
    {"black", "#000000"},   {"silver", "#c0c0c0"}, {"gray", "#808080"},    {"grey", "#808080"},
    {"white", "#ffffff"},   {"maroon", "#800000"}, {"red", "#ff0000"},     {"purple", "#800080"},
    {"fuchsia", "#ff00ff"}, {"green", "#008000"},  {"lime", "#00ff00"},    {"olive", "#808000"},
    {"yellow", "#ffff00"},  {"navy", "#000080"},   {"blue", "#0000ff"},    {"teal", "#008080"},
    {"aqua", "#00ffff"},    {"cyan", "#00ffff"},   {"magenta", "#ff00ff"}, {"orange", "#ffa500"},
    {"pink", "#ffc0cb"},    {"brown", "#a52a2a"},  {"gold", "#ffd700"},    {"transparent", "#00000000"}};

std::optional<Color> parse_hex(std::string_view digits) {
  const size_t width = digits.size() <= 4 ? 1 : 2;
  if (digits.size() != 3 * width && digits.size() != 4 * width) return std::nullopt;
  Color color;
  for (int i = 0; i * width < digits.size(); ++i) {
    const char* start = digits.data() + i * width;
    unsigned value = 0;
    if (std::from_chars(start, start + width, value, 16).ptr != start + width) return std::nullopt;
    color.rgba[i] = static_cast<float>(value) / (width == 1 ? 15.0F : 255.0F);
  }
  return color;
}

std::optional<Color> parse_arguments(std::string_view arguments) {
  const auto parts = split(arguments, ',');
  if (parts.size() != 3 && parts.size() != 4) return std::nullopt;
  Color color;
  for (int i = 0; i < static_cast<int>(parts.size()); ++i) {
    const double full = i == 3 ? 1 : 255;
    const auto value = parse_number(trim(parts[i]));
    if (!value || *value < 0 || *value > full) return std::nullopt;
    color.rgba[i] = static_cast<float>(*value / full);
  }
  return color;
}

}  // namespace

glm::vec4 Color::linear() const { return glm::convertSRGBToLinear(rgba); }

Color Color::from_linear(const glm::vec4& linear) { return {glm::convertLinearToSRGB(linear, 2.4F)}; }

std::optional<Color> parse_color(std::string_view text) {
  const std::string lower = lowercase(trim(text));
  const std::string_view word = lower;
  if (word.starts_with('#')) return parse_hex(word.substr(1));
  if ((word.starts_with("rgb(") || word.starts_with("rgba(")) && word.ends_with(')')) {
    const size_t start = word.find('(') + 1;
    return parse_arguments(word.substr(start, word.size() - start - 1));
  }
  for (const auto& [name, hex] : named_colors) {
    if (name == word) return parse_hex(hex.substr(1));
  }
  return std::nullopt;
}

const std::vector<std::string>& color_names() {
  static const auto names = [] {
    std::vector<std::string> all;
    for (const auto& [name, hex] : named_colors) all.emplace_back(name);
    return all;
  }();
  return names;
}

std::string to_hex(const Color& color) {
  std::string text = "#";
  for (int i = 0; i < (color.rgba.a < 1 ? 4 : 3); ++i) text += fmt::format("{:02x}", std::lround(color.rgba[i] * 255));
  return text;
}

}  // namespace tessera
