#pragma once

#include <array>
#include <glm/vec4.hpp>
#include <memory>

#include "asset/mesh.h"

namespace tessera {

/// A vertex attribute's location in mesh.vert.
enum Slot { position_slot, normal_slot, tangent_slot, uv_slot, second_uv_slot, color_slot, slot_count };

/// An array in memory that something else owns.
struct Stream {
  enum class Type { real, signed_16, unsigned_16, unsigned_8, unsigned_32 };

  const void* data = nullptr;
  size_t count = 0;
  int components = 0;
  int stride = 0;
  Type type = Type::real;

  size_t bytes() const { return count * stride; }
};

/// What one GL buffer holds.
struct Batch {
  std::array<Stream, slot_count> attributes;
  Stream indices;  ///< Empty takes the vertices in order.
  Bounds bounds;

  size_t corner_count() const { return indices.count > 0 ? indices.count : attributes[position_slot].count; }
};

/// Vertices as they are drawn, whether they come from a model, from the scene file or from a formula.
struct Geometry {
  uint64_t id = 0;  ///< Stands for the content.
  int corners = 3;  ///< Of each primitive or patch.
  std::vector<Batch> batches;
  glm::dvec3 offset{0};  ///< Was taken from every position, to keep single precision far from the origin.
  Bounds bounds;
  std::vector<glm::vec3> outline;  ///< Outermost points, for framing.
  /// For patches: points around the whole surface, where there are tighter ones than the corners of `bounds`.
  std::vector<glm::vec3> hull;
  uint64_t vertex_count = 0;
  uint64_t primitive_count = 0;
  bool closed = false;
  bool convex = false;
  bool translucent = false;  ///< Some vertex colour has alpha below 1.
  std::shared_ptr<const void> owner;

  bool has(Slot slot) const { return !batches.empty() && batches.front().attributes[slot].count > 0; }
  size_t memory_bytes() const;
};

/// Geometry under construction. Each attribute is empty or has a value for each position.
struct VertexArrays {
  int corners = 3;
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uvs;
  std::vector<glm::vec2> second_uvs;
  std::vector<glm::vec4> colors;
  std::vector<uint32_t> indices;
};

Geometry make_geometry(VertexArrays arrays);
Geometry make_geometry(const std::shared_ptr<const Mesh>& mesh);

/// Those of the points that lie furthest out, in a few dozen directions.
std::vector<glm::vec3> outermost_points(const std::vector<glm::vec3>& points);

}  // namespace tessera
