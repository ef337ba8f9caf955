#pragma once

#include "render/setup/draw_item.h"
#include "scene/scene.h"

namespace tessera {

/// Fills an item's pipeline state and its part in shadows, from its object's fields, its look and the defaults.
void decide_state(DrawItem& item, const Scene& scene);

/// Whether the object sets nothing that could reveal a closed surface's inside, or that depends on drawing order.
bool has_plain_state(const DrawItem& item);

/// Whether it only replaces what is behind it, or blends over that by its alpha.
bool paints_over(const DrawItem& item);

/// Sorts items from the order listed into the order drawn. `view` is the camera's matrix.
void order_for_drawing(std::vector<DrawItem>& items, const glm::dmat4& view);

}  // namespace tessera
