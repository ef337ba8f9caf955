#pragma once

#include <string>

#include "asset/mesh_builder.h"
#include "asset/number_array.h"

namespace tessera {

/// A mesh as views of its arrays, so that a large one goes from its file into chunks with no copy between.
struct MeshSource {
  std::string name = "a mesh";  ///< What messages call it.
  Topology topology = Topology::triangles;
  NumberArray positions;
  NumberArray normals;
  NumberArray tangents;
  std::array<NumberArray, 2> uvs;
  NumberArray colors;
  NumberArray indices;  ///< Empty takes the vertices in order.
  bool linear_colors = false;
  bool exact_uvs = false;    ///< For textures magnified so far that 16 bits would show.
  bool may_reorder = false;  ///< Whether primitives may change places.
  bool join_equal = false;   ///< Whether to look for equal vertices, and keep one of each.
  bool may_be_closed = true;

  size_t corner_count() const { return indices.empty() ? positions.count : indices.count; }
  size_t primitive_count() const { return corner_count() / static_cast<size_t>(topology); }
};

MeshSource source_of(const MeshData& data);

/// Indices out of range and positions that are not finite are bad input.
std::shared_ptr<Mesh> build_mesh(const MeshSource& source);

}  // namespace tessera
