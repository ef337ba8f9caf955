#pragma once

#include "render/setup/lower.h"
#include "render/setup/view.h"

namespace tessera {

/// How a lamp's depth map is laid out.
struct ShadowPlan {
  Shadow settings;
  int side = 0;                   ///< Of one face, in texels.
  std::vector<glm::dmat4> views;  ///< One, or a point light's six, which lie three by two in the map.
  glm::dmat4 projection{1};
  double texel = 0;  ///< In scene units; for a spot or point light, at a distance of 1.

  bool automatic_bias() const { return !settings.bias && !settings.polygon_offset; }
};

struct Lamp {
  Light light;         ///< With a normalised direction.
  glm::vec3 radiance;  ///< Linear, with the intensity in it.
  std::string label;
  bool soft = false;  ///< So broad that it makes no highlight.
  std::optional<ShadowPlan> shadow;

  bool is_local() const { return light.type != LightType::directional; }
};

/// The scene's own lights, or else those in its model files, or else the default ones.
std::vector<Lamp> gather_lamps(const Frame& frame, const Lowered& lowered, const View& view);

}  // namespace tessera
