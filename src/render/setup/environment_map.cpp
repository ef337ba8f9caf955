#include "render/setup/environment_map.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

#include "asset/mesh.h"
#include "core/parallel.h"

namespace tessera {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr int base_side = 256;
constexpr int level_count = 6;

/// Not normalised: the texel's place on a cube from -1 to 1. Rows count through all six faces.
glm::vec3 cube_point(int side, float x, float y, int face) {
  const float s = 2 * x / side - 1;
  const float t = 2 * y / side - 1;
  const glm::vec3 points[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
  return points[face];
}

template <class Texel>
CubeLevel fill_cube(int side, const Texel& texel) {
  CubeLevel level{side, std::vector<glm::vec3>(size_t{6} * side * side)};
  parallel_for(size_t{6} * side, [&](size_t row) {
    const int face = static_cast<int>(row) / side;
    for (int x = 0; x < side; ++x) level.texels[row * side + x] = texel(x, static_cast<int>(row) % side, face);
  });
  return level;
}

/// `fetch` takes texel coordinates, which are clamped here.
template <class Fetch>
glm::vec3 bilinear(glm::vec2 place, glm::ivec2 size, const Fetch& fetch) {
  place = glm::clamp(place * glm::vec2(size) - 0.5F, glm::vec2(0), glm::vec2(size - 1));
  const glm::ivec2 low(place);
  const glm::ivec2 high = glm::min(low + 1, size - 1);
  const glm::vec2 share = place - glm::vec2(low);
  return glm::mix(glm::mix(fetch(low.x, low.y), fetch(high.x, low.y), share.x),
                  glm::mix(fetch(low.x, high.y), fetch(high.x, high.y), share.x), share.y);
}

glm::vec3 sample_cube(const CubeLevel& level, const glm::vec3& d) {
  const glm::vec3 size = glm::abs(d);
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  const int face = 2 * axis + (d[axis] < 0 ? 1 : 0);
  const glm::vec2 places[] = {{-d.z, -d.y}, {d.z, -d.y}, {d.x, d.z}, {d.x, -d.z}, {d.x, -d.y}, {-d.x, -d.y}};
  const glm::vec3* texels = &level.texels[size_t{1} * face * level.side * level.side];
  return bilinear(places[face] * (0.5F / size[axis]) + 0.5F, glm::ivec2(level.side),
                  [&](int x, int y) { return texels[y * level.side + x]; });
}

CubeLevel cube_from_panorama(const FloatImage& panorama) {
  // Enough samples in each texel that a small sun is not missed.
  const int steps = std::clamp(panorama.width / (4 * base_side), 1, 8);
  return fill_cube(base_side, [&](int x, int y, int face) {
    glm::vec3 sum(0);
    for (int i = 0; i < steps * steps; ++i) {
      const std::div_t step = std::div(i, steps);
      const glm::vec3 d = cube_point(base_side, x + (step.rem + 0.5F) / steps, y + (step.quot + 0.5F) / steps, face);
      const glm::vec2 place(0.5F + std::atan2(d.x, -d.z) / (2 * pi), std::acos(d.y / glm::length(d)) / pi);
      sum += bilinear(place, {panorama.width, panorama.height}, [&](int u, int v) {
        const float* texel = panorama.at(u, v);
        return glm::vec3(texel[0], texel[1], texel[2]);
      });
    }
    return sum / static_cast<float>(steps * steps);
  });
}

CubeLevel halve(const CubeLevel& level) {
  return fill_cube(level.side / 2, [&](int x, int y, int face) {
    const glm::vec3* texel = &level.texels[(size_t{1} * face * level.side + 2 * y) * level.side + 2 * x];
    return (texel[0] + texel[1] + texel[level.side] + texel[level.side + 1]) / 4.0F;
  });
}

/// Filtered importance sampling (Křivánek and Colbert, 2008): each sample reads the level whose texels are as large
/// as its share of the lobe.
CubeLevel blur(const std::vector<CubeLevel>& plain, int side, float roughness) {
  struct Sample {
    glm::vec3 direction;
    const CubeLevel* level;
  };
  const int count = std::min(256, 2048 / side);
  const float alpha_squared = std::pow(roughness, 4.0F);
  std::vector<Sample> samples;
  float total = 0;
  for (int i = 0; i < count; ++i) {
    const float share = (i + 0.5F) / count;
    const float half_cos_squared = (1 - share) / (1 + (alpha_squared - 1) * share);
    const float z = 2 * half_cos_squared - 1;
    if (z <= 0) continue;
    const float density = alpha_squared / (4 * pi * std::pow(half_cos_squared * (alpha_squared - 1) + 1, 2.0F));
    const float texels = 6.0F * base_side * base_side / (4 * pi * count * density);
    const auto level = std::clamp<ptrdiff_t>(std::lround(std::log2(texels) / 2 + 0.5F), 0, std::ssize(plain) - 1);
    const float ring = std::sqrt(1 - z * z);
    samples.push_back({{ring * std::cos(2.399963F * i), ring * std::sin(2.399963F * i), z}, &plain[level]});
    total += z;
  }
  return fill_cube(side, [&](int x, int y, int face) {
    const glm::vec3 normal = glm::normalize(cube_point(side, x + 0.5F, y + 0.5F, face));
    const glm::vec3 right = glm::normalize(glm::cross(glm::vec3(0, 1, 0), normal));
    const glm::vec3 up = glm::cross(normal, right);
    glm::vec3 sum(0);
    for (const auto& [d, level] : samples) sum += d.z * sample_cube(*level, d.x * right + d.y * up + d.z * normal);
    return sum / total;
  });
}

std::array<glm::vec4, 9> project_irradiance(const CubeLevel& level) {
  // Each harmonic's squared normalisation times 4 pi, times the cosine lobe's weight for its band.
  constexpr std::array<float, 9> scales{1, 2, 2, 2, 15.0F / 4, 15.0F / 4, 15.0F / 4, 5.0F / 16, 15.0F / 16};
  std::array<glm::vec4, 9> sums{};
  float total = 0;
  for (int i = 0; i < std::ssize(level.texels); ++i) {
    const int row = i / level.side;
    const glm::vec3 point = cube_point(level.side, i % level.side + 0.5F, row % level.side + 0.5F, row / level.side);
    const float solid_angle = std::pow(glm::length(point), -3.0F);
    const glm::vec3 n = glm::normalize(point);
    const std::array<float, 9> basis{
        1, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, 3 * n.z * n.z - 1, n.x * n.x - n.y * n.y};
    for (int k = 0; k < 9; ++k) sums[k] += glm::vec4(level.texels[i], 0) * (basis[k] * scales[k] * solid_angle);
    total += solid_angle;
  }
  for (glm::vec4& sum : sums) sum /= total;
  return sums;
}

}  // namespace

EnvironmentMap prefilter_environment(FloatImage panorama) {
  std::vector<CubeLevel> plain{cube_from_panorama(panorama)};
  while (plain.back().side > 4) plain.push_back(halve(plain.back()));
  EnvironmentMap map{next_mesh_id(), std::move(panorama), {plain.front()}, project_irradiance(plain[3])};
  for (int level = 1; level < level_count; ++level) {
    map.reflections.push_back(blur(plain, base_side >> level, static_cast<float>(level) / (level_count - 1)));
  }
  return map;
}

}  // namespace tessera
