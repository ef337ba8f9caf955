#include "asset/bake.h"

#include <malloc.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <span>
#include <unordered_map>

#include "asset/mesh_shape.h"
#include "asset/packing.h"

namespace tessera {
namespace {

/// Above this many vertices, a draw's own cost no longer matters.
constexpr size_t largest_small_mesh = 2048;
/// Above this many triangles, fine detail is worth merging. That takes one mesh, not the pieces that a file cut it
/// into.
constexpr uint64_t heavy_triangles = 1'000'000;
/// The most vertices that copies of meshes used many times may add.
constexpr size_t copied_vertex_budget = 1'000'000;
/// A batch is no larger than this many times its smallest part, which floats then hold to a part in 4,000.
constexpr double largest_size_ratio = 4096;

/// What parts must have in common to be drawn as one.
struct BatchKey {
  const SurfaceMaterial* material = nullptr;
  unsigned layout = 0;

  bool operator==(const BatchKey& other) const { return layout == other.layout && *material == *other.material; }
};

struct HashBatchKey {
  size_t operator()(const BatchKey& key) const {
    const SurfaceMaterial& material = *key.material;
    return hash_position(material.base_color) + 3 * hash_position(material.emissive) +
           5 * hash_position({material.metallic, material.roughness, key.layout}) +
           std::hash<const Image*>()(material.base_color_map.image.get());
  }
};

BatchKey key_of(const Part& part, bool is_copy) {
  unsigned layout = 4 * static_cast<unsigned>(part.mesh->topology) + (part.mesh->closed ? 2 : 0) + (is_copy ? 1 : 0);
  const Chunk& chunk = part.mesh->chunks[0];
  for_each_attribute(chunk, chunk,
                     [&](const auto& list, const auto&) { layout = 2 * layout + (list.empty() ? 0 : 1); });
  return {part.material.get(), layout};
}

/// The meshes worth baking. Of those used many times, the smallest come first, for as long as the budget lasts.
std::unordered_map<const Mesh*, size_t> bakeable_meshes(const std::vector<Part>& parts) {
  std::unordered_map<const Mesh*, size_t> uses;
  std::vector<const Mesh*> meshes;
  uint64_t triangles = 0;
  for (const Part& part : parts) {
    if (uses[part.mesh.get()]++ == 0) meshes.push_back(part.mesh.get());
    triangles += part.mesh->primitive_count;
  }
  constexpr size_t few_draws = 16;
  std::ranges::stable_sort(meshes, {}, &Mesh::vertex_count);
  size_t budget = copied_vertex_budget;
  for (const Mesh* mesh : meshes) {
    const size_t added = (uses[mesh] - 1) * std::max(mesh->vertex_count, mesh->primitive_count / 2);
    const bool saves_draws = parts.size() > few_draws && mesh->vertex_count <= largest_small_mesh && added <= budget;
    const bool is_piece = triangles > heavy_triangles && mesh->primitive_count <= heavy_triangles && added == 0;
    if (saves_draws || is_piece) {
      budget -= added;
    } else {
      uses.erase(mesh);
    }
  }
  return uses;
}

void append(Chunk& joined, const Chunk& chunk, const Part& part, const glm::dvec3& origin) {
  const size_t first_vertex = joined.positions.size();
  const size_t first_index = joined.indices.size();
  for_each_attribute(joined, chunk, [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); });
  for (const uint16_t index : chunk.indices) joined.indices.push_back(static_cast<uint16_t>(index + first_vertex));

