#pragma once

#include <bit>
#include <cmath>
#include <glm/mat3x3.hpp>
#include <glm/vec4.hpp>

#include "asset/mesh.h"

namespace tessera {

inline bool is_finite(const glm::vec3& v) { return v.x * 0 + v.y * 0 + v.z * 0 == 0; }

/// A unit vector, or zero where `v` has no direction.
inline glm::vec3 direction_of(const glm::vec3& v) {
  const float squared = glm::dot(v, v);
  if (squared > 1e-30F && squared < 1e30F) return v * (1 / std::sqrt(squared));
  const double length = glm::length(glm::dvec3(v));
  return length > 0 && std::isfinite(length) ? glm::vec3(glm::dvec3(v) / length) : glm::vec3(0);
}

/// The unit normal of a triangle of any size, or zero if it has no area.
inline glm::vec3 face_normal(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
  const glm::vec3 normal = glm::cross(b - a, c - a);
  const float squared = glm::dot(normal, normal);
  if (squared > 1e-30F && squared < 1e30F) return normal * (1 / std::sqrt(squared));
  return direction_of(glm::cross(direction_of(b - a), direction_of(c - a)));
}

/// The angle at `a`. Weighting faces by it makes a mean normal independent of how they were cut into triangles.
inline float corner_angle(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
  return std::acos(glm::clamp(glm::dot(direction_of(b - a), direction_of(c - a)), -1.F, 1.F));
}

/// Turns normals as `matrix` turns a surface, even where it flattens it. The results need normalising.
inline glm::mat3 normal_matrix(const glm::mat3& matrix) {
  const glm::mat3 cofactors(glm::cross(matrix[1], matrix[2]), glm::cross(matrix[2], matrix[0]),
                            glm::cross(matrix[0], matrix[1]));
  return glm::dot(cofactors[0], matrix[0]) < 0 ? -cofactors : cofactors;
}

/// Gives zero in x, y and z where `v` has no direction.
inline glm::i16vec4 pack_direction(const glm::vec3& v, float w = 0) {
  // The offset makes truncation round to nearest.
  return {glm::ivec4(glm::vec4(direction_of(v), w) * 32767.F + 32768.5F) - 32768};
}

inline glm::vec3 unpack_direction(const glm::i16vec4& packed) { return glm::vec3(packed) * (1 / 32767.F); }
inline bool lacks_direction(const glm::i16vec4& packed) { return (packed.x | packed.y | packed.z) == 0; }

inline glm::vec2 uv_at(const UvSet& set, size_t vertex) {
  return set.packed.empty() ? set.exact[vertex] : glm::vec2(set.packed[vertex]) * (1 / 65535.F);
}

inline uint64_t mix_bits(uint64_t bits) {
  bits = (bits ^ bits >> 32U) * 0x9E3779B97F4A7C15U;
  return bits ^ bits >> 29U;
}

/// Equal for equal positions, 0 and -0 included.
inline uint64_t hash_position(const glm::vec3& position) {
  const auto bits = [](float value) { return uint64_t{std::bit_cast<uint32_t>(value + 0.F)}; };
  return mix_bits(mix_bits(bits(position.x) << 32U | bits(position.y)) + bits(position.z) * 0xD6E8FEB86659FD93U);
}

/// Calls `visit` with each attribute's list in both chunks.
template <class First, class Second, class Visit>
void for_each_attribute(First& a, Second& b, const Visit& visit) {
  visit(a.positions, b.positions);
  visit(a.normals, b.normals);
  visit(a.tangents, b.tangents);
  for (size_t set = 0; set < a.uvs.size(); ++set) {
    visit(a.uvs[set].packed, b.uvs[set].packed);
    visit(a.uvs[set].exact, b.uvs[set].exact);
  }
  visit(a.colors, b.colors);
}

}  // namespace tessera
