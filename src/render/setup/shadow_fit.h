#pragma once

#include "render/setup/lamps.h"

namespace tessera {

/// Fits a lamp's depth map tightly around what can cast shadows into view. Nothing, if no item casts any.
std::optional<ShadowPlan> plan_shadow(const Lamp& lamp, std::span<const DrawItem> items, const View& view,
                                      int picture_rows);

/// The box that an item's shadow comes from, in its own space. A user's shader may move vertices, so it gets room to.
Bounds caster_bounds(const DrawItem& item);

}  // namespace tessera
