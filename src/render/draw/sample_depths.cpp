#include "render/draw/sample_depths.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace tessera {
namespace {

using Four = SampleDepths::Four;
using Mask = int __attribute__((vector_size(16)));

/// Covers the GL's rounding of corners to 1/256 of a pixel, and of depths to 24 bits.
constexpr float place_slack = 1.0F / 128;
constexpr float depth_slack = 1e-6F;

/// Rows lie too far apart for the processor to fetch the next by itself.
constexpr int rows_ahead = 3;

Four lesser(Four a, Four b) { return a < b ? a : b; }
Four greater(Four a, Four b) { return a > b ? a : b; }
Four all(float value) { return Four{} + value; }
float least(Four v) { return std::min(std::min(v[0], v[1]), std::min(v[2], v[3])); }

bool any(Mask mask) {
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(mask);
  return (halves[0] | halves[1]) != 0;
}

/// An edge's x as a function of y.
struct Edge {
  float x = 0;
  float y = 0;
  float slope = 0;

  Four at(Four rows) const { return x + (rows - y) * slope; }
};

}  // namespace

SampleDepths::SampleDepths(glm::ivec2 size, const std::array<glm::vec2, 4>& sample_places)
    : size_(size), depths_(size_t{1} * size.x * (size.y + rows_ahead), all(1)) {
  for (int i = 0; i < 4; ++i) {
    sample_x_[i] = sample_places[i].x;
    sample_y_[i] = sample_places[i].y;
  }
}

/// Calls `visit(stored, covered, depth, slack)` for the pixels within `margin` of the triangle, until it returns true.
template <class Visit>
bool SampleDepths::scan(const WindowTriangle& t, float margin, const Visit& visit) {
  const float area = doubled_area(t);
  if (area == 0) return false;
  const auto [bottom, top] = std::minmax({t[0].y, t[1].y, t[2].y});
  const auto [leftmost, rightmost] = std::minmax({t[0].x, t[1].x, t[2].x});
  const Four low = all(std::max(leftmost - margin, 0.0F));
  const Four high = all(std::min(rightmost + margin, static_cast<float>(size_.x)));
  std::array<Edge, 2> lefts{Edge{low[0]}, Edge{low[0]}};
  std::array<Edge, 2> rights{Edge{high[0]}, Edge{high[0]}};
  for (int i = 0, left = 0, right = 0; i < 3; ++i) {
    const glm::vec3 step = t[(i + 1) % 3] - t[i];
    if (step.y == 0) continue;
    const float slope = step.x / step.y;
    const float outward = margin * (1 + std::abs(slope));
    if ((step.y < 0) == (area > 0)) {
      lefts[left++] = {t[i].x - outward, t[i].y, slope};
    } else {
      rights[right++] = {t[i].x + outward, t[i].y, slope};
    }
  }
  const glm::vec3 a = t[1] - t[0];
  const glm::vec3 b = t[2] - t[0];
  const glm::vec2 gradient = glm::vec2(a.z * b.y - b.z * a.y, b.z * a.x - a.z * b.x) / area;
  const float slack = depth_slack + place_slack * (std::abs(gradient.x) + std::abs(gradient.y));

  const int last_row = std::min(static_cast<int>(top + margin), size_.y - 1);
  for (int row = std::max(static_cast<int>(bottom - margin), 0); row <= last_row; ++row) {
    const Four y = static_cast<float>(row) + sample_y_;
    // Spans are in whole pixels' x, so each sample's own offset is taken off.
    Four from = greater(greater(lefts[0].at(y), lefts[1].at(y)), low) - sample_x_;
    Four to = lesser(lesser(rights[0].at(y), rights[1].at(y)), high) - sample_x_;
    const Mask open = (y >= bottom - margin) & (y <= top + margin) & (from <= to);
    from = open ? from : all(1e6F);
    to = open ? to : all(-2);
    const Four row_depth = t[0].z + gradient.y * (y - t[0].y) + gradient.x * (sample_x_ - t[0].x);
    Four* stored = &depths_[size_t{1} * row * size_.x];
    const int end = std::min(static_cast<int>(1 - least(-to)), size_.x);
    for (int x = static_cast<int>(least(from) + 0.999F); x < end; ++x) {
      __builtin_prefetch(&stored[x + rows_ahead * size_.x]);
      const Four column = all(static_cast<float>(x));
      if (visit(stored[x], (column >= from) & (column <= to), row_depth + gradient.x * column, slack)) return true;
    }
  }
  return false;
}

void SampleDepths::draw(const WindowTriangle& t) {
  const Four furthest = all(std::max({t[0].z, t[1].z, t[2].z}));
  scan(t, 0, [furthest](Four& stored, Mask covered, Four depth, float slack) {
    stored = covered ? lesser(stored, lesser(depth + slack, furthest)) : stored;
    return false;
  });
}

bool SampleDepths::shows(const WindowTriangle& t) {
  const Four nearest = all(std::min({t[0].z, t[1].z, t[2].z}) - depth_slack);
  return scan(t, place_slack, [nearest](Four stored, Mask covered, Four depth, float slack) {
    return any(covered & (greater(depth - slack, nearest) <= stored));
  });
}

}  // namespace tessera
