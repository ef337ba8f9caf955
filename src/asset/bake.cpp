#include "asset/bake.h"

#include <malloc.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <unordered_map>

#include "asset/mesh_shape.h"
#include "asset/packing.h"

namespace tessera {
namespace {

/// Above this many vertices, a draw's own cost no longer matters.
constexpr size_t largest_baked_mesh = 2048;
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

BatchKey key_of(const Part& part) {
  unsigned layout = 2 * static_cast<unsigned>(part.mesh->topology) + (part.mesh->closed ? 1 : 0);
  const Chunk& chunk = part.mesh->chunks[0];
  for_each_attribute(chunk, chunk,
                     [&](const auto& list, const auto&) { layout = 2 * layout + (list.empty() ? 0 : 1); });
  return {part.material.get(), layout};
}

/// The meshes worth baking: the smallest first, for as long as the budget lasts.
std::unordered_map<const Mesh*, size_t> bakeable_meshes(const std::vector<Part>& parts) {
  std::unordered_map<const Mesh*, size_t> uses;
  std::vector<const Mesh*> meshes;
  for (const Part& part : parts) {
    const bool small = part.mesh->chunks.size() == 1 && part.mesh->vertex_count <= largest_baked_mesh;
    if (small && uses[part.mesh.get()]++ == 0) meshes.push_back(part.mesh.get());
  }
  std::ranges::stable_sort(meshes, {}, &Mesh::vertex_count);
  size_t budget = copied_vertex_budget;
  for (const Mesh* mesh : meshes) {
    const size_t added = (uses[mesh] - 1) * std::max(mesh->vertex_count, mesh->primitive_count / 2);
    if (added <= budget) {
      budget -= added;
    } else {
      uses.erase(mesh);
    }
  }
  return uses;
}

void append(Chunk& joined, const Part& part, const glm::dvec3& origin) {
  const Chunk& chunk = part.mesh->chunks[0];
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

struct Batch {
  std::vector<Part> parts;
  Bounds bounds;
  double smallest_radius = std::numeric_limits<double>::infinity();
  size_t vertices = 0;

  /// Moves the part into the batch, if it has room for it.
  bool take(Part& part) {
    Bounds grown = part.mesh->bounds.transformed(part.transform);
    const double smallest = grown.radius() > 0 ? std::min(smallest_radius, grown.radius()) : smallest_radius;
    grown.add(bounds);
    const size_t count = vertices + part.mesh->chunks[0].positions.size();
    const bool fits =
        count <= max_chunk_vertices / 2 && grown.radius() <= std::min(largest_size_ratio * smallest, 1e30);
    if (!fits && !parts.empty()) return false;
    parts.push_back(std::move(part));
    bounds = grown;
    smallest_radius = smallest;
    vertices = count;
    return true;
  }

  Part bake() && {
    const std::vector<Part> sources = std::move(parts);
    if (sources.size() == 1) return sources[0];
    auto mesh = std::make_shared<Mesh>();
    Chunk& joined = mesh->chunks.emplace_back();
    for_each_attribute(joined, sources[0].mesh->chunks[0],
                       [&](auto& to, const auto& from) { to.reserve(from.empty() ? 0 : vertices); });
    for (const Part& part : sources) append(joined, part, bounds.center());
    joined.indices.shrink_to_fit();
    mesh->topology = sources[0].mesh->topology;
    mesh->closed = sources[0].mesh->closed;
    mesh->vertex_count = vertices;
    measure(*mesh);
    return {mesh, sources[0].material, glm::translate(glm::dmat4(1), bounds.center())};
  }
};

}  // namespace

std::vector<Part> bake_small_parts(std::vector<Part> parts) {
  constexpr size_t few_draws = 16;
  if (parts.size() <= few_draws) return parts;
  const auto bakeable = bakeable_meshes(parts);
  std::vector<Batch> batches;
  std::unordered_map<BatchKey, size_t, HashBatchKey> open_batches;
  for (Part& part : parts) {
    if (part.material->alpha_mode != AlphaMode::blend && bakeable.contains(part.mesh.get())) {
      const auto [open, is_new] = open_batches.try_emplace(key_of(part), batches.size());
      if (!is_new && batches[open->second].take(part)) continue;
      open->second = batches.size();
    }
    batches.emplace_back().take(part);
  }
  parts.clear();
  size_t freed_vertices = 0;
  for (Batch& batch : batches) {
    freed_vertices += batch.parts.size() > 1 ? batch.vertices : 0;
    parts.push_back(std::move(batch).bake());
    // The sources' small blocks are of no use for the large ones that replace them.
    if (freed_vertices > 500'000) {
      malloc_trim(0);
      freed_vertices = 0;
    }
  }
  return parts;
}

}  // namespace tessera
