#include "asset/merge/survey.h"

#include <algorithm>
#include <cstring>

#include "asset/packing.h"

namespace tessera::merge {
namespace {

/// The worst that a vertex's edges show. Each is squared, and lengths are in pixels.
struct Roughness {
  float turn = 0;  ///< For each pixel of length, as is `color`.
  float color = 0;
  float slope = 0;  ///< Against the tangent plane.
  float shortest = std::numeric_limits<float>::infinity();

  void add(const Roughness& edge) {
    turn = std::max(turn, edge.turn);
    color = std::max(color, edge.color);
    slope = std::max(slope, edge.slope);
    shortest = std::min(shortest, edge.shortest);
  }
};

float squared(float value) { return value * value; }

VertexState state_of(const Roughness& roughness) {
  unsigned rough_levels = 0;
  unsigned dense_levels = 0;
  for (size_t level = 0; level < level_count; ++level) {
    const float area = squared(cell_pixels[level]);
    const bool smooth = roughness.turn * area <= squared(most_turn[level]) &&
                        roughness.slope * area <= squared(2 * most_height) &&
                        roughness.color * area <= squared(most_color_change[level]);
    rough_levels += smooth ? 0 : 1;
    dense_levels += 2 * roughness.shortest < area ? 1 : 0;
  }
  return {static_cast<uint8_t>(rough_levels), static_cast<uint8_t>(dense_levels), level_count};
}

uint32_t hash_attributes(const Chunk& chunk, size_t vertex) {
  uint64_t hash = 0;
  for_each_attribute(chunk, chunk, [&](const auto& list, const auto&) {
    if (list.empty()) return;
    std::array<uint64_t, 2> bits{};
    std::memcpy(bits.data(), &list[vertex], sizeof list[vertex]);
    hash = mix_bits(mix_bits(hash + bits[0]) + bits[1]);
  });
  return static_cast<uint32_t>(hash);
}

/// Round a surrounded vertex, each neighbour comes once after it and once before it, so the sum is zero.
std::vector<std::pair<uint16_t, uint32_t>> find_open_vertices(const Chunk& chunk) {
  std::vector<uint32_t> hashes(chunk.positions.size());
  std::ranges::transform(chunk.positions, hashes.begin(), hash_position);
  std::vector<uint32_t> sums(hashes.size());
  for (size_t i = 0; i < chunk.indices.size(); i += 3) {
    const uint16_t a = chunk.indices[i];
    const uint16_t b = chunk.indices[i + 1];
    const uint16_t c = chunk.indices[i + 2];
    sums[a] += hashes[b] - hashes[c];
    sums[b] += hashes[c] - hashes[a];
    sums[c] += hashes[a] - hashes[b];
  }
  std::vector<std::pair<uint16_t, uint32_t>> open;
  for (size_t vertex = 0; vertex < sums.size(); ++vertex) {
    if (sums[vertex] != 0) open.emplace_back(vertex, sums[vertex] * (hash_attributes(chunk, vertex) | 1U));
  }
  return open;
}

/// Gives each vertex the normal of one of its faces, and counts its other faces' turn from that as roughness.
std::vector<glm::i16vec4> take_face_normals(const Chunk& chunk, std::vector<Roughness>& roughness) {
  std::vector<glm::vec3> normals(chunk.positions.size(), glm::vec3(0));
  for (size_t i = 0; i < chunk.indices.size(); i += 3) {
    const uint16_t* corners = &chunk.indices[i];
    const glm::vec3 normal =
        face_normal(chunk.positions[corners[0]], chunk.positions[corners[1]], chunk.positions[corners[2]]);
    for (int k = 0; k < 3 && normal != glm::vec3(0); ++k) {
      glm::vec3& first = normals[corners[k]];
      if (first == glm::vec3(0)) first = normal;
      const glm::vec3 turn = normal - first;
      if (glm::dot(turn, turn) > squared(most_turn[0] / 2))
        roughness[corners[k]].add({.turn = glm::dot(turn, turn) * 4});
    }
  }
  std::vector<glm::i16vec4> packed(normals.size());
  std::ranges::transform(normals, packed.begin(), [](const glm::vec3& normal) { return pack_direction(normal); });
  return packed;
}

}  // namespace

Survey survey(const Chunk& chunk, float pixel_size) {
  Survey result{.open_vertices = find_open_vertices(chunk)};
  std::vector<Roughness> roughness(chunk.positions.size());
  if (chunk.normals.empty()) result.face_normals = take_face_normals(chunk, roughness);
  std::vector<glm::vec3> normals(roughness.size());
  std::ranges::transform(chunk.normals.empty() ? result.face_normals : chunk.normals, normals.begin(),
                         unpack_direction);

  const float to_pixels = 1 / pixel_size;
  const auto measure_edge = [&](uint16_t a, uint16_t b) {
    // The triangle on its other side has the edge the other way round.
    if (a >= b) return;
    const glm::vec3 edge = (chunk.positions[b] - chunk.positions[a]) * to_pixels;
    const glm::vec3 turn = normals[b] - normals[a];
    const float length = glm::dot(edge, edge);
    const float per_length = 1 / std::max(length, 1e-4F);
    // One step of colour may be rounding.
    const float color = chunk.colors.empty() ? 0 : std::max(color_change(chunk.colors[a], chunk.colors[b]) - 1, 0.F);
    const Roughness measured{glm::dot(turn, turn) * per_length, squared(color) * per_length,
                             squared(glm::dot(normals[a], edge)) * per_length, length};
    roughness[a].add(measured);
    roughness[b].add(measured);
  };
  for (size_t i = 0; i < chunk.indices.size(); i += 3) {
    measure_edge(chunk.indices[i], chunk.indices[i + 1]);
    measure_edge(chunk.indices[i + 1], chunk.indices[i + 2]);
    measure_edge(chunk.indices[i + 2], chunk.indices[i]);
  }
  result.states.resize(roughness.size());
  std::ranges::transform(roughness, result.states.begin(), state_of);
  return result;
}

}  // namespace tessera::merge
