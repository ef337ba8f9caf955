#include "asset/vertex_color.h"

#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>

namespace tessera {
namespace {

float unit_range(float value) { return value > 0 ? std::min(value, 1.F) : 0; }
uint8_t to_byte(float value) { return static_cast<uint8_t>(static_cast<int>(unit_range(value) * 510 + 1) / 2); }

uint8_t to_srgb_byte(float linear) {
  // Indexed by the square root, which keeps the steps nearly even.
  constexpr int steps = 4095;
  static const auto table = [] {
    std::array<uint8_t, steps + 1> bytes{};
    for (int i = 0; i <= steps; ++i) {
      const float value = static_cast<float>(i * i) / (steps * steps);
      bytes[i] = to_byte(value <= 0.0031308F ? 12.92F * value : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F);
    }
    return bytes;
  }();
  return table[static_cast<int>(std::sqrt(unit_range(linear)) * 2 * steps + 1) / 2];
}

}  // namespace

glm::u8vec4 color_bytes(const glm::vec4& color) {
  return {to_byte(color.r), to_byte(color.g), to_byte(color.b), to_byte(color.a)};
}

glm::u8vec4 color_bytes_from_linear(const glm::vec4& color) {
  return {to_srgb_byte(color.r), to_srgb_byte(color.g), to_srgb_byte(color.b), to_byte(color.a)};
}

glm::vec3 linear_color(const glm::vec3& srgb) {
  return glm::convertSRGBToLinear(glm::vec3(unit_range(srgb.r), unit_range(srgb.g), unit_range(srgb.b)));
}

}  // namespace tessera
