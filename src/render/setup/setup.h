#pragma once

#include "render/setup/floor.h"

namespace tessera {

/// A frame with its files loaded, its camera and shadows fitted, and its draws in order. Making it needs no GL.
struct Setup {
  std::unique_ptr<const Frame> frame;
  std::vector<DrawItem> items;
  View view;
  Bounds bounds;  ///< Of the scene, over its whole animation.
  /// Shaders work in the world's axes from this point, which keeps their precision far from the origin.
  glm::dvec3 origin{0};
  std::vector<Lamp> lamps;  ///< Those with shadows first, then the other directional ones, then the rest.
  std::optional<Floor> floor;
  std::shared_ptr<const EnvironmentMap> environment;
  double time_limit_seconds = 0;
  bool shortcuts = true;

  const Scene& scene() const { return frame->scene; }
  Rect picture() const { return {0, 0, scene().size.x, scene().size.y}; }

  std::string label(const DrawItem& item) const {
    return !item.is_ground() ? scene().label(item.object_index) : "ground";
  }

  /// The bytes of geometry and textures that drawing it needs.
  size_t memory_bytes() const;
};

/// `shortcuts` skips work that cannot show: hidden triangles, back faces of closed meshes, and detail finer than a
/// pixel.
Setup set_up(Frame frame, Assets& assets, bool shortcuts = true);

/// The view and projection matrices for an item that is placed so.
std::pair<glm::dmat4, glm::dmat4> camera_for(ItemSpace space, const Setup& setup);

/// The triangles, lines or points of an item after tessellation, unless only the GL can tell.
std::optional<uint64_t> known_primitive_count(const DrawItem& item);

}  // namespace tessera
