#pragma once

#include "render/setup/draw_item.h"
#include "scene/sequence.h"

namespace tessera {

/// What a frame's objects come down to.
struct Lowered {
  std::vector<DrawItem> items;  ///< In the order listed.
  /// World points that outline the scene over its whole animation.
  std::vector<glm::dvec3> outline;
  std::vector<ModelCamera> cameras;  ///< From model files, placed in the world.
  std::vector<ModelLight> lights;
};

Lowered lower(const Frame& frame, Assets& assets);

}  // namespace tessera
