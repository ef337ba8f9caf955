#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <random>

#include "asset/import.h"
#include "asset/mesh_builder.h"
#include "asset/packing.h"

// Ways to make models and to look into them, for the tests of src/asset.
namespace tessera::probes {

struct Corner {
  glm::dvec3 position{0};
  glm::vec3 normal{0};
  glm::vec2 uv{0};
  glm::u8vec4 color{0};
};

/// The corners of all the primitives, in order.
inline std::vector<Corner> corners_of(const Mesh& mesh, const glm::dmat4& transform = glm::dmat4(1)) {
  std::vector<Corner> corners;
  for (const Chunk& chunk : mesh.chunks) {
    for (const uint16_t index : chunk.indices) {
      Corner& corner = corners.emplace_back(Corner{transform_point(transform, chunk.positions.at(index))});
      if (!chunk.normals.empty()) corner.normal = unpack_direction(chunk.normals.at(index));
      if (!chunk.uvs[0].empty()) corner.uv = uv_at(chunk.uvs[0], index);
      if (!chunk.colors.empty()) corner.color = chunk.colors.at(index);
    }
  }
  return corners;
}

inline std::vector<Corner> corners_of(const Model& model, double seconds = 0) {
  std::vector<Corner> corners;
  const std::shared_ptr<const Pose> pose = model.pose(seconds);
  for (const Part& part : pose->parts) {
    for (const Corner& corner : corners_of(*part.mesh, part.transform)) corners.push_back(corner);
  }
  return corners;
}

inline std::vector<glm::dvec3> positions_of(const std::vector<Corner>& corners) {
  std::vector<glm::dvec3> positions(corners.size());
  std::ranges::transform(corners, positions.begin(), &Corner::position);
  return positions;
}

/// A triangle's normal times its area.
inline glm::dvec3 area_of(const Corner* triangle) {
  return glm::cross(triangle[1].position - triangle[0].position, triangle[2].position - triangle[0].position) / 2.0;
}

inline testing::AssertionResult is_near(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance = 1e-4) {
  if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it is " << actual.x << ", " << actual.y << ", " << actual.z;
}

/// The unit square in X and Y, facing +Z, with `cells` squares along each side.
inline MeshData grid(uint32_t cells) {
  MeshData mesh;
  for (uint32_t y = 0; y <= cells; ++y) {
    for (uint32_t x = 0; x <= cells; ++x) {
      mesh.positions.emplace_back(glm::vec2(x, y) / static_cast<float>(cells), 0);
      const uint32_t at = y * (cells + 1) + x;
      if (x < cells && y < cells)
        mesh.indices.insert(mesh.indices.end(), {at, at + 1, at + cells + 2, at, at + cells + 2, at + cells + 1});
    }
  }
  return mesh;
}

inline void shuffle_triangles(MeshData& mesh) {
  std::mt19937 random(1);
  for (size_t i = mesh.indices.size() / 3; i > 1; --i) {
    const size_t other = random() % i;
    for (size_t k = 0; k < 3; ++k) std::swap(mesh.indices[3 * (i - 1) + k], mesh.indices[3 * other + k]);
  }
}

template <class Number>
std::string bytes_of(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

inline std::shared_ptr<const Model> import(const std::string& name, std::string_view bytes,
                                           const ImportOptions& options = {}) {
  return import_model_bytes("/no such folder/" + name, bytes, options);
}

/// Whether the file is bad input, with a message that names it and has the words.
inline testing::AssertionResult is_refused(const std::string& name, std::string_view bytes, std::string_view words,
                                           const ImportOptions& options = {}) {
  try {
    import(name, bytes, options);
  } catch (const Error& error) {
    const std::string message = error.what();
    const bool right = error.status() == Status::bad_input && message.find(name) != std::string::npos &&
                       message.find(words) != std::string::npos;
    return testing::AssertionResult(right) << message;
  }
  return testing::AssertionFailure() << "it was read";
}

/// Changes a few bytes at random, many times over. Each result must be read or be bad input.
inline void survives_damage(const std::string& name, const std::string& bytes) {
  std::mt19937 random(7);
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::string damaged = bytes;
    for (int i = 0; i <= round % 3; ++i) damaged[random() % damaged.size()] = "019-.e \n\0\xff"[random() % 10];
    try {
      corners_of(*import(name, damaged), 0.5);
    } catch (const Error& error) {
      EXPECT_EQ(error.status(), Status::bad_input) << error.what();
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

}  // namespace tessera::probes
