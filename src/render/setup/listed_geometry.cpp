#include "render/setup/listed_geometry.h"

#include <cmath>
#include <numbers>

#include "core/hash.h"

namespace tessera {
namespace {

/// Part of the scene format: the colours of a seed never change. This is the SplitMix64 sequence, a number to a
/// vertex, with red, green, blue and alpha taken from its lowest four bytes.
glm::vec4 random_color(uint32_t seed, uint64_t vertex, bool with_alpha) {
  uint64_t bits = seed + (vertex + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
  bits ^= bits >> 31U;
  const auto channel = [bits](unsigned byte) { return static_cast<float>(bits >> 8 * byte & 255U) / 255; };
  return {channel(0), channel(1), channel(2), with_alpha ? channel(3) : 1};
}

glm::dvec3 far_offset(const VertexData& vertices) {
  Bounds bounds;
  for (const glm::dvec3& position : vertices.positions.all()) bounds.add(position);
  return glm::length(bounds.center()) > 16 * bounds.radius() ? bounds.center() : glm::dvec3(0);
}

VertexArrays copy_vertices(const VertexData& vertices, int corners, const glm::dvec3& offset) {
  VertexArrays arrays{.corners = corners};
  arrays.positions.reserve(vertices.positions.size());
  for (const glm::dvec3& position : vertices.positions.all()) arrays.positions.emplace_back(position - offset);
  for (const glm::dvec3& normal : vertices.normals.all()) arrays.normals.emplace_back(glm::normalize(normal));
  for (const glm::dvec2& uv : vertices.uvs.all()) arrays.uvs.emplace_back(uv);
  arrays.indices.assign(vertices.indices.all().begin(), vertices.indices.all().end());
  if (const auto& colors = vertices.colors) {
    for (size_t i = 0; i < arrays.positions.size(); ++i) {
      arrays.colors.push_back(colors->random ? random_color(*colors->random, i, colors->alpha)
                                             : colors->list.all()[i].rgba);
    }
  }
  return arrays;
}

size_t corner_count(const VertexArrays& arrays) {
  return arrays.indices.empty() ? arrays.positions.size() : arrays.indices.size();
}

size_t vertex_at(const VertexArrays& arrays, size_t corner) {
  return arrays.indices.empty() ? corner : arrays.indices[corner];
}

glm::dvec3 unit_or_zero(const glm::dvec3& vector) { return vector != glm::dvec3(0) ? glm::normalize(vector) : vector; }

void add_face_normals(VertexArrays& arrays) {
  std::vector<glm::dvec3> sums(arrays.positions.size(), glm::dvec3(0));
  for (size_t first = 0; first < corner_count(arrays); first += arrays.corners) {
    const auto corner = [&](int i) { return glm::dvec3(arrays.positions[vertex_at(arrays, first + i)]); };
    const glm::dvec3 normal = glm::cross(corner(1) - corner(0), corner(arrays.corners - 1) - corner(0));
    for (int i = 0; i < arrays.corners; ++i) sums[vertex_at(arrays, first + i)] += normal;
  }
  for (const glm::dvec3& sum : sums) arrays.normals.emplace_back(unit_or_zero(sum));
}

/// How much each of a patch's vertices counts at (u, v).
std::array<double, 16> patch_weights(int corners, glm::dvec2 uv) {
  const auto [u, v] = std::pair(uv.x, uv.y);
  if (corners == 3) return {u, v, 1 - u - v};
  if (corners == 4) return {(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v};
  const auto basis = [](double t) {
    return std::array{(1 - t) * (1 - t) * (1 - t), 3 * t * (1 - t) * (1 - t), 3 * t * t * (1 - t), t * t * t};
  };
  std::array<double, 16> weights{};
  for (int i = 0; i < 16; ++i) weights[i] = basis(u)[i % 4] * basis(v)[i / 4];
  return weights;
}

template <glm::length_t N>
glm::vec<N, double> blend(const VertexArrays& arrays, const std::vector<glm::vec<N, float>>& values, size_t first,
                          glm::dvec2 uv) {
  const auto weights = patch_weights(arrays.corners, uv);
  glm::vec<N, double> sum(0);
  for (int i = 0; i < arrays.corners; ++i)
    sum += weights[i] * glm::vec<N, double>(values[vertex_at(arrays, first + i)]);
  return sum;
}

/// Points on the displaced surface, for framing. A texture's heights are taken at their extremes.
std::vector<glm::vec3> sample_surface(const VertexArrays& arrays, const Patch& patch, HeightRange heights) {
  const bool hann = patch.displace && patch.displace->function;
  const int steps = corner_count(arrays) > 20'000 ? 2 : 6;
  std::vector<glm::vec3> points;
  for (size_t first = 0; first < corner_count(arrays); first += arrays.corners) {
    const auto surface = [&](glm::dvec2 uv) { return blend(arrays, arrays.positions, first, uv); };
    for (int j = 0; j <= steps; ++j) {
      for (int i = 0; i <= steps - (arrays.corners == 3 ? j : 0); ++i) {
        const glm::dvec2 uv = glm::dvec2(i, j) / static_cast<double>(steps);
        const glm::dvec3 point = surface(uv);
        if (!patch.displace) {
          points.emplace_back(point);
          continue;
        }
        const glm::dvec3 normal = unit_or_zero(
            glm::cross(surface(uv + glm::dvec2(1e-3, 0)) - point, surface(uv + glm::dvec2(0, 1e-3)) - point));
        const double window = std::pow(std::cos(std::numbers::pi / 2 * glm::length(uv - 0.5)), 2);
        points.emplace_back(point + normal * (hann ? patch.displace->height * window : heights.low));
        if (!hann) points.emplace_back(point + normal * heights.high);
      }
    }
  }
  return points;
}

/// The normal of the patch that starts at this corner, if it has the same one all over.
std::optional<glm::dvec3> plane_normal(const VertexArrays& arrays, size_t first) {
  const auto corner = [&](int i) {
    return glm::dvec3(arrays.positions[vertex_at(arrays, first + i % arrays.corners)]);
  };
  const auto normal_at = [&](int i) {
    return unit_or_zero(glm::cross(corner(i + 1) - corner(i), corner(i + arrays.corners - 1) - corner(i)));
  };
  bool planar = arrays.corners <= 4;
  for (int i = 1; planar && i < arrays.corners; ++i) planar = glm::dot(normal_at(0), normal_at(i)) > 1 - 1e-9;
  return planar ? std::optional(normal_at(0)) : std::nullopt;
}

/// Holds the whole surface: it lies within its control points, and a plane's displacement is along one normal.
Bounds displaced_bounds(const VertexArrays& arrays, HeightRange heights) {
  const double reach = std::max(std::abs(heights.low), std::abs(heights.high));
  Bounds bounds;
  for (size_t first = 0; first < corner_count(arrays); first += arrays.corners) {
    const std::optional<glm::dvec3> normal = plane_normal(arrays, first);
    for (int i = 0; i < arrays.corners; ++i) {
      const glm::dvec3 corner = arrays.positions[vertex_at(arrays, first + i)];
      bounds.add(corner + (normal ? *normal * heights.low : glm::dvec3(-reach)));
      bounds.add(corner + (normal ? *normal * heights.high : glm::dvec3(reach)));
    }
  }
  return bounds;
}

/// Between samples a sixth apart, the Hann window strays from a flat facet by less than a twentieth of its height.
std::vector<glm::vec3> hann_hull(const VertexArrays& arrays, const Patch& patch,
                                 const std::vector<glm::vec3>& samples) {
  if (!patch.displace->function || arrays.corners > 4 || corner_count(arrays) != static_cast<size_t>(arrays.corners) ||
      !plane_normal(arrays, 0))
    return {};
  const glm::vec3 slack(*plane_normal(arrays, 0) * patch.displace->height / 20.0);
  std::vector<glm::vec3> hull;
  for (const glm::vec3& sample : samples) hull.insert(hull.end(), {sample - slack, sample + slack});
  return hull;
}

/// The small patches carry their place in the whole as their second texture coordinates.
VertexArrays cut_into_grid(const VertexArrays& whole, glm::ivec2 grid) {
  VertexArrays cut{.corners = 4};
  const uint32_t row = grid.x + 1;
  for (size_t first = 0; first < corner_count(whole); first += 4) {
    for (int j = 0; j <= grid.y; ++j) {
      for (int i = 0; i <= grid.x; ++i) {
        const glm::dvec2 uv = glm::dvec2(i, j) / glm::dvec2(grid);
        const auto here = static_cast<uint32_t>(cut.positions.size());
        cut.positions.emplace_back(blend(whole, whole.positions, first, uv));
        cut.uvs.emplace_back(whole.uvs.empty() ? uv : blend(whole, whole.uvs, first, uv));
        cut.second_uvs.emplace_back(uv);
        if (!whole.colors.empty()) cut.colors.emplace_back(blend(whole, whole.colors, first, uv));
        if (i < grid.x && j < grid.y)
          cut.indices.insert(cut.indices.end(), {here, here + 1, here + row + 1, here + row});
      }
    }
  }
  return cut;
}

}  // namespace

uint64_t hash_vertices(const VertexData& vertices) {
  const VertexColors colors = vertices.colors.value_or(VertexColors());
  return hash_of(vertices.positions.hash, vertices.indices.hash, vertices.normals.hash, vertices.uvs.hash,
                 colors.list.hash, colors.random.has_value(), colors.random.value_or(0), colors.alpha);
}

Geometry primitives_geometry(const Primitives& primitives, bool for_user_shader) {
  const glm::dvec3 offset = for_user_shader ? glm::dvec3(0) : far_offset(primitives.vertices);
  VertexArrays arrays = copy_vertices(primitives.vertices, primitives.corners, offset);
  if (for_user_shader && arrays.normals.empty() && arrays.corners == 3) add_face_normals(arrays);
  Geometry geometry = make_geometry(std::move(arrays));
  geometry.offset = offset;
  return geometry;
}

Geometry patch_geometry(const Patch& patch, HeightRange heights, bool for_user_shader) {
  const glm::dvec3 offset = for_user_shader ? glm::dvec3(0) : far_offset(patch.vertices);
  VertexArrays arrays = copy_vertices(patch.vertices, patch.patch_size, offset);
  const Bounds bounds = displaced_bounds(arrays, heights);
  const bool known_surface = patch.patch_size == patch.natural_size();
  const std::vector<glm::vec3> samples = known_surface ? sample_surface(arrays, patch, heights) : arrays.positions;
  std::vector<glm::vec3> hull = !patch.displace ? arrays.positions : hann_hull(arrays, patch, samples);
  if (patch.grid != glm::ivec2(1)) arrays = cut_into_grid(arrays, patch.grid);
  if (for_user_shader && (arrays.corners == 3 || arrays.corners == 4)) add_face_normals(arrays);
  Geometry geometry = make_geometry(std::move(arrays));
  geometry.offset = offset;
  geometry.bounds = bounds;
  geometry.outline = outermost_points(samples);
  geometry.hull = std::move(hull);
  return geometry;
}

}  // namespace tessera
