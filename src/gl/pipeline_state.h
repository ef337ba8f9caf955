#pragma once

#include <array>

#include "scene/state.h"

namespace tessera {

enum class Fill { faces, edges, corners };

/// All the fixed-function state of one draw. Applying it sets every part, so no draw inherits from another.
struct PipelineState {
  Compare depth_test = Compare::less_equal;
  bool depth_write = true;
  StencilState stencil;
  BlendState blend;
  Cull cull = Cull::none;
  bool mirrored = false;  ///< Front faces are the clockwise ones.
  std::array<bool, 4> color_write{true, true, true, true};
  Rect viewport;
  std::optional<Rect> scissor;
  int clip_planes = 0;
  glm::dvec2 polygon_offset{0};
  Fill fill = Fill::faces;
  double line_width = 1;
  double point_size = 1;
  bool shader_sets_point_size = false;

  /// Keeps the tests, and stops every write.
  void stop_writing();
};

namespace gl {

/// `window` is the part of the picture that the bound target holds; the state's rectangles are in the picture.
void apply(const PipelineState& state, const Rect& window);

}  // namespace gl
}  // namespace tessera
