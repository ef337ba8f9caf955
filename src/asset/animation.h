#pragma once

#include "asset/document.h"

namespace tessera {

/// The nodes at one moment.
struct NodeStates {
  std::vector<glm::dmat4> world;
  std::vector<std::vector<float>> morph_weights;
};

NodeStates animate(const Document& document, double seconds);

/// A mesh's vertices after morphing and skinning, and the transform that puts them in the world.
struct DeformedShape {
  MorphTarget vertices;  ///< Whole values here, not offsets.
  glm::dmat4 transform{1};
};

/// `positions_only` leaves the normals and tangents out.
DeformedShape deform(const Document& document, const Placement& placement, const NodeStates& states,
                     bool positions_only);

}  // namespace tessera
