#pragma once

#include "asset/mesh_builder.h"

namespace tessera {

/// Gives a normal to each vertex of an indexed triangle mesh that has none, or one of zero length. Vertices on a crease
/// are split. The indices must be in range and the positions finite. `welded` says that no position repeats.
/// Returns the original of each vertex that it adds.
std::vector<uint32_t> complete_normals(MeshData& mesh, bool welded);

/// Appends a copy of a vertex, with all its attributes, and returns its index.
uint32_t copy_vertex(MeshData& mesh, uint32_t vertex);

}  // namespace tessera
