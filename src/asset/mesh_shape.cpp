#include "asset/mesh_shape.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "asset/packing.h"
#include "asset/weld.h"
#include "asset/z_order.h"
#include "core/parallel.h"

namespace tessera {
namespace {

/// The directions to the lattice points up to `reach` steps from the origin on each axis.
template <int reach>
const std::vector<glm::dvec3>& lattice_directions() {
  static const auto directions = [] {
    std::vector<glm::dvec3> list;
    for (int x = -reach; x <= reach; ++x) {
      for (int y = -reach; y <= reach; ++y) {
        for (int z = -reach; z <= reach; ++z) {
          if (std::gcd(x, std::gcd(y, z)) == 1) list.emplace_back(x, y, z);
        }
      }
    }
    return list;
  }();
  return directions;
}

/// Boxes round runs of points, and round runs of those boxes, so that a search skips most of the points.
template <class Point>
class BoxTree {
 public:
  explicit BoxTree(std::span<const Point> points) : points_(points) {
    for (size_t first = 0; first < points.size(); first += run) {
      Point low = points[first];
      Point high = low;
      for (const Point& point : run_at(first)) {
        low = glm::min(low, point);
        high = glm::max(high, point);
      }
      if (leaves_.size() % run == 0) branches_.emplace_back();
      leaves_.push_back({low, high});
      branches_.back().add(leaves_.back());
      bounds_.add(leaves_.back());
    }
  }

  const Bounds& bounds() const { return bounds_; }

  /// Raises `best` to the furthest point along the direction, if one is further.
  void search(const glm::dvec3& direction, Point& best) const {
    double record = glm::dot(glm::dvec3(best), direction);
    const auto may_beat = [&](const Bounds& box) {
      const glm::dvec3 furthest = glm::max(box.low * direction, box.high * direction);
      return furthest.x + furthest.y + furthest.z > record;
    };
    if (!may_beat(bounds_)) return;
    for (size_t branch = 0; branch < branches_.size(); ++branch) {
      if (!may_beat(branches_[branch])) continue;
      for (size_t leaf = branch * run; leaf < std::min(leaves_.size(), (branch + 1) * run); ++leaf) {
        if (!may_beat(leaves_[leaf])) continue;
        for (const Point& point : run_at(leaf * run)) {
          if (const double distance = glm::dot(glm::dvec3(point), direction); distance > record) {
            record = distance;
            best = point;
          }
        }
      }
    }
  }

 private:
  static constexpr size_t run = 32;
  std::span<const Point> run_at(size_t first) const {
    return points_.subspan(first, std::min(run, points_.size() - first));
  }

