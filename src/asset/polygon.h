#pragma once

#include <span>

#include "asset/import_job.h"

namespace tessera {

/// Covers each polygon, concave or not, with two triangles fewer than it has corners, keeping its winding. `sizes` has
/// the number of corners in each. The corners must be in range.
std::vector<uint32_t> triangulate(const ImportJob& job, std::span<const glm::vec3> positions,
                                  std::vector<uint32_t> corners, std::span<const uint32_t> sizes);

}  // namespace tessera
