#include "asset/chunk_plan.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

#include "asset/packing.h"
#include "asset/z_order.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"

namespace tessera {
namespace {

/// The primitives that one thread cuts up at a time, and that it reads at a time.
constexpr size_t slab_primitives = 1 << 19;
constexpr size_t batch_primitives = 1 << 14;

/// Fills one chunk after another with the primitives that it is given.
class Cutter {
 public:
  explicit Cutter(const MeshSource& source)
      : corners_(static_cast<size_t>(source.topology)),
        slots_(std::bit_ceil(std::min<size_t>({source.positions.count, 8 * source.corner_count(), 1 << 19}))),
        vertices_(std::min(source.corner_count(), max_chunk_vertices)) {}

  void add(std::span<const uint32_t> corners) {
    const size_t mask = slots_.size() - 1;
    for (size_t next = 0; next < corners.size();) {
      const size_t room = (max_chunk_vertices - vertex_count_) / corners_ * corners_;
      if (room == 0) {
        end_chunk();
        continue;
      }
      const size_t taken = std::min(room, corners.size() - next);
      indices_.resize(indices_.size() + taken);
      uint16_t* index = indices_.data() + indices_.size() - taken;
      size_t count = vertex_count_;
      for (const uint32_t vertex : corners.subspan(next, taken)) {
        // A slot is believed only if it leads back to the vertex. So none is ever cleared, and a clash merely repeats
        // a vertex.
        uint16_t& slot = slots_[vertex & mask];
        if (slot >= count || vertices_[slot] != vertex) {
          slot = static_cast<uint16_t>(count);
          vertices_[count++] = vertex;
        }
        *index++ = slot;
      }
      vertex_count_ = count;
      next += taken;
    }
  }

  std::vector<ChunkPlan> finish() {
    if (!indices_.empty()) end_chunk();
    return std::move(plans_);
  }

 private:
  void end_chunk() {
    plans_.push_back({{vertices_.data(), vertices_.data() + vertex_count_}, indices_});
    indices_.clear();
    vertex_count_ = 0;
  }

  size_t corners_;
  std::vector<uint16_t> slots_;
  std::vector<uint32_t> vertices_;
  size_t vertex_count_ = 0;
  std::vector<uint16_t> indices_;
  std::vector<ChunkPlan> plans_;
};

/// Calls `take(corners, first_primitive)` for each batch of the primitives from `first` to `end`.
template <class Take>
void read_primitives(const MeshSource& source, size_t first, size_t end, const Take& take) {
  const auto per_primitive = static_cast<size_t>(source.topology);
  const NumberArray indices = source.indices;
  std::vector<uint32_t> corners;
  for (; first < end; first += batch_primitives) {
    corners.resize(std::min(batch_primitives, end - first) * per_primitive);
    const size_t start = first * per_primitive;
    if (indices.empty()) {
      std::iota(corners.begin(), corners.end(), static_cast<uint32_t>(start));
    } else {
      uint32_t highest = 0;
      for (size_t i = 0; i < corners.size(); ++i) highest = std::max(highest, corners[i] = indices.index(start + i));
      if (highest >= source.positions.count) {
        fail_input("{}: index {} is out of range, as there are {} vertices; export the model again", source.name,
                   highest, with_commas(source.positions.count));
      }
      indices.note_read(corners.size());
    }
    take(std::span(corners), first);
  }
}

/// Replaces each vertex by an equal one that was seen lately.
class RecentVertices {
 public:
  explicit RecentVertices(const MeshSource& source)
      : source_(source), recent_(std::bit_ceil(std::min<size_t>(source.positions.count, 1 << 16))) {
    for (const NumberArray& array :
         {source.positions, source.normals, source.tangents, source.uvs[0], source.uvs[1], source.colors}) {
      if (!array.empty()) attributes_.push_back(array);
    }
  }

  void join(std::span<uint32_t> corners) {
    for (uint32_t& vertex : corners) {
      uint32_t& other = recent_[hash_position(source_.positions.vector<3>(vertex)) & (recent_.size() - 1)];
      const auto same = [&](const NumberArray& array) {
        return std::memcmp(array.address(vertex), array.address(other), array.width * size_of(array.scalar)) == 0;
      };
      if (!std::ranges::all_of(attributes_, same)) other = vertex;
      vertex = other;
    }
    for (const NumberArray& array : attributes_) array.note_read(corners.size());
  }

