#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/bounds.h"

namespace tessera {

/// Numbers the cells of a box along a Z-order curve, so that near numbers are near places.
class ZOrder {
 public:
  static constexpr unsigned side = 32;
  static constexpr size_t cell_count = size_t{side} * side * side;

  explicit ZOrder(const Bounds& box)
      : low_(box.low), scale_((side - 0.01) / std::max({box.size().x, box.size().y, box.size().z, 1e-60})) {
    for (unsigned i = 1; i < side; ++i) spread_[i] = spread_[i / 2] * 8 + i % 2;
  }

  /// The point must be in the box.
  uint16_t cell_of(const glm::dvec3& point) const {
    const glm::ivec3 cell((point - low_) * scale_);
    return spread_[cell.x] + 2 * spread_[cell.y] + 4 * spread_[cell.z];
  }

 private:
  glm::dvec3 low_;
  double scale_;
  std::array<uint16_t, side> spread_{};
};

}  // namespace tessera
