#pragma once

#include <memory>

#include "asset/mesh.h"

namespace tessera {

/// A lighter copy of a triangle mesh for a view in which one pixel spans at least `pixel_size` of its units: detail
/// too fine to show there is merged. Returns null where that would save little.
std::shared_ptr<const Mesh> merge_fine_detail(const Mesh& mesh, double pixel_size);

}  // namespace tessera
