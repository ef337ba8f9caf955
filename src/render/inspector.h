#pragma once

#include "render/renderer.h"

namespace tessera {

/// What the GL's own queries counted while one object was drawn into the picture, with one sample to a pixel.
struct StageCounts {
  std::string name;
  uint64_t vertices = 0;
  uint64_t patches = 0;
  uint64_t primitives = 0;
  uint64_t after_clipping = 0;
  uint64_t fragments = 0;
  uint64_t samples_passed = 0;
};

/// One for each object, in the order drawn.
std::vector<StageCounts> count_stages(Renderer& renderer, const Setup& setup);

/// One draw that covered a pixel's centre.
struct PixelEvent {
  std::string name;
  double window_depth = 0;
  std::optional<double> distance;  ///< Along the view axis, for what is in the 3D world.
  /// The first test that rejected it: "cull", "clip", "scissor", "stencil" or "depth". Empty if it was drawn.
  std::string_view rejected_by;
  Color color;  ///< The pixel, afterwards.
  int stencil = 0;
};

struct PixelHistory {
  Color background;
  std::vector<PixelEvent> events;
};

/// `pixel` counts from the top left.
PixelHistory trace_pixel(Renderer& renderer, const Setup& setup, glm::ivec2 pixel);

/// The scene at four stages, with a caption for each: input vertices, tessellated primitives, depth, and the picture.
std::vector<std::pair<std::string, Image>> draw_stages(Renderer& renderer, const Setup& setup);

}  // namespace tessera
