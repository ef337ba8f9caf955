#pragma once

#include "render/setup/lamps.h"

namespace tessera {

/// The scene's ground, fitted under it.
struct Floor {
  double height = 0;
  glm::dvec2 centre{0};  ///< In x and z.
  glm::dvec2 fade{0};    ///< The radii between which it fades away.
  bool shadow_only = false;
  bool cuts_scene = false;   ///< It lies above the scene's lowest point.
  double contact = 0;        ///< The strength of its contact shadow.
  double contact_reach = 0;  ///< How far above and beside an object that shadow forms.
  Bounds contact_area;
  DrawItem item;
};

/// Where each point's shadow falls on the ground; with no lamp, the point straight under it.
std::vector<glm::dvec3> shadow_points(std::vector<glm::dvec3> points, const Ground& ground, const Bounds& bounds,
                                      const Lamp* lamp);

/// `bounds` outlines the scene over its whole animation.
std::optional<Floor> plan_floor(const Scene& scene, const Bounds& bounds, std::span<const DrawItem> items,
                                std::span<const Lamp> lamps, Assets& assets);

}  // namespace tessera
