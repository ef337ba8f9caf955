#pragma once

#include "render/draw/pass.h"
#include "render/setup/setup.h"

namespace tessera {

/// With multisampling, llvmpipe runs the whole fragment shader for hidden fragments too, and for all of each 4 by 4
/// block that a triangle touches. Finding first which triangles win any sample costs far less than shading the rest.
///
/// This covers the plain opaque items at the start of `items`, which nothing drawn later can bring back into view. It
/// returns nothing where it would not pay.
VisibleTriangles find_visible_triangles(const Setup& setup, std::span<const DrawItem> items, const Pass& pass,
                                        const std::array<glm::vec2, 4>& sample_places);

}  // namespace tessera
