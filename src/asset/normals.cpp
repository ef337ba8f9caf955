#include "asset/normals.h"

#include <algorithm>
#include <numeric>

#include "asset/packing.h"
#include "asset/weld.h"
#include "core/parallel.h"

namespace tessera {
namespace {

/// cos 29°: just under 30°, so that rounding cannot decide the common chamfer of that angle.
constexpr float crease_cosine = 0.8746F;
constexpr float half_crease_cosine = 0.9681F;
constexpr float coplanar_cosine = 0.999999F;
/// Above this many faces at a vertex, comparing each with each would take too long.
constexpr size_t most_compared_faces = 256;
/// Larger meshes are scans and the like, whose small, even faces need no careful weights.
constexpr size_t most_carefully_weighted = 500'000;
constexpr size_t block_size = 1 << 15;

size_t block_count(size_t items) { return (items + block_size - 1) / block_size; }
bool is_zero(const glm::vec3& normal) { return normal == glm::vec3(0); }

struct Face {
  glm::vec3 normal;
  float weight;
};

/// The copies of vertices that one block of positions needs, and the corners that move to them.
struct Splits {
  std::vector<std::pair<uint32_t, glm::vec3>> vertices;
  std::vector<std::pair<uint32_t, uint32_t>> corners;
};

class NormalMaker {
 public:
  NormalMaker(MeshData& mesh, bool welded) : mesh_(mesh), careful_(mesh.indices.size() / 3 <= most_carefully_weighted) {
    parallel_for(careful_ ? 1 : 2, [&](size_t task) {
      if (task == 0) list_corners(welded);
      if (task == 1 || careful_) measure_faces();
    });
    if (careful_) weigh_by_flat_region();
  }

  std::vector<uint32_t> run() {
    const size_t places = starts_.size() - 1;
    std::vector<Splits> splits(block_count(places));
    made_.assign(mesh_.positions.size(), glm::vec3(0));
    parallel_for(splits.size(), [&](size_t block) {
      std::vector<Face> around;
      for (size_t place = block * block_size; place < std::min(places, (block + 1) * block_size); ++place) {
        smooth(corners_at(place), around, splits[block]);
      }
    });
    for (size_t i = 0; i < mesh_.normals.size(); ++i) {
      if (!is_zero(mesh_.normals[i])) made_[i] = mesh_.normals[i];
    }
    mesh_.normals = std::move(made_);
    std::vector<uint32_t> originals;
    for (const Splits& block : splits) {
      const auto first = static_cast<uint32_t>(mesh_.positions.size());
      for (const auto& [vertex, normal] : block.vertices) {
        const uint32_t copy = copy_vertex(mesh_, vertex);
        mesh_.normals[copy] = normal;
        originals.push_back(vertex);
      }
      for (const auto& [corner, copy] : block.corners) mesh_.indices[corner] = first + copy;
    }
    return originals;
  }

 private:
  std::span<const uint32_t> corners_at(size_t place) const {
    return {corners_.data() + starts_[place], corners_.data() + starts_[place + 1]};
  }

  const glm::vec3& position(size_t corner, size_t step) const {
    return mesh_.positions[mesh_.indices[corner - corner % 3 + (corner + step) % 3]];
  }

