#pragma once

#include <array>
#include <cstdint>
#include <glm/ext/vector_int4_sized.hpp>
#include <glm/ext/vector_uint2_sized.hpp>
#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "core/bounds.h"

namespace tessera {

enum class Topology { points = 1, lines = 2, triangles = 3 };  ///< The value is the indices in one primitive.

/// Texture coordinates with (0, 0) at the image's top left corner. At most one of the lists is filled: `packed`
/// (0 to 65,535 for 0 to 1) where that loses nothing visible, otherwise `exact`.
struct UvSet {
  std::vector<glm::u16vec2> packed;
  std::vector<glm::vec2> exact;

  bool empty() const { return packed.empty() && exact.empty(); }
};

/// A piece of a mesh that 16-bit indices can address, in the form that the GL draws. It is the unit of culling and of
/// uploading. All the chunks of a mesh have the same attributes; an attribute that it lacks is empty.
struct Chunk {
  std::vector<glm::vec3> positions;
  std::vector<glm::i16vec4> normals;   ///< Signed and normalised; w is padding.
  std::vector<glm::i16vec4> tangents;  ///< w is the handedness.
  std::array<UvSet, 2> uvs;
  std::vector<glm::u8vec4> colors;  ///< sRGB, with straight alpha.
  std::vector<uint16_t> indices;    ///< Filled for every topology.
  Bounds bounds;
};

constexpr size_t max_chunk_vertices = 65535;

uint64_t next_mesh_id();

/// Never changed once it is shared, so its id stands for its content.
struct Mesh {
  uint64_t id = next_mesh_id();
  Topology topology = Topology::triangles;
  std::vector<Chunk> chunks;
  Bounds bounds;
  /// A few dozen outermost vertices, in as many directions: a tighter shape to frame than `bounds`.
  std::vector<glm::vec3> outline;
  uint64_t vertex_count = 0;  ///< A vertex that several chunks share counts once.
  uint64_t primitive_count = 0;
  /// Watertight, with all its faces counter-clockwise seen from outside: from there, no back face can show.
  bool closed = false;
};

}  // namespace tessera
