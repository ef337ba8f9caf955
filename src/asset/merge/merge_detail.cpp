#include "asset/merge_detail.h"

#include <malloc.h>

#include "asset/merge/cell_grid.h"
#include "asset/mesh_shape.h"
#include "asset/mesh_source.h"
#include "core/parallel.h"

namespace tessera {
namespace merge {
namespace {

using Grids = std::array<std::unique_ptr<CellGrid>, level_count>;

/// Whether a good share of a sample of the edges is so short that merging can pay.
bool has_fine_detail(const Mesh& mesh, double pixel_size) {
  size_t sampled = 0;
  size_t fine = 0;
  for (const Chunk& chunk : mesh.chunks) {
    for (size_t i = 0; i + 1 < chunk.indices.size(); i += size_t{3} * 97, ++sampled) {
      const glm::dvec3 edge = chunk.positions[chunk.indices[i]] - chunk.positions[chunk.indices[i + 1]];
      fine += glm::length(edge) < cell_pixels[0] / 2 * pixel_size ? 1 : 0;
    }
  }
  return 4 * fine > sampled;
}

/// Rebuilds one chunk with each merged vertex replaced by its cell's keeper.
class ChunkRebuilder {
 public:
  ChunkRebuilder(const Mesh& mesh, const std::vector<Survey>& surveys, const Grids& grids, uint32_t number)
      : mesh_(mesh),

        chunk_(mesh.chunks[number]),

        places_(chunk_.positions.size()) {
    uint64_t last_key = 0;
    uint8_t last_level = level_count;
    for (uint32_t vertex = 0; vertex < places_.size(); ++vertex) {
      const uint8_t level = surveys[number].states[vertex].merged_at;
      const uint64_t key = level == level_count ? 0 : grids[level]->key_of(chunk_.positions[vertex]);
      if (level == level_count) {
        places_[vertex] = kept_.add({number, vertex});
      } else {
        places_[vertex] =
            level == last_level && key == last_key ? places_[vertex - 1] : kept_.add(grids[level]->keeper_of(key));
      }
      last_key = key;
      last_level = level;
    }
  }

  std::vector<Chunk> build() && {
    for (const VertexId id : kept_.values()) add_vertex(id);
    for (size_t i = 0; i < chunk_.indices.size(); i += 3) {
      std::array corners{chunk_.indices[i], chunk_.indices[i + 1], chunk_.indices[i + 2]};
      if (places_[corners[0]] == places_[corners[1]] || places_[corners[1]] == places_[corners[2]] ||
          places_[corners[2]] == places_[corners[0]]) {
        continue;
      }
      const glm::vec3 before =
          face_normal(chunk_.positions[corners[0]], chunk_.positions[corners[1]], chunk_.positions[corners[2]]);
      // Moving its corners can fold a triangle over its neighbours. Turned back, it is lit as they are.
      constexpr float folded = -0.3F;
      if (glm::dot(before, face_normal(moved(corners[0]), moved(corners[1]), moved(corners[2]))) < folded) {
        std::swap(corners[1], corners[2]);
      }
      for (const uint16_t corner : corners) data_.indices.push_back(places_[corner]);
    }
    if (data_.indices.empty()) return {};
    MeshSource source = source_of(data_);
    source.exact_uvs = !chunk_.uvs[0].exact.empty() || !chunk_.uvs[1].exact.empty();
    source.may_be_closed = false;
    return std::move(build_mesh(source)->chunks);
  }

 private:
  struct HashId {
    uint64_t operator()(VertexId id) const { return mix_bits(std::bit_cast<uint64_t>(id)); }
  };

  const glm::vec3& moved(uint16_t vertex) const {
    const VertexId id = kept_.values()[places_[vertex]];
    return mesh_.chunks[id.chunk].positions[id.vertex];
  }

  void add_vertex(VertexId id) {
    const Chunk& from = mesh_.chunks[id.chunk];
    data_.positions.push_back(from.positions[id.vertex]);
    if (!from.normals.empty()) data_.normals.push_back(unpack_direction(from.normals[id.vertex]));
    if (!from.tangents.empty()) data_.tangents.emplace_back(from.tangents[id.vertex]);
    for (size_t set = 0; set < from.uvs.size(); ++set) {
      if (!from.uvs[set].empty()) data_.uvs[set].push_back(uv_at(from.uvs[set], id.vertex));
    }
    if (!from.colors.empty()) data_.colors.push_back(from.colors[id.vertex]);
  }

  const Mesh& mesh_;
  const Chunk& chunk_;
  Numbering<VertexId, HashId> kept_;
  std::vector<uint32_t> places_;  ///< Each vertex's number in `kept_`.
  MeshData data_;
};

template <class Test>
double share_of_vertices(const std::vector<Survey>& surveys, const Test& test) {
  size_t passed = 0;
  size_t all = 0;
  for (const Survey& survey : surveys) {
    passed += std::ranges::count_if(survey.states, test);
    all += survey.states.size();
  }
  return static_cast<double>(passed) / static_cast<double>(all);
}

}  // namespace
}  // namespace merge

std::shared_ptr<const Mesh> merge_fine_detail(const Mesh& mesh, double pixel_size) {
  using namespace merge;
  constexpr double most_kept = 0.7;
  const bool sensible = pixel_size > 1e-30 && pixel_size < 1e30 &&
                        2 * mesh.bounds.radius() < CellGrid::most_cells * cell_pixels.back() * pixel_size;
  if (mesh.topology != Topology::triangles || !sensible || !has_fine_detail(mesh, pixel_size)) return nullptr;

  const auto pixel = static_cast<float>(pixel_size);
  std::vector<Survey> surveys(mesh.chunks.size());
  parallel_for(surveys.size(), [&](size_t i) { surveys[i] = survey(mesh.chunks[i], pixel); });
  Grids grids;
  // A mesh without normals is shaded flat, and facets as large as the first level's would show.
  for (uint8_t level = mesh.chunks[0].normals.empty() ? 1 : 0; level < level_count; ++level) {
    // A level for a few vertices costs more than drawing them does.
    if (share_of_vertices(surveys, [&](VertexState state) { return state.may_start_cell(level); }) > 0.01) {
      grids[level] = std::make_unique<CellGrid>(mesh, surveys, level, pixel);
    }
  }
  if (share_of_vertices(surveys, [](VertexState state) { return state.merged_at == level_count; }) > most_kept)
    return nullptr;

  std::vector<std::vector<Chunk>> pieces(mesh.chunks.size());
  parallel_for(pieces.size(), [&](size_t i) { pieces[i] = ChunkRebuilder(mesh, surveys, grids, i).build(); });
  grids = {};
  surveys.clear();
  if (mesh.chunks.size() > 2) malloc_trim(0);
  auto merged = std::make_shared<Mesh>();
  for (std::vector<Chunk>& chunks : pieces) std::ranges::move(chunks, std::back_inserter(merged->chunks));
  for (const Chunk& chunk : merged->chunks) merged->vertex_count += chunk.positions.size();
  measure(*merged);
  merged->closed = mesh.closed;
  const bool saves =
      static_cast<double>(merged->primitive_count) < most_kept * static_cast<double>(mesh.primitive_count);
  return saves && !merged->chunks.empty() ? merged : nullptr;
}

}  // namespace tessera
