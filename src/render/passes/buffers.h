#pragma once

#include "render/passes/shadow_pass.h"
#include "render/picture.h"

namespace tessera {

/// Draws the AOVs of the painter's frame. `shadows` must be up to date if they include Aov::shadow.
std::vector<Buffer> draw_aovs(Painter& painter, std::span<const Aov> aovs, const ShadowMaps& shadows);

}  // namespace tessera
