#pragma once

#include "asset/mesh.h"

namespace tessera::merge {

/// The sides of the cells whose vertices are merged into one, in pixels. Level 0 is tried first.
constexpr std::array<float, 5> cell_pixels{8, 4, 2, 1, 0.5F};
constexpr uint8_t level_count = cell_pixels.size();

// What may change within a cell. Smaller cells are allowed more, as their errors average out within a pixel.
constexpr std::array<float, level_count> most_turn{0.07F, 0.08F, 0.1F, 0.14F, 0.25F};  ///< Of the normal, in radians.
constexpr std::array<float, level_count> most_color_change{4, 6, 8, 12, 24};           ///< In steps of 255.
constexpr float most_height = 0.2F;        ///< Off the tangent plane, in pixels.
constexpr float most_texture_slip = 0.3F;  ///< In pixels.

struct VertexState {
  uint8_t first_smooth : 3;  ///< The first level at which the surface round the vertex counts as smooth.
  uint8_t dense_levels : 3;  ///< At the levels below this, a neighbour is near enough to share its cell.
  uint8_t merged_at;         ///< Its level, or `level_count` while it is not merged.

  bool may_start_cell(uint8_t level) const {
    return merged_at == level_count && first_smooth <= level && level < dense_levels;
  }
};

/// What the edges of a chunk say about its vertices.
struct Survey {
  std::vector<VertexState> states;
  /// Vertices that the chunk's triangles do not surround, each with a checksum. Where another chunk carries on the
  /// same surface, its checksum for the vertex cancels this one. At a border, a seam or a crease none does.
  std::vector<std::pair<uint16_t, uint32_t>> open_vertices;
  std::vector<glm::i16vec4> face_normals;  ///< Those of a face at each vertex, if the chunk has no normals.
};

Survey survey(const Chunk& chunk, float pixel_size);

inline float color_change(const glm::u8vec4& a, const glm::u8vec4& b) {
  const glm::ivec4 change = glm::abs(glm::ivec4(a) - glm::ivec4(b));
  return static_cast<float>(std::max(std::max(change.r, change.g), std::max(change.b, change.a)));
}

}  // namespace tessera::merge
