#pragma once

#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace tessera {

/// Rounds values from 0 to 1 to bytes. Those outside are clamped, and NaN gives 0.
glm::u8vec4 color_bytes(const glm::vec4& color);

/// As `color_bytes`, with the colour encoded as sRGB.
glm::u8vec4 color_bytes_from_linear(const glm::vec4& color);

glm::vec3 linear_color(const glm::vec3& srgb);

}  // namespace tessera
