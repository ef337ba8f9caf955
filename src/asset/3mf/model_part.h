#pragma once

#include "asset/3mf/package.h"

namespace tessera::threemf {

constexpr uint32_t no_id = 0xFFFFFFFF;

/// What triangles may refer to: colours, points on a texture, or layers of those. One of the lists is filled.
struct PropertyGroup {
  std::vector<glm::u8vec4> colors;
  std::vector<glm::vec2> uvs;
  uint32_t texture = no_id;
  std::vector<double> layer_groups;
  std::vector<std::vector<double>> layer_indices;
};

struct Texture {
  std::string part;
  Sampling sampling;
};

struct Triangle {
  glm::uvec3 vertices;
  uint32_t group;
  glm::uvec3 properties;
};

/// An object in its place, within another or in the build.
struct Reference {
  std::string part;
  uint32_t object = 0;
  glm::dmat4 transform{1};
};

struct Object {
  std::vector<glm::vec3> positions;
  glm::dvec3 origin{0};
  std::vector<Triangle> triangles;
  std::vector<Reference> components;
};

/// One XML model of a package. Resources are listed by id.
struct ModelPart {
  std::map<uint32_t, PropertyGroup> groups;
  std::map<uint32_t, Texture> textures;
  std::map<uint32_t, Object> objects;
  std::vector<Reference> build;
};

ModelPart read_model_part(ImportJob& job, Package& package, const std::string& name);

}  // namespace tessera::threemf