  const glm::dmat3 linear(part.transform);
  const bool mirrored = glm::determinant(linear) < 0;
  const double size = glm::length(linear[0]) + glm::length(linear[1]) + glm::length(linear[2]);
  const glm::mat3 turn_tangent(linear / size);
  const glm::mat3 turn_normal = normal_matrix(turn_tangent);
  const auto turn = [](glm::i16vec4& packed, const glm::mat3& matrix, float w) {
    const glm::i16vec4 turned = pack_direction(matrix * unpack_direction(packed), w);
    if (!lacks_direction(turned)) packed = turned;
  };
  for (size_t i = first_vertex; i < joined.positions.size(); ++i) {
    joined.positions[i] = transform_point(part.transform, joined.positions[i]) - origin;
    if (!chunk.normals.empty()) turn(joined.normals[i], turn_normal, 0);
    if (!chunk.tangents.empty())
      turn(joined.tangents[i], turn_tangent, (joined.tangents[i].w < 0) != mirrored ? -1 : 1);
  }
  if (!mirrored || part.mesh->topology != Topology::triangles) return;
  for (size_t i = first_index; i < joined.indices.size(); i += 3)
    std::swap(joined.indices[i + 1], joined.indices[i + 2]);
}

/// A chunk that has room for just these lists.
Chunk sized_for(std::span<const Chunk* const> sources) {
  size_t vertices = 0;
  size_t indices = 0;
  for (const Chunk* source : sources) {
    vertices += source->positions.size();
    indices += source->indices.size();
  }
  Chunk chunk;
  for_each_attribute(chunk, *sources[0], [&](auto& to, const auto& from) { to.reserve(from.empty() ? 0 : vertices); });
  chunk.indices.reserve(indices);
  return chunk;
}

struct Batch {
  std::vector<Part> parts;
  Bounds bounds;
  uint64_t vertices = 0;
  double smallest_radius = std::numeric_limits<double>::infinity();

  /// Moves the part into the batch, unless that would cost precision.
  bool take(Part& part) {
    Bounds grown = part.mesh->bounds.transformed(part.transform);
    const double smallest = grown.radius() > 0 ? std::min(smallest_radius, grown.radius()) : smallest_radius;
    grown.add(bounds);
    if (!parts.empty() && grown.radius() > std::min(largest_size_ratio * smallest, 1e30)) return false;
    vertices += part.mesh->vertex_count;
    parts.push_back(std::move(part));
    bounds = grown;
    smallest_radius = smallest;
    return true;
  }

  /// Each source is let go as soon as it is copied, so that the two are never whole in memory together.
  Part bake() && {
    if (parts.size() == 1) return std::move(parts[0]);
    auto mesh = std::make_shared<Mesh>(
        Mesh{.topology = parts[0].mesh->topology, .vertex_count = vertices, .closed = parts[0].mesh->closed});
    std::vector<const Chunk*> sources;
    std::vector<Part*> owners;
    for (Part& part : parts) {
      for (const Chunk& chunk : part.mesh->chunks) {
        sources.push_back(&chunk);
        owners.push_back(&part);
      }
    }
    for (size_t first = 0, end = 0; first < sources.size(); first = end) {
      size_t filled = sources[end++]->positions.size();
      while (end < sources.size() && (filled += sources[end]->positions.size()) <= max_chunk_vertices) ++end;
      Chunk& joined = mesh->chunks.emplace_back(sized_for(std::span(sources).subspan(first, end - first)));
      for (size_t i = first; i < end; ++i) {
        append(joined, *sources[i], *owners[i], bounds.center());
        if (sources[i] == &owners[i]->mesh->chunks.back()) owners[i]->mesh.reset();
      }
      // The allocator cannot reuse many of the sources' blocks for larger ones.
      if (mesh->chunks.size() % 4 == 0) malloc_trim(0);
    }
    measure(*mesh);
    return {mesh, parts[0].material, glm::translate(glm::dmat4(1), bounds.center())};
  }
};

}  // namespace

std::vector<Part> bake_parts(std::vector<Part> parts) {
  const auto bakeable = bakeable_meshes(parts);
  std::vector<Batch> batches;
  std::unordered_map<BatchKey, size_t, HashBatchKey> open_batches;
  for (Part& part : parts) {
    if (part.material->alpha_mode != AlphaMode::blend && bakeable.contains(part.mesh.get())) {
      const bool is_copy = bakeable.at(part.mesh.get()) > 1;
      const auto [open, is_new] = open_batches.try_emplace(key_of(part, is_copy), batches.size());
      // Copies are separate things, with no detail to merge between them.
      const bool has_room = !is_new && (!is_copy || batches[open->second].vertices < max_chunk_vertices / 2);
      if (has_room && batches[open->second].take(part)) continue;
      open->second = batches.size();
    }
    batches.emplace_back().take(part);
  }
  parts.clear();
  for (Batch& batch : batches) parts.push_back(std::move(batch).bake());
  return parts;
}

}  // namespace tessera
