#include "render/setup/geometry.h"

#include <algorithm>
#include <cmath>

namespace tessera {
namespace {

template <class T>
Stream stream_of(const std::vector<T>& values, int components, Stream::Type type = Stream::Type::real) {
  return {values.data(), values.size(), components, sizeof(T), type};
}

Stream stream_of(const UvSet& uvs) {
  return uvs.packed.empty() ? stream_of(uvs.exact, 2) : stream_of(uvs.packed, 2, Stream::Type::unsigned_16);
}

}  // namespace

size_t Geometry::memory_bytes() const {
  size_t bytes = 0;
  for (const Batch& batch : batches) {
    bytes += batch.indices.bytes();
    for (const Stream& stream : batch.attributes) bytes += stream.bytes();
  }
  return bytes;
}

std::vector<glm::vec3> outermost_points(const std::vector<glm::vec3>& points) {
  // The six axes, and a Fibonacci spiral over the sphere.
  constexpr int count = 64;
  if (points.size() <= count) return points;
  std::array<std::array<float, count>, 3> directions{};
  for (int i = 0; i < count; ++i) {
    const float y = 1 - (2.0F * (i - 6) + 1) / (count - 6);
    const float ring = std::sqrt(std::max(0.0F, 1 - y * y));
    const glm::vec3 spiral(ring * std::cos(2.399963F * i), y, ring * std::sin(2.399963F * i));
    for (int axis = 0; axis < 3; ++axis)
      directions[axis][i] = i >= 6 ? spiral[axis] : i / 2 != axis ? 0 : 1 - i % 2 * 2;
  }
  std::array<float, count> furthest{};
  std::array<uint32_t, count> winners{};
  furthest.fill(-std::numeric_limits<float>::infinity());
  for (uint32_t index = 0; index < points.size(); ++index) {
    const glm::vec3 p = points[index];
    for (int i = 0; i < count; ++i) {
      const float reach = p.x * directions[0][i] + p.y * directions[1][i] + p.z * directions[2][i];
      winners[i] = reach > furthest[i] ? index : winners[i];
      furthest[i] = std::max(furthest[i], reach);
    }
  }
  std::vector<glm::vec3> outline(count);
  std::ranges::transform(winners, outline.begin(), [&](uint32_t index) { return points[index]; });
  return outline;
}

Geometry make_geometry(VertexArrays arrays) {
  const auto owned = std::make_shared<const VertexArrays>(std::move(arrays));
  Batch batch{.attributes = {stream_of(owned->positions, 3), stream_of(owned->normals, 3), Stream(),
                             stream_of(owned->uvs, 2), stream_of(owned->second_uvs, 2), stream_of(owned->colors, 4)},
              .indices = stream_of(owned->indices, 1, Stream::Type::unsigned_32)};
  for (const glm::vec3& position : owned->positions) batch.bounds.add(position);
  return {.id = next_mesh_id(),
          .corners = owned->corners,
          .batches = {batch},
          .bounds = batch.bounds,
          .outline = outermost_points(owned->positions),
          .vertex_count = owned->positions.size(),
          .primitive_count = batch.corner_count() / owned->corners,
          .translucent = std::ranges::any_of(owned->colors, [](const glm::vec4& color) { return color.a < 1; }),
          .owner = owned};
}

Geometry make_geometry(const std::shared_ptr<const Mesh>& mesh) {
  Geometry geometry{.id = mesh->id,
                    .corners = static_cast<int>(mesh->topology),
                    .bounds = mesh->bounds,
                    .outline = mesh->outline,
                    .vertex_count = mesh->vertex_count,
                    .primitive_count = mesh->primitive_count,
                    .closed = mesh->closed,
                    .owner = mesh};
  using enum Stream::Type;
  for (const Chunk& chunk : mesh->chunks) {
    geometry.batches.push_back({.attributes = {stream_of(chunk.positions, 3), stream_of(chunk.normals, 3, signed_16),
                                               stream_of(chunk.tangents, 4, signed_16), stream_of(chunk.uvs[0]),
                                               stream_of(chunk.uvs[1]), stream_of(chunk.colors, 4, unsigned_8)},
                                .indices = stream_of(chunk.indices, 1, unsigned_16),
                                .bounds = chunk.bounds});
  }
  return geometry;
}

}  // namespace tessera
