#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "image/image.h"

namespace tessera {

/// Six square faces in the GL's order, one after another.
struct CubeLevel {
  int side = 0;
  std::vector<glm::vec3> texels;
};

/// A panorama made ready for image-based lighting, by the split sum of Karis (2013).
struct EnvironmentMap {
  uint64_t id = 0;
  FloatImage panorama;
  /// Blurred by the GGX lobe of a roughness that runs evenly from 0 to 1.
  std::vector<CubeLevel> reflections;
  /// Spherical harmonics of the diffuse light (Ramamoorthi and Hanrahan, 2001), in environment.glsl's order.
  std::array<glm::vec4, 9> irradiance{};

  double mean_luminance() const {
    return 0.2126 * irradiance[0].r + 0.7152 * irradiance[0].g + 0.0722 * irradiance[0].b;
  }
  size_t memory_bytes() const {
    return (panorama.samples.size() + 4 * reflections.front().texels.size()) * sizeof(float);
  }
};

EnvironmentMap prefilter_environment(FloatImage panorama);

}  // namespace tessera
