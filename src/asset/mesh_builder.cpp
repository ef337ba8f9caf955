#include "asset/mesh_builder.h"

#include <algorithm>
#include <atomic>

#include "asset/chunk_plan.h"
#include "asset/mesh_shape.h"
#include "asset/packing.h"
#include "asset/vertex_color.h"
#include "asset/weld.h"
#include "core/error.h"
#include "core/log.h"
#include "core/parallel.h"

namespace tessera {
namespace {

constexpr glm::i16vec4 packed_up(0, 32767, 0, 0);

/// Fills the chunks one attribute at a time, so that only one of a file's arrays is in memory at once.
class ChunkFiller {
 public:
  ChunkFiller(const MeshSource& source, std::vector<Chunk>& chunks)
      : source_(source), plans_(plan_chunks(source)), chunks_(chunks) {
    chunks.resize(plans_.size());
    for (size_t i = 0; i < plans_.size(); ++i) chunks[i].indices = std::move(plans_[i].indices);
  }

  void fill() {
    gather(source_.positions, &Chunk::positions, [&](const NumberArray& array, uint32_t vertex) {
      const glm::vec3 position = array.vector<3>(vertex);
      if (!is_finite(position)) {
        fail_input("{}: vertex {} has a coordinate that is NaN or infinite; export the model again", source_.name,
                   vertex);
      }
      return position;
    });
    fill_tangents();
    for (size_t set = 0; set < source_.uvs.size(); ++set) fill_uvs(set);
    gather(source_.colors, &Chunk::colors, [&](const NumberArray& array, uint32_t vertex) {
      if (source_.linear_colors) return color_bytes_from_linear(array.vector<4>(vertex));
      const bool ready = array.scalar == Scalar::u8 && array.width == 4;
      return ready ? load<glm::u8vec4>(array.address(vertex)) : color_bytes(array.vector<4>(vertex));
    });
    last_attribute_ = true;
    fill_normals();
  }

 private:
  template <class List, class Convert>
  void gather(const NumberArray& array, const List& list_of, const Convert& convert) {
    if (array.empty()) return;
    parallel_for(plans_.size(), [&](size_t number) {
      const NumberArray local = array;
      const std::vector<uint32_t>& vertices = plans_[number].vertices;
      auto& list = std::invoke(list_of, chunks_[number]);
      list.resize(vertices.size());
      for (size_t i = 0; i < vertices.size(); ++i) list[i] = convert(local, vertices[i]);
      local.note_read(vertices.size());
      if (last_attribute_) plans_[number] = {};
    });
  }

  void fill_normals() {
    gather(source_.normals, &Chunk::normals,
           [](const NumberArray& array, uint32_t vertex) { return pack_direction(array.vector<3>(vertex)); });
    for (Chunk& chunk : chunks_) {
      if (std::ranges::any_of(chunk.normals, lacks_direction)) mend_normals(chunk);
    }
  }

  /// Gives each normal that has no direction that of the faces round its vertex.
  void mend_normals(Chunk& chunk) const {
    std::vector<glm::vec3> sums(chunk.positions.size(), glm::vec3(0));
    for (size_t i = 0; source_.topology == Topology::triangles && i < chunk.indices.size(); i += 3) {
      const uint16_t* corner = &chunk.indices[i];
      const auto& at = chunk.positions;
      const glm::vec3 normal = face_normal(at[corner[0]], at[corner[1]], at[corner[2]]);
      for (int k = 0; k < 3; ++k) sums[corner[k]] += normal;
    }
    for (size_t i = 0; i < sums.size(); ++i) {
      if (lacks_direction(chunk.normals[i])) chunk.normals[i] = pack_direction(sums[i]);
      if (lacks_direction(chunk.normals[i])) chunk.normals[i] = packed_up;
    }
  }

  /// With none, they are derived in the shader, which is better than some that have no direction.
  void fill_tangents() {
    gather(source_.tangents, &Chunk::tangents, [](const NumberArray& array, uint32_t vertex) {
      const glm::vec4 tangent = array.vector<4>(vertex);
      return pack_direction(tangent, tangent.w < 0 ? -1 : 1);
    });
    const auto unusable = [](const Chunk& chunk) { return std::ranges::any_of(chunk.tangents, lacks_direction); };
    if (std::ranges::none_of(chunks_, unusable)) return;
    for (Chunk& chunk : chunks_) chunk.tangents = std::vector<glm::i16vec4>();
  }