  std::span<const Point> points_;
  std::vector<Bounds> leaves_;
  std::vector<Bounds> branches_;
  Bounds bounds_;
};

template <class Point>
std::vector<Point> distinct(std::vector<Point> points) {
  std::ranges::sort(points, {}, [](const Point& point) { return std::tuple(point.x, point.y, point.z); });
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

/// The furthest of a few points in each direction: a start that lets searches skip most boxes.
template <class Point>
std::vector<Point> first_guesses(const std::vector<Point>& samples, std::span<const glm::dvec3> directions) {
  std::vector<Point> best(directions.size(), samples[0]);
  const BoxTree<Point> tree(samples);
  for (size_t i = 0; i < directions.size(); ++i) tree.search(directions[i], best[i]);
  return best;
}

/// Makes runs of points compact, as a BoxTree needs them.
std::vector<glm::dvec3> sorted_by_place(std::span<const glm::dvec3> points) {
  Bounds box;
  for (const glm::dvec3& point : points) box.add(point);
  const ZOrder order(box);
  std::vector<uint32_t> ends(ZOrder::cell_count);
  for (const glm::dvec3& point : points) ++ends[order.cell_of(point)];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<glm::dvec3> sorted(points.size());
  for (const glm::dvec3& point : points) sorted[--ends[order.cell_of(point)]] = point;
  return sorted;
}

/// Whether every edge is met as often in one direction as in the other: a sum of hashes in which such pairs cancel.
bool edges_pair_up(const Mesh& mesh) {
  uint64_t sum = 0;
  std::vector<uint64_t> hashes;
  for (const Chunk& chunk : mesh.chunks) {
    hashes.resize(chunk.positions.size());
    std::ranges::transform(chunk.positions, hashes.begin(), hash_position);
    for (size_t i = 0; i < chunk.indices.size(); i += 3) {
      const uint64_t a = hashes[chunk.indices[i]];
      const uint64_t b = hashes[chunk.indices[i + 1]];
      const uint64_t c = hashes[chunk.indices[i + 2]];
      sum += std::rotl(a, 32) * (b - c) + std::rotl(b, 32) * (c - a) + std::rotl(c, 32) * (a - b);
    }
  }
  return sum == 0;
}

/// Whether each connected piece has a positive volume. One that is inside out has not.
bool pieces_face_outward(const Mesh& mesh) {
  PositionWelder welder(mesh.vertex_count);
  std::vector<std::vector<uint32_t>> places(mesh.chunks.size());
  for (size_t i = 0; i < places.size(); ++i) places[i] = weld(welder, mesh.chunks[i].positions);
  DisjointSets pieces(welder.size());
  const auto for_each_triangle = [&](const auto& visit) {
    for (size_t number = 0; number < places.size(); ++number) {
      const std::vector<uint16_t>& indices = mesh.chunks[number].indices;
      const std::vector<uint32_t>& place = places[number];
      for (size_t i = 0; i < indices.size(); i += 3) {
        visit(place[indices[i]], place[indices[i + 1]], place[indices[i + 2]]);
      }
    }
  };
  for_each_triangle([&](uint32_t a, uint32_t b, uint32_t c) {
    pieces.join(a, b);
    pieces.join(a, c);
  });
  std::vector<double> volumes(welder.size());
  for_each_triangle([&](uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t piece = pieces.root(a);
    const auto offset = [&](uint32_t at) {
      return glm::dvec3(welder.values()[at]) - glm::dvec3(welder.values()[piece]);
    };
    volumes[piece] += glm::dot(offset(a), glm::cross(offset(b), offset(c)));
  });
  for (uint32_t place = 0; place < welder.size(); ++place) {
    if (pieces.root(place) == place && volumes[place] <= 0) return false;
  }
  return true;
}

}  // namespace

uint64_t next_mesh_id() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

void measure(Mesh& mesh) {
  mesh.bounds = {};
  mesh.primitive_count = 0;
  if (mesh.chunks.empty()) return;
  const std::vector<glm::dvec3>& directions = lattice_directions<2>();
  if (Chunk& only = mesh.chunks[0]; mesh.chunks.size() == 1 && only.positions.size() <= directions.size() / 2) {
    only.bounds = {};
    for (const glm::vec3& position : only.positions) only.bounds.add(position);
    mesh.outline = distinct(only.positions);
  } else {
    std::vector<glm::vec3> samples;
    for (const Chunk& chunk : mesh.chunks) {
      for (size_t i = 0; i < chunk.positions.size(); i += 251) samples.push_back(chunk.positions[i]);
    }
    std::vector<std::vector<glm::vec3>> found(mesh.chunks.size(), first_guesses(samples, directions));
    parallel_for(mesh.chunks.size(), [&](size_t number) {
      const BoxTree<glm::vec3> tree(mesh.chunks[number].positions);
      mesh.chunks[number].bounds = tree.bounds();
      for (size_t i = 0; i < directions.size(); ++i) tree.search(directions[i], found[number][i]);
    });
    for (size_t i = 0; i < directions.size(); ++i) {
      const auto reach = [&](const auto& points) { return glm::dot(glm::dvec3(points[i]), directions[i]); };
      found[0][i] = (*std::ranges::max_element(found, {}, reach))[i];
    }
    mesh.outline = distinct(found[0]);
  }
  for (const Chunk& chunk : mesh.chunks) {
    mesh.bounds.add(chunk.bounds);
    mesh.primitive_count += chunk.indices.size() / static_cast<size_t>(mesh.topology);
  }
}

bool is_closed(const Mesh& mesh) {
  constexpr uint64_t most_triangles = 1'500'000;
  return mesh.topology == Topology::triangles && mesh.primitive_count >= 4 && mesh.primitive_count <= most_triangles &&
         edges_pair_up(mesh) && pieces_face_outward(mesh);
}

std::vector<glm::dvec3> outline_of(std::span<const glm::dvec3> points) {
  const std::vector<glm::dvec3>& directions = lattice_directions<3>();
  if (points.size() <= directions.size()) return distinct(std::vector(points.begin(), points.end()));
  std::vector<glm::dvec3> samples;
  for (size_t i = 0; i < points.size(); i += 61) samples.push_back(points[i]);
  std::vector<glm::dvec3> best = first_guesses(samples, directions);
  const std::vector<glm::dvec3> sorted = sorted_by_place(points);
  const BoxTree<glm::dvec3> tree(sorted);
  for (size_t i = 0; i < directions.size(); ++i) tree.search(directions[i], best[i]);
  return distinct(std::move(best));
}

size_t memory_of(const Mesh& mesh) {
  size_t bytes = sizeof mesh;
  for (const Chunk& chunk : mesh.chunks) {
    bytes += sizeof chunk + chunk.indices.size() * sizeof(uint16_t);
    for_each_attribute(chunk, chunk, [&](const auto& list, const auto&) { bytes += list.size() * sizeof(list[0]); });
  }
  return bytes;
}

}  // namespace tessera
