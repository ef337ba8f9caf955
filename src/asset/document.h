#pragma once

#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/vector_uint3_sized.hpp>

#include "asset/mesh_source.h"
#include "asset/model.h"

namespace tessera {

/// Offsets from the rest shape. Each list is empty or has one for each vertex.
struct MorphTarget {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec3> tangents;
};

/// How strongly a joint of a skin pulls a vertex.
struct Influence {
  uint32_t vertex = 0;
  uint32_t joint = 0;
  float weight = 0;
};

struct Deformable {
  std::string name;  ///< What messages call it.
  MeshData rest;
  bool exact_uvs = false;
  std::vector<MorphTarget> targets;
  std::vector<Influence> influences;  ///< In the order of their vertices.
};

/// The least number of joints that a skin for the mesh must have.
size_t joints_needed(const Deformable& mesh);

/// About the memory that one pose of the mesh takes.
size_t posed_bytes(const Deformable& mesh);

/// Geometry of one material: a finished mesh, or one that is built for each pose.
struct Primitive {
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const Deformable> deformable;
  std::shared_ptr<const SurfaceMaterial> material;
  glm::dvec3 origin{0};  ///< What the finished mesh's positions are relative to.
};

/// Zero, or a point in the box if that lies so far from zero that floats would draw it coarsely.
glm::dvec3 local_origin(const Bounds& box);

Primitive build_primitive(const MeshSource& source, std::shared_ptr<const SurfaceMaterial> material);

struct Node {
  int parent = -1;  ///< A parent comes before its children.
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};
  std::optional<glm::dmat4> matrix;  ///< Replaces those three, unless they are animated.
  std::vector<float> morph_weights;
};

struct Skin {
  std::vector<int> joints;  ///< Nodes.
  std::vector<glm::dmat4> inverse_binds;
};

/// A primitive on a node. With a skin, the joints place it instead.
struct Placement {
  int node = 0;
  int primitive = 0;
  int skin = -1;
  glm::dmat4 offset{1};  ///< Within the node.
};

/// The keys of one property of one node.
struct Channel {
  enum class Property { translation, rotation, scale, morph_weights };
  enum class Interpolation { step, linear, cubic };
  int node = 0;
  Property property = Property::translation;
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times;  ///< At least one, rising, in seconds.
  /// The value at each key, a rotation as x, y, z, w. A cubic key has its in-tangent, value and out-tangent.
  std::vector<float> values;
};

/// What every reader makes of its file: one scene and one clip.
struct Document {
  glm::dmat4 upright{1};  ///< Turns the file's up axis to +Y.
  std::vector<Node> nodes;
  std::vector<Primitive> primitives;
  std::vector<Placement> placements;
  std::vector<Skin> skins;
  std::vector<Channel> channels;
  /// Each with its node. Its transform is that within the node.
  std::vector<std::pair<int, ModelCamera>> cameras;
  std::vector<std::pair<int, ModelLight>> lights;
};

/// Scales, then rotates, then translates.
glm::dmat4 compose(const glm::dvec3& translation, const glm::dquat& rotation, const glm::dvec3& scale);

/// The rotation that turns an axis to +Y.
glm::dmat4 upright_from(UpAxis up);

constexpr glm::u8vec3 default_color(0x8f, 0xa3, 0xbf);

/// The look of geometry for which the file gives no material.
std::shared_ptr<SurfaceMaterial> default_material(bool has_vertex_colors);

}  // namespace tessera
