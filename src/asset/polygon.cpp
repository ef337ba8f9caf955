#include "asset/polygon.h"

#include <algorithm>

namespace tessera {
namespace {

/// Positive where the path turns left at `b`.
double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
}

/// The polygon seen along the axis that it faces most, so that it runs counter-clockwise.
std::vector<glm::dvec2> flatten(std::span<const glm::vec3> positions, std::span<const uint32_t> polygon) {
  const auto corner = [&](size_t i) { return glm::dvec3(positions[polygon[i]]) - glm::dvec3(positions[polygon[0]]); };
  glm::dvec3 normal(0);
  for (size_t i = 2; i < polygon.size(); ++i) normal += glm::cross(corner(i - 1), corner(i));
  const glm::dvec3 size = glm::abs(normal);
  const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
  std::vector<glm::dvec2> points(polygon.size());
  for (size_t i = 0; i < points.size(); ++i) {
    points[i] = {corner(i)[(axis + 1) % 3], corner(i)[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1)};
  }
  return points;
}

/// Ear clipping (Meisters 1975). A polygon that crosses itself runs out of ears, and then any corner is cut.
void clip_ears(const ImportJob& job, const std::vector<glm::dvec2>& points, std::span<const uint32_t> polygon,
               std::vector<uint32_t>& triangles) {
  const size_t count = points.size();
  std::vector<size_t> before(count);
  std::vector<size_t> after(count);
  for (size_t i = 0; i < count; ++i) before[after[i] = (i + 1) % count] = i;
  const auto turn_at = [&](size_t i) { return turn(points[before[i]], points[i], points[after[i]]); };
  // Only a corner that is not convex can poke into an ear.
  std::vector<size_t> dents;
  for (size_t i = 0; i < count; ++i) {
    if (turn_at(i) <= 0) dents.push_back(i);
  }
  const auto is_ear = [&](size_t tip) {
    const glm::dvec2& a = points[before[tip]];
    const glm::dvec2& b = points[tip];
    const glm::dvec2& c = points[after[tip]];
    if (a == b || b == c || a == c) return true;
    return turn(a, b, c) > 0 && std::ranges::none_of(dents, [&](size_t dent) {
             const glm::dvec2& p = points[dent];
             return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && p != a && p != b && p != c;
           });
  };
  size_t tip = 1;
  for (size_t left = count, tried = 0; left >= 3;) {
    if (dents.size() > 64) job.check_time();
    if (left > 3 && tried++ < left && !is_ear(tip)) {
      tip = after[tip];
      continue;
    }
    const size_t a = before[tip];
    const size_t c = after[tip];
    triangles.insert(triangles.end(), {polygon[a], polygon[tip], polygon[c]});
    after[a] = c;
    before[c] = a;
    std::erase_if(dents, [&](size_t dent) { return dent == tip || ((dent == a || dent == c) && turn_at(dent) > 0); });
    tip = after[c];
    // Once a whole round has found no ear, looking again after each cut would only take time.
    tried = tried > left ? tried : 0;
    --left;
  }
}

void cover(const ImportJob& job, std::span<const glm::vec3> positions, std::span<const uint32_t> polygon,
           std::vector<uint32_t>& triangles) {
  if (polygon.size() == 3) {
    for (const uint32_t corner : polygon) triangles.push_back(corner);
  } else if (polygon.size() == 4) {
    // The halves face opposite ways if the diagonal runs outside.
    const auto edge = [&](size_t i) { return glm::dvec3(positions[polygon[i]] - positions[polygon[0]]); };
    const size_t first = glm::dot(glm::cross(edge(1), edge(2)), glm::cross(edge(2), edge(3))) < 0 ? 1 : 0;
    for (const size_t i : {0, 1, 2, 0, 2, 3}) triangles.push_back(polygon[(first + i) % 4]);
  } else if (polygon.size() > 4) {
    clip_ears(job, flatten(positions, polygon), polygon, triangles);
  }
}

}  // namespace

std::vector<uint32_t> triangulate(const ImportJob& job, std::span<const glm::vec3> positions,
                                  std::vector<uint32_t> corners, std::span<const uint32_t> sizes) {
  if (std::ranges::count(sizes, 3) == std::ssize(sizes)) return corners;
  std::vector<uint32_t> triangles;
  size_t first = 0;
  for (const uint32_t size : sizes) {
    cover(job, positions, std::span(corners).subspan(first, size), triangles);
    first += size;
  }
  return triangles;
}

}  // namespace tessera
