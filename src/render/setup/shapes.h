#pragma once

#include "render/setup/geometry.h"

namespace tessera {

// With `as_cells`, these give the lines around their four-sided cells, with no diagonals, and still count triangles.

/// In the XZ plane, facing +Y.
Geometry grid_geometry(glm::dvec2 size, glm::ivec2 segments, bool as_cells);
Geometry box_geometry(glm::dvec3 size, bool as_cells);
Geometry sphere_geometry(double radius, int segments, bool as_cells);

/// One triangle that covers clip space.
Geometry screen_geometry();

}  // namespace tessera