 private:
  const MeshSource& source_;
  std::vector<NumberArray> attributes_;
  std::vector<uint32_t> recent_;
};

using Slabs = std::vector<std::vector<ChunkPlan>>;

Slabs cut_in_order(const MeshSource& source) {
  const size_t count = source.primitive_count();
  const bool join = source.join_equal && source.topology == Topology::triangles;
  Slabs slabs((count + slab_primitives - 1) / slab_primitives);
  parallel_for(slabs.size(), [&](size_t slab) {
    Cutter cutter(source);
    const auto recent = join ? std::make_unique<RecentVertices>(source) : nullptr;
    const size_t first = slab * slab_primitives;
    read_primitives(source, first, std::min(count, first + slab_primitives), [&](std::span<uint32_t> corners, size_t) {
      if (recent) recent->join(corners);
      cutter.add(corners);
    });
    slabs[slab] = cutter.finish();
  });
  return slabs;
}

/// Whether neighbours lie so far apart in the list that chunks cut in order would repeat most vertices.
bool is_scattered(const MeshSource& source) {
  const size_t count = source.primitive_count();
  if (source.topology != Topology::triangles || source.indices.empty() || count < 8 * batch_primitives ||
      source.positions.count <= max_chunk_vertices) {
    return false;
  }
  constexpr size_t samples = 4;
  Cutter cutter(source);
  for (size_t i = 0; i < samples; ++i) {
    const size_t first = count / samples * i;
    read_primitives(source, first, first + batch_primitives, [&](auto corners, size_t) { cutter.add(corners); });
  }
  double vertices = 0;
  for (const ChunkPlan& plan : cutter.finish()) vertices += static_cast<double>(plan.vertices.size());
  return vertices / (samples * batch_primitives) > 0.5 + 1.5 * static_cast<double>(source.positions.count) / count;
}

/// The cell of each triangle's first vertex, along a Z-order curve through the mesh's box.
std::vector<uint16_t> triangle_cells(const MeshSource& source) {
  const auto for_each_position = [&](const auto& visit) {
    for (size_t i = 0; i < source.positions.count; ++i) {
      const glm::vec3 position = source.positions.vector<3>(i);
      if (is_finite(position)) visit(i, glm::dvec3(position));
      if (i % batch_primitives == 0) source.positions.note_read(batch_primitives);
    }
  };
  Bounds box;
  for_each_position([&](size_t, const glm::dvec3& position) { box.add(position); });
  const ZOrder order(box);
  std::vector<uint16_t> vertex_cells(source.positions.count);
  for_each_position([&](size_t vertex, const glm::dvec3& position) { vertex_cells[vertex] = order.cell_of(position); });
  std::vector<uint16_t> cells(source.primitive_count());
  read_primitives(source, 0, cells.size(), [&](std::span<uint32_t> corners, size_t first) {
    for (size_t i = 0; i < corners.size() / 3; ++i) cells[first + i] = vertex_cells[corners[3 * i]];
  });
  return cells;
}

/// A counting sort by cell, done a run of cells at a time so that the indices are never all in memory.
Slabs cut_by_place(const MeshSource& source) {
  const std::vector<uint16_t> cells = triangle_cells(source);
  std::vector<size_t> starts(ZOrder::cell_count + 1);
  for (const uint16_t cell : cells) ++starts[cell + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const size_t slab_size = std::max(slab_primitives, cells.size() / 16);
  std::vector<size_t> first_cells{0};
  for (size_t cell = 1; cell <= ZOrder::cell_count; ++cell) {
    if (cell == ZOrder::cell_count || starts[cell] - starts[first_cells.back()] >= slab_size)
      first_cells.push_back(cell);
  }
  Slabs slabs(first_cells.size() - 1);
  parallel_for(slabs.size(), [&](size_t slab) {
    const size_t low = first_cells[slab];
    const size_t span = first_cells[slab + 1] - low;
    std::vector<size_t> next(starts.data() + low, starts.data() + low + span);
    std::vector<uint32_t> corners(3 * (starts[low + span] - starts[low]));
    for (size_t triangle = 0; triangle < cells.size(); ++triangle) {
      if (triangle % batch_primitives == 0) source.indices.note_read(3 * batch_primitives);
      if (cells[triangle] - low >= span) continue;
      const size_t place = next[cells[triangle] - low]++ - starts[low];
      for (size_t i = 0; i < 3; ++i) corners[3 * place + i] = source.indices.index(3 * triangle + i);
    }
    Cutter cutter(source);
    cutter.add(corners);
    slabs[slab] = cutter.finish();
  });
  return slabs;
}

}  // namespace

std::vector<ChunkPlan> plan_chunks(const MeshSource& source) {
  std::vector<ChunkPlan> plans;
  for (auto& slab : source.may_reorder&& is_scattered(source) ? cut_by_place(source) : cut_in_order(source)) {
    std::ranges::move(slab, std::back_inserter(plans));
  }
  return plans;
}

}  // namespace tessera