  void list_corners(bool welded) {
    PositionWelder welder(welded ? 0 : mesh_.positions.size());
    const std::vector<uint32_t> places = welded ? std::vector<uint32_t>() : weld(welder, mesh_.positions);
    const auto place_of = [&](uint32_t vertex) { return welded ? vertex : places[vertex]; };
    starts_.assign((welded ? mesh_.positions.size() : welder.size()) + 1, 0);
    for (const uint32_t vertex : mesh_.indices) ++starts_[place_of(vertex)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    corners_.resize(mesh_.indices.size());
    for (size_t corner = corners_.size(); corner-- > 0;) corners_[--starts_[place_of(mesh_.indices[corner])]] = corner;
  }

  void measure_faces() {
    // Areas are taken relative to the mesh's size, so that floats hold them at any scale.
    Bounds box;
    for (const glm::vec3& point : mesh_.positions) box.add(point);
    const auto scale = static_cast<float>(1 / std::max(box.radius(), 1e-30));
    faces_.reserve(mesh_.indices.size() / 3);
    for (size_t i = 0; i < mesh_.indices.size(); i += 3) {
      const auto corner = [&](size_t k) { return mesh_.positions[mesh_.indices[i + k]]; };
      const glm::vec3 cross = glm::cross((corner(1) - corner(0)) * scale, (corner(2) - corner(0)) * scale);
      const glm::vec3 normal = direction_of(cross);
      faces_.push_back({normal, is_zero(normal) ? 0 : glm::dot(cross, normal)});
    }
  }

  /// Each face weighs as much as the whole flat region that it is part of. A large flat face then stays flat beside
  /// a narrow fillet, however it was cut into triangles.
  void weigh_by_flat_region() {
    DisjointSets regions(faces_.size());
    for (size_t place = 0; place + 1 < starts_.size(); ++place) {
      const std::span<const uint32_t> corners = corners_at(place);
      for (size_t i = 1; i < corners.size(); ++i) {
        constexpr size_t look_back = 16;
        for (size_t j = i; j-- > i - std::min(i, look_back);) {
          if (glm::dot(faces_[corners[i] / 3].normal, faces_[corners[j] / 3].normal) < coplanar_cosine) continue;
          regions.join(corners[i] / 3, corners[j] / 3);
          break;
        }
      }
    }
    std::vector<float> areas(faces_.size());
    for (uint32_t face = 0; face < faces_.size(); ++face) areas[regions.root(face)] += faces_[face].weight;
    for (uint32_t face = 0; face < faces_.size(); ++face) faces_[face].weight = areas[regions.root(face)];
  }

  void smooth(std::span<const uint32_t> corners, std::vector<Face>& around, Splits& splits) {
    around.resize(corners.size());
    glm::vec3 mean(0);
    for (size_t i = 0; i < corners.size(); ++i) {
      around[i] = faces_[corners[i] / 3];
      if (careful_)
        around[i].weight *= corner_angle(position(corners[i], 0), position(corners[i], 1), position(corners[i], 2));
      mean += around[i].weight * around[i].normal;
    }
    mean = direction_of(mean);
    const bool creased = std::ranges::any_of(
        around, [&](const Face& face) { return glm::dot(face.normal, mean) < half_crease_cosine && face.weight > 0; });
    const size_t first_split = splits.vertices.size();
    for (size_t i = 0; i < corners.size(); ++i) {
      const uint32_t vertex = mesh_.indices[corners[i]];
      if (!mesh_.normals.empty() && !is_zero(mesh_.normals[vertex])) continue;
      const glm::vec3 normal = creased ? side_normal(around, around[i].normal) : mean;
      if (is_zero(made_[vertex])) made_[vertex] = normal;
      if (!creased || made_[vertex] == normal || is_zero(normal)) continue;
      const size_t recent = std::min(splits.vertices.size() - first_split, most_compared_faces);
      const auto copy = std::find(splits.vertices.end() - recent, splits.vertices.end(), std::pair(vertex, normal));
      splits.corners.emplace_back(corners[i], copy - splits.vertices.begin());
      if (copy == splits.vertices.end()) splits.vertices.emplace_back(vertex, normal);
    }
  }

  /// The mean of the faces on the same side of any crease as the one with normal `own`.
  static glm::vec3 side_normal(const std::vector<Face>& around, const glm::vec3& own) {
    if (around.size() > most_compared_faces) return own;
    glm::vec3 sum(0);
    for (const Face& face : around) {
      if (glm::dot(face.normal, own) > crease_cosine) sum += face.weight * face.normal;
    }
    return is_zero(sum) ? own : direction_of(sum);
  }

  MeshData& mesh_;
  bool careful_;
  std::vector<uint32_t> starts_;   ///< Where each position's corners start in `corners_`.
  std::vector<uint32_t> corners_;  ///< Places in the mesh's indices.
  std::vector<Face> faces_;
  std::vector<glm::vec3> made_;
};

}  // namespace

uint32_t copy_vertex(MeshData& mesh, uint32_t vertex) {
  const auto copy = [&](auto&... lists) { ((lists.empty() ? void() : lists.push_back(lists[vertex])), ...); };
  copy(mesh.positions, mesh.normals, mesh.tangents, mesh.uvs[0], mesh.uvs[1], mesh.colors);
  return static_cast<uint32_t>(mesh.positions.size() - 1);
}

std::vector<uint32_t> complete_normals(MeshData& mesh, bool welded) {
  for (glm::vec3& normal : mesh.normals) normal = direction_of(normal);
  if (!mesh.normals.empty() && std::ranges::none_of(mesh.normals, is_zero)) return {};
  return NormalMaker(mesh, welded).run();
}

}  // namespace tessera
