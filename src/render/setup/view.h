#pragma once

#include <span>

#include "asset/model.h"
#include "core/bounds.h"
#include "core/rect.h"
#include "scene/sequence.h"

namespace tessera {

/// A camera with nothing left to fit.
struct View {
  glm::dmat4 matrix{1};  ///< From the world to the camera, which looks along -Z.
  glm::dvec3 eye{0};
  double target_distance = 1;
  double azimuth = 0;  ///< Where it stood before any orbit, in radians. The default lamps are placed by it.
  bool orthographic = false;
  glm::dvec2 half_size{1};  ///< Of what is seen: at a depth of 1, or at any depth if orthographic.
  std::optional<double> near;
  std::optional<double> far;
  glm::dmat4 projection{1};  ///< Set by `fit_depth_range`.

  glm::dvec3 backward() const { return {matrix[0].z, matrix[1].z, matrix[2].z}; }

  /// The scene units across one pixel at this depth, in a picture of so many rows.
  double pixel_size(double depth, int rows) const { return 2 * half_size.y * (orthographic ? 1 : depth) / rows; }
};

/// Fits what the scene's camera leaves out, but for `near` and `far`, to points that outline the scene. The
/// `surroundings` are kept in view too, but do not move the scene from the middle where there is room.
View aim_camera(const Frame& frame, std::span<const glm::dvec3> outline, std::span<const glm::dvec3> surroundings,
                std::span<const ModelCamera> from_models);

/// Fits the clipping planes that are still open around these boxes, and sets the projection.
void fit_depth_range(View& view, const Bounds& scene, std::span<const Bounds> contents);

/// An orthonormal view along `forward`. `up` only has to be roughly right.
glm::dmat4 look_along(const glm::dvec3& eye, const glm::dvec3& forward, const glm::dvec3& up = {0, 1, 0});

/// Whether a box is wholly outside the clip volume.
bool outside_view(const glm::dmat4& to_clip, const Bounds& box);

/// The pixels of a viewport that anything between these points can touch, with a margin.
Rect screen_extent(const glm::dmat4& to_clip, std::span<const glm::vec3> points, const Rect& viewport, double margin);

}  // namespace tessera
