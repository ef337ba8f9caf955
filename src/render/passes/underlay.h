#pragma once

#include "render/draw/painter.h"

namespace tessera {

/// Draws the environment over the whole target, if the scene asks for that.
void draw_backdrop(Painter& painter, const Rect& window, const BlendState& blend = {});

/// The backdrop and the ground have no edges, so they need only one sample to a pixel. That is far cheaper on llvmpipe,
/// which then also skips what is hidden. This tells whether there is either, and all other items simply lie over them.
bool can_underlay(const Setup& setup, std::span<const DrawItem> items);

/// Draws the ground and the backdrop under what the bound target holds, whose colour is multiplied by its alpha.
void draw_underlay(Painter& painter, std::span<const DrawItem> items, const Rect& window);

/// Lays RGBA pixels, with colour multiplied by alpha, over a colour.
void lay_over(std::span<uint32_t> pixels, uint32_t under);

}  // namespace tessera
