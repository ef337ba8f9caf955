#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <limits>

namespace tessera {

inline glm::dvec3 transform_point(const glm::dmat4& matrix, const glm::dvec3& point) {
  return glm::dvec3(matrix * glm::dvec4(point, 1));
}

/// An axis-aligned box. It starts empty.
struct Bounds {
  glm::dvec3 low{std::numeric_limits<double>::infinity()};
  glm::dvec3 high{-std::numeric_limits<double>::infinity()};

  bool empty() const { return low.x > high.x; }
  glm::dvec3 center() const { return (low + high) / 2.0; }
  glm::dvec3 size() const { return high - low; }
  double radius() const { return glm::length(size()) / 2; }

  /// Bits 0, 1 and 2 of `index` choose the high side in x, y and z.
  glm::dvec3 corner(int index) const {
    return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y, (index & 4) != 0 ? high.z : low.z};
  }

  void add(const glm::dvec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }

  void add(const Bounds& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }

  Bounds transformed(const glm::dmat4& matrix) const {
    Bounds result;
    for (int i = 0; i < 8 && !empty(); ++i) result.add(transform_point(matrix, corner(i)));
    return result;
  }
};

}  // namespace tessera
