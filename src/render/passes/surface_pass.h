#pragma once

#include "render/draw/painter.h"

namespace tessera {

/// Draws the nearest surface at each pixel's centre, never blended: its world normal and view depth into the target's
/// first buffer, and its object's id into the second. `for_occlusion` takes only what can hide ambient light.
std::shared_ptr<const gl::Target> draw_surfaces(Painter& painter, bool for_occlusion);

/// The share of ambient light at each pixel, in red, and the view depth, in green.
std::shared_ptr<const gl::Target> draw_occlusion(Painter& painter, const Ssao& settings);

}  // namespace tessera