  void fill_uvs(size_t set) {
    std::atomic<bool> exact = source_.exact_uvs;
    const auto packed_list = [set](Chunk & chunk) -> auto& { return chunk.uvs[set].packed; };
    const auto exact_list = [set](Chunk & chunk) -> auto& { return chunk.uvs[set].exact; };
    if (!exact) {
      gather(source_.uvs[set], packed_list, [&](const NumberArray& array, uint32_t vertex) {
        const glm::vec2 steps = array.vector<2>(vertex) * 65535.F + 0.5F;
        if (steps.x >= 0 && steps.y >= 0 && steps.x < 65536 && steps.y < 65536) return glm::u16vec2(steps);
        exact.store(true, std::memory_order_relaxed);
        return glm::u16vec2(0);
      });
    }
    if (!exact) return;
    for (Chunk& chunk : chunks_) packed_list(chunk) = std::vector<glm::u16vec2>();
    std::atomic<bool> undefined = false;
    gather(source_.uvs[set], exact_list, [&](const NumberArray& array, uint32_t vertex) {
      const glm::vec2 uv = array.vector<2>(vertex);
      if (is_finite({uv, 0})) return uv;
      undefined.store(true, std::memory_order_relaxed);
      return glm::vec2(0);
    });
    if (undefined) log_warning(source_.name + ": texture coordinates that are NaN or infinite are taken as 0");
  }

  const MeshSource& source_;
  std::vector<ChunkPlan> plans_;
  std::vector<Chunk>& chunks_;
  bool last_attribute_ = false;  ///< Then each plan is freed once it is used, which lowers the peak.
};

}  // namespace

MeshSource source_of(const MeshData& data) {
  return {.topology = data.topology,
          .positions = view_of(data.positions),
          .normals = view_of(data.normals),
          .tangents = view_of(data.tangents),
          .uvs = {view_of(data.uvs[0]), view_of(data.uvs[1])},
          .colors = view_of(data.colors),
          .indices = view_of(data.indices)};
}

std::shared_ptr<Mesh> build_mesh(const MeshSource& source) {
  auto mesh = std::make_shared<Mesh>();
  mesh->topology = source.topology;
  ChunkFiller(source, mesh->chunks).fill();
  for (const Chunk& chunk : mesh->chunks) mesh->vertex_count += chunk.positions.size();
  mesh->vertex_count = std::min<uint64_t>(mesh->vertex_count, source.positions.count);
  measure(*mesh);
  mesh->closed = source.may_be_closed && is_closed(*mesh);
  return mesh;
}

std::shared_ptr<const Mesh> build_mesh(const MeshData& data) { return build_mesh(source_of(data)); }

std::shared_ptr<const Mesh> with_smooth_normals(const Mesh& mesh) {
  auto smooth = std::make_shared<Mesh>(mesh);
  smooth->id = next_mesh_id();
  if (mesh.topology != Topology::triangles) return smooth;
  PositionWelder welder(mesh.vertex_count);
  std::vector<std::vector<uint32_t>> places;
  std::vector<glm::vec3> sums;
  for (const Chunk& chunk : mesh.chunks) {
    const std::vector<uint32_t>& place = places.emplace_back(weld(welder, chunk.positions));
    sums.resize(welder.size(), glm::vec3(0));
    for (size_t i = 0; i < chunk.indices.size(); ++i) {
      const auto corner = [&](size_t step) { return chunk.positions[chunk.indices[i - i % 3 + (i + step) % 3]]; };
      const uint16_t vertex = chunk.indices[i];
      sums[place[vertex]] += corner_angle(corner(0), corner(1), corner(2)) *
                             (chunk.normals.empty() ? face_normal(corner(0), corner(1), corner(2))
                                                    : unpack_direction(chunk.normals[vertex]));
    }
  }
  for (size_t number = 0; number < places.size(); ++number) {
    std::vector<glm::i16vec4>& normals = smooth->chunks[number].normals;
    normals.clear();
    for (const uint32_t place : places[number]) normals.push_back(pack_direction(sums[place]));
    std::ranges::replace_if(normals, lacks_direction, packed_up);
  }
  return smooth;
}

}  // namespace tessera
