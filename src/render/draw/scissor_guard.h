#pragma once

#include <functional>

#include "render/draw/resources.h"

namespace tessera {

/// With multisampling, Mesa 22.3's llvmpipe lets a draw through half a pixel to the left of its scissor box, and half a
/// pixel below it. This saves those pixels, runs `draw`, and puts them back. `box` counts from the bottom left.
void keep_pixels_beside(const gl::Target& target, const Rect& box, Resources& resources,
                        const std::function<void()>& draw);

}  // namespace tessera
