#pragma once

#include <glm/mat2x3.hpp>
#include <tuple>

#include "asset/merge/survey.h"
#include "asset/weld.h"

namespace tessera::merge {

struct VertexId {
  uint32_t chunk = 0;
  uint32_t vertex = 0;

  bool operator==(const VertexId&) const = default;
};

/// One level of vertex clustering (Rossignac and Borrel 1993). A cell's vertices are merged into the one nearest to
/// its middle, but only if they all lie on one smooth, unbroken piece of surface. All vertices at one position share
/// a cell and so a fate, whichever chunks they are in: no crack can open.
class CellGrid {
 public:
  /// The cells along the mesh's longest side must be fewer than this.
  static constexpr double most_cells = 1 << 20;

  /// Sets `merged_at` of the vertices that it merges.
  CellGrid(const Mesh& mesh, std::vector<Survey>& surveys, uint8_t level, float pixel_size);

  /// The cell of a position that was merged at this level, and the vertex that stands for it.
  uint64_t key_of(const glm::vec3& position) const {
    const glm::ivec3 cell((position - origin_) * per_side_);
    return static_cast<uint64_t>(cell.x) << 42U | static_cast<uint64_t>(cell.y) << 21U | static_cast<uint64_t>(cell.z);
  }
  VertexId keeper_of(uint64_t key) const { return cells_[keys_.number_of(key)].keeper; }

 private:
  struct HashKey {
    uint64_t operator()(uint64_t key) const { return mix_bits(mix_bits(key)); }
  };

  struct Cell {
    float distance = std::numeric_limits<float>::infinity();  ///< Of the keeper from the middle, squared.
    VertexId keeper;
    uint32_t openness = 0;  ///< The sum of its open vertices' checksums.
    uint32_t refused = 0;

    void offer(float other_distance, VertexId other) {
      if (std::tie(other_distance, other.chunk, other.vertex) >= std::tie(distance, keeper.chunk, keeper.vertex))
        return;
      distance = other_distance;
      keeper = other;
    }
  };

  void choose_keepers();
  void measure_uv_gradients();
  void check_cells(uint32_t number);
  bool matches_keeper(VertexId member, uint32_t cell) const;
  const glm::i16vec4& normal_of(VertexId id) const;

  /// Calls `visit(vertex, cell)` for each unmerged vertex of a chunk that lies in a cell.
  template <class Visit>
  void for_each_member(uint32_t number, const Visit& visit) const;

  const Mesh& mesh_;
  std::vector<Survey>& surveys_;
  uint8_t level_;
  float pixel_size_;
  float per_side_;
  glm::vec3 origin_;
  Numbering<uint64_t, HashKey> keys_;
  std::vector<Cell> cells_;
  std::array<std::vector<glm::mat2x3>, 2> uv_gradients_;  ///< Of u and v for each pixel, at each cell's keeper.
};

}  // namespace tessera::merge
