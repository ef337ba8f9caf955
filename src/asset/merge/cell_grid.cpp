#include "asset/merge/cell_grid.h"

#include <atomic>
#include <mutex>

#include "core/parallel.h"

namespace tessera::merge {
namespace {

constexpr uint64_t no_key = ~uint64_t{0};

}  // namespace

CellGrid::CellGrid(const Mesh& mesh, std::vector<Survey>& surveys, uint8_t level, float pixel_size)
    : mesh_(mesh),
      surveys_(surveys),
      level_(level),
      pixel_size_(pixel_size),
      per_side_(1 / (cell_pixels[level] * pixel_size)),
      // The offset keeps a flat side of the mesh off the cells' walls, and lets each level's cells nest in the last's.
      origin_(mesh.bounds.low - 1.37 * pixel_size) {
  choose_keepers();
  if (cells_.empty()) return;
  measure_uv_gradients();
  parallel_for(mesh.chunks.size(), [&](size_t number) { check_cells(number); });
  parallel_for(mesh.chunks.size(), [&](size_t number) {
    for_each_member(number, [&](uint32_t vertex, uint32_t cell) {
      if (cells_[cell].refused == 0 && cells_[cell].openness == 0) surveys_[number].states[vertex].merged_at = level_;
    });
  });
  uv_gradients_ = {};
}

template <class Visit>
void CellGrid::for_each_member(uint32_t number, const Visit& visit) const {
  const std::vector<glm::vec3>& positions = mesh_.chunks[number].positions;
  uint64_t last_key = no_key;
  uint32_t cell = 0;
  for (uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
    if (surveys_[number].states[vertex].merged_at != level_count) continue;
    if (const uint64_t key = key_of(positions[vertex]); key != last_key) cell = keys_.number_of(last_key = key);
    if (cell < cells_.size()) visit(vertex, cell);
  }
}

void CellGrid::choose_keepers() {
  std::mutex mutex;
  parallel_for(mesh_.chunks.size(), [&](size_t number) {
    const std::vector<glm::vec3>& positions = mesh_.chunks[number].positions;
    Numbering<uint64_t, HashKey> keys;
    std::vector<Cell> cells;
    uint64_t last_key = no_key;
    uint32_t cell = 0;
    for (uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
      if (!surveys_[number].states[vertex].may_start_cell(level_)) continue;
      if (const uint64_t key = key_of(positions[vertex]); key != last_key) cell = keys.add(last_key = key);
      if (cell == cells.size()) cells.emplace_back();
      const glm::vec3 place = (positions[vertex] - origin_) * per_side_;
      const glm::vec3 offset = place - glm::vec3(glm::ivec3(place)) - 0.5F;
      cells[cell].offer(glm::dot(offset, offset), {static_cast<uint32_t>(number), vertex});
    }
    // The cells' numbers depend on which thread comes first, but nothing in the result depends on their numbers.
    const std::lock_guard lock(mutex);
    for (size_t i = 0; i < cells.size(); ++i) {
      const uint32_t shared = keys_.add(keys.values()[i]);
      if (shared == cells_.size()) cells_.emplace_back();
      cells_[shared].offer(cells[i].distance, cells[i].keeper);
    }
  });
}

void CellGrid::measure_uv_gradients() {
  for (size_t set = 0; set < uv_gradients_.size(); ++set) {
    if (mesh_.chunks[0].uvs[set].empty()) continue;
    uv_gradients_[set].assign(cells_.size(), glm::mat2x3(0));
    std::vector<std::vector<uint32_t>> kept_cells(mesh_.chunks.size());
    for (uint32_t cell = 0; cell < cells_.size(); ++cell) kept_cells[cells_[cell].keeper.chunk].push_back(cell);
    parallel_for(mesh_.chunks.size(), [&](size_t number) {
      const Chunk& chunk = mesh_.chunks[number];
      if (kept_cells[number].empty()) return;
      std::vector<uint32_t> triangles(chunk.positions.size());
      for (uint32_t i = 0; i < chunk.indices.size(); i += 3) {
        triangles[chunk.indices[i]] = triangles[chunk.indices[i + 1]] = triangles[chunk.indices[i + 2]] = i;
      }
      for (const uint32_t cell : kept_cells[number]) {
        const uint16_t* corners = &chunk.indices[triangles[cells_[cell].keeper.vertex]];
        const auto edge = [&](int k) {
          return (chunk.positions[corners[k]] - chunk.positions[corners[0]]) / pixel_size_;
        };
        const auto step = [&](int k) { return uv_at(chunk.uvs[set], corners[k]) - uv_at(chunk.uvs[set], corners[0]); };
        const glm::vec3 normal = glm::cross(edge(1), edge(2));
        const float area = glm::dot(normal, normal);
        for (int axis = 0; axis < 2 && area > 1e-20F; ++axis) {
          uv_gradients_[set][cell][axis] = glm::cross(step(1)[axis] * edge(2) - step(2)[axis] * edge(1), normal) / area;
        }
      }
    });
  }
}

void CellGrid::check_cells(uint32_t number) {
  const Survey& survey = surveys_[number];
  auto open = survey.open_vertices.begin();
  for_each_member(number, [&](uint32_t vertex, uint32_t cell) {
    const std::atomic_ref refused(cells_[cell].refused);
    if (refused.load(std::memory_order_relaxed) != 0) return;
    if (survey.states[vertex].first_smooth > level_ || !matches_keeper({number, vertex}, cell)) refused = 1;
    while (open != survey.open_vertices.end() && open->first < vertex) ++open;
    if (open != survey.open_vertices.end() && open->first == vertex)
      std::atomic_ref(cells_[cell].openness) += open->second;
  });
}

const glm::i16vec4& CellGrid::normal_of(VertexId id) const {
  const Chunk& chunk = mesh_.chunks[id.chunk];
  return (chunk.normals.empty() ? surveys_[id.chunk].face_normals : chunk.normals)[id.vertex];
}

/// This tells apart separate sheets that pass through one cell, such as the two sides of a thin wall.
bool CellGrid::matches_keeper(VertexId member, uint32_t cell) const {
  const VertexId keeper = cells_[cell].keeper;
  const Chunk& here = mesh_.chunks[member.chunk];
  const Chunk& there = mesh_.chunks[keeper.chunk];
  const glm::vec3 offset = (here.positions[member.vertex] - there.positions[keeper.vertex]) * (1 / pixel_size_);
  const auto agree = [&](const glm::i16vec4& a, const glm::i16vec4& b) {
    const glm::vec3 turn = unpack_direction(a) - unpack_direction(b);
    return a.w == b.w && glm::dot(turn, turn) <= 2 * most_turn[level_] * most_turn[level_];
  };
  const glm::i16vec4& normal = normal_of(keeper);
  if (lacks_direction(normal) || !agree(normal_of(member), normal) ||
      std::abs(glm::dot(unpack_direction(normal), offset)) > most_height ||
      (!here.tangents.empty() && !agree(here.tangents[member.vertex], there.tangents[keeper.vertex])) ||
      (!here.colors.empty() &&
       color_change(here.colors[member.vertex], there.colors[keeper.vertex]) > most_color_change[level_])) {
    return false;
  }
  for (size_t set = 0; set < uv_gradients_.size(); ++set) {
    if (uv_gradients_[set].empty()) continue;
    const glm::mat2x3& gradients = uv_gradients_[set][cell];
    const glm::vec2 slip =
        uv_at(here.uvs[set], member.vertex) - uv_at(there.uvs[set], keeper.vertex) - offset * gradients;
    constexpr float rounding = 1.F / 65535;
    for (int axis = 0; axis < 2; ++axis) {
      const float allowed = most_texture_slip * most_texture_slip * glm::dot(gradients[axis], gradients[axis]);
      if (slip[axis] * slip[axis] > allowed + rounding * rounding) return false;
    }
  }
  return true;
}

}  // namespace tessera::merge
