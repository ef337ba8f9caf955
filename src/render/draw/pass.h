#pragma once

#include <functional>
#include <unordered_map>

#include "gl/pipeline_state.h"
#include "gl/target.h"
#include "render/setup/draw_item.h"

namespace tessera {

/// Texture units after a material's own.
enum Unit {
  displacement_unit = map_count,
  environment_unit,
  occlusion_unit,
  contact_unit,
  first_shadow_unit,
  first_user_unit = first_shadow_unit + limits::shadow_lights
};

/// What the fragment stage writes.
enum class Output {
  color,
  depth,    ///< Nothing but depth.
  surface,  ///< The normal and view depth, and to a second buffer the object's id.
  count     ///< 1 for each fragment.
};

struct Viewpoint {
  glm::dmat4 view{1};
  glm::dmat4 projection{1};
};

/// For some items, the indices of the triangles that can show: a list for each batch.
using VisibleTriangles = std::unordered_map<const DrawItem*, std::vector<std::vector<uint32_t>>>;

/// How items are drawn into the bound target.
struct Pass {
  Output output = Output::color;
  Rect window;                         ///< The part of the picture that the target holds.
  std::optional<Viewpoint> viewpoint;  ///< In place of the camera's.
  glm::dvec2 jitter{0};                ///< Moves the picture by so many pixels.
  bool in_one_piece = false;           ///< Queries are counting, so nothing may be drawn twice or skipped.
  std::function<void(const DrawItem&, PipelineState&)> adjust;  ///< Changes each item's own state.
  VisibleTriangles visible;
  const gl::Target* multisampled = nullptr;  ///< The bound target, if it has several samples to a pixel.
};

}  // namespace tessera
