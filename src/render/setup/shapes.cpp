#include "render/setup/shapes.h"

#include <cmath>
#include <numbers>

namespace tessera {
namespace {

struct SurfacePoint {
  glm::dvec3 position;
  glm::dvec3 normal;
};

/// Builds sheets of cells over (u, v), which face along ∂/∂u × ∂/∂v.
class SheetBuilder {
 public:
  explicit SheetBuilder(bool as_cells) { arrays_.corners = as_cells ? 2 : 3; }

  template <class Surface>
  void add(glm::ivec2 cells, const Surface& surface) {
    const uint32_t row = cells.x + 1;
    for (int j = 0; j <= cells.y; ++j) {
      for (int i = 0; i <= cells.x; ++i) {
        const glm::dvec2 uv = glm::dvec2(i, j) / glm::dvec2(cells);
        const SurfacePoint point = surface(uv);
        const auto here = static_cast<uint32_t>(arrays_.positions.size());
        arrays_.positions.emplace_back(point.position);
        arrays_.normals.emplace_back(point.normal);
        arrays_.uvs.emplace_back(uv);
        if (arrays_.corners == 2) {
          if (i < cells.x) connect({here, here + 1});
          if (j < cells.y) connect({here, here + row});
        } else if (i < cells.x && j < cells.y) {
          connect({here, here + 1, here + row + 1, here, here + row + 1, here + row});
        }
      }
    }
    triangles_ += uint64_t{2} * cells.x * cells.y;
  }

  Geometry finish(bool closed) {
    Geometry geometry = make_geometry(std::move(arrays_));
    geometry.primitive_count = triangles_;
    geometry.closed = closed;
    geometry.convex = true;
    return geometry;
  }

 private:
  void connect(std::initializer_list<uint32_t> corners) { arrays_.indices.insert(arrays_.indices.end(), corners); }

  VertexArrays arrays_;
  uint64_t triangles_ = 0;
};

}  // namespace

Geometry grid_geometry(glm::dvec2 size, glm::ivec2 segments, bool as_cells) {
  SheetBuilder builder(as_cells);
  builder.add(segments, [&](glm::dvec2 uv) {
    return SurfacePoint{{(uv.x - 0.5) * size.x, 0, (0.5 - uv.y) * size.y}, {0, 1, 0}};
  });
  return builder.finish(false);
}

Geometry box_geometry(glm::dvec3 size, bool as_cells) {
  SheetBuilder builder(as_cells);
  for (int face = 0; face < 6; ++face) {
    glm::dvec3 normal(0);
    normal[face / 2] = face % 2 == 0 ? 1 : -1;
    const glm::dvec3 up = normal.y == 0 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, -normal.y);
    const glm::dvec3 right = glm::cross(up, normal);
    builder.add({1, 1}, [&](glm::dvec2 uv) {
      return SurfacePoint{size * (normal / 2.0 + (uv.x - 0.5) * right + (uv.y - 0.5) * up), normal};
    });
  }
  return builder.finish(true);
}

Geometry sphere_geometry(double radius, int segments, bool as_cells) {
  using std::numbers::pi;
  SheetBuilder builder(as_cells);
  builder.add({segments, (segments + 1) / 2}, [&](glm::dvec2 uv) {
    // The seam and the poles must meet exactly.
    const double around = 2 * pi * std::fmod(uv.x, 1.0);
    const double ring = std::sin(pi * std::min(uv.y, 1 - uv.y));
    const glm::dvec3 normal(-ring * std::sin(around), -std::cos(pi * uv.y), -ring * std::cos(around));
    return SurfacePoint{radius * normal, normal};
  });
  return builder.finish(true);
}

Geometry screen_geometry() {
  return make_geometry(
      {.positions = {{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}}, .normals = {3, {0, 0, 1}}, .uvs = {{0, 0}, {2, 0}, {0, 2}}});
}

}  // namespace tessera
