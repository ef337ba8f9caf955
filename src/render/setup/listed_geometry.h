#pragma once

#include "render/setup/geometry.h"
#include "scene/geometry.h"

namespace tessera {

/// The range of a displacement's values, in scene units.
struct HeightRange {
  double low = 0;
  double high = 0;
};

uint64_t hash_vertices(const VertexData& vertices);

// A user's shader gets positions as they were written, and normals even where none were.

Geometry primitives_geometry(const Primitives& primitives, bool for_user_shader);

/// Its bounds and outline are those of the displaced surface.
Geometry patch_geometry(const Patch& patch, HeightRange heights, bool for_user_shader);

}  // namespace tessera
