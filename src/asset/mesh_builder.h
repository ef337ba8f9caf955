#pragma once

#include <glm/vec4.hpp>
#include <memory>

#include "asset/mesh.h"

namespace tessera {

/// A mesh in plain arrays. Each attribute is empty or has a value for each position.
struct MeshData {
  Topology topology = Topology::triangles;
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec4> tangents;
  std::array<std::vector<glm::vec2>, 2> uvs;
  std::vector<glm::u8vec4> colors;
  std::vector<uint32_t> indices;  ///< Empty takes the vertices in order.
};

/// Packs the attributes and cuts the mesh into chunks. The primitives keep their order.
std::shared_ptr<const Mesh> build_mesh(const MeshData& data);

/// The same triangles with one averaged normal for each position, so that a surface curved along its normals does not
/// crack at creases or seams.
std::shared_ptr<const Mesh> with_smooth_normals(const Mesh& mesh);

}  // namespace tessera
