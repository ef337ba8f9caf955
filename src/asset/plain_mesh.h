#pragma once

#include "asset/document.h"
#include "asset/import_job.h"

// What the readers of formats other than glTF share.
namespace tessera {

/// Positions as a file gives them, kept in double precision until their middle is known.
class PositionList {
 public:
  /// `precise` is false where the file holds floats.
  PositionList(const ImportJob& job, bool precise) : job_(job), precise_(precise) {}

  void reserve(size_t count) { precise_ ? doubles_.reserve(count) : floats_.reserve(count); }
  size_t size() const { return doubles_.size() + floats_.size(); }

  /// A coordinate that is NaN or infinite is bad input.
  void add(const glm::dvec3& position);

  /// The positions relative to `origin`, which is zero unless they lie far from it.
  std::vector<glm::vec3> take(glm::dvec3& origin);

 private:
  const ImportJob& job_;
  bool precise_;
  std::vector<glm::dvec3> doubles_;
  std::vector<glm::vec3> floats_;
};

/// sRGB colours whose full scale, 1, 255 or 65,535, shows only in their values.
class ColorList {
 public:
  explicit ColorList(double least_scale = 1) : scale_(least_scale) {}

  /// `alpha` runs from 0 to 1.
  void add(const glm::dvec3& color, double alpha = 1);
  size_t size() const { return colors_.size(); }

  /// Alpha that is zero throughout was never meant, and becomes opaque.
  std::vector<glm::u8vec4> take();

 private:
  double scale_;
  std::vector<glm::u8vec4> colors_;
};

/// Polygons, with what a file gives for them and not for their vertices.
struct Faces {
  std::vector<uint32_t> corners;    ///< In range.
  std::vector<uint32_t> sizes;      ///< The number of corners in each face.
  std::vector<glm::u8vec4> colors;  ///< Empty, or one for each face or corner. The vertices' own come first.
  std::vector<glm::vec2> uvs;       ///< Empty, or one for each corner.
};

/// Sets the mesh's triangles, copying the vertices at which faces differ in colour or UV.
void add_faces(const ImportJob& job, MeshData& mesh, Faces faces);

/// Triangles get the normals that they lack; points and lines lose theirs if most are of zero length.
/// Returns the original of each vertex that it adds.
std::vector<uint32_t> settle_normals(MeshData& mesh, bool welded = false);

/// How many of a mesh's vertices equal another. assimp gives each face vertices of its own.
enum class Repeats { few, many };

/// Builds a mesh whose normals are settled. With no material, it gets the default one.
Primitive plain_primitive(const ImportJob& job, const MeshData& mesh, std::shared_ptr<const SurfaceMaterial> material,
                          Repeats repeats = Repeats::few);

/// Primitives on a single node at `origin`. The options must not ask for a scene or a clip.
Document still_document(const ImportJob& job, std::vector<Primitive> primitives, const glm::dvec3& origin);

}  // namespace tessera
