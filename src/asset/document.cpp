#include "asset/document.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "asset/mesh_shape.h"
#include "asset/vertex_color.h"

namespace tessera {

size_t joints_needed(const Deformable& mesh) {
  size_t count = 0;
  for (const Influence& influence : mesh.influences) count = std::max<size_t>(count, influence.joint + 1);
  return count;
}

size_t posed_bytes(const Deformable& mesh) { return 32 * mesh.rest.positions.size() + 2 * mesh.rest.indices.size(); }

glm::dvec3 local_origin(const Bounds& box) {
  constexpr double far_ratio = 256;
  const bool far = !box.empty() && glm::length(box.center()) > far_ratio * box.radius();
  return far ? box.center() : glm::dvec3(0);
}

Primitive build_primitive(const MeshSource& source, std::shared_ptr<const SurfaceMaterial> material) {
  const std::shared_ptr<Mesh> mesh = build_mesh(source);
  const glm::vec3 origin = local_origin(mesh->bounds);
  if (origin != glm::vec3(0)) {
    for (Chunk& chunk : mesh->chunks) {
      for (glm::vec3& position : chunk.positions) position -= origin;
    }
    measure(*mesh);
  }
  return {.mesh = mesh, .material = std::move(material), .origin = origin};
}

glm::dmat4 compose(const glm::dvec3& translation, const glm::dquat& rotation, const glm::dvec3& scale) {
  glm::dmat4 matrix = glm::scale(glm::mat4_cast(glm::normalize(rotation)), scale);
  matrix[3] = {translation, 1};
  return matrix;
}

glm::dmat4 upright_from(UpAxis up) {
  if (up == UpAxis::x) return {glm::dmat3(0, 1, 0, -1, 0, 0, 0, 0, 1)};
  if (up == UpAxis::z) return {glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0)};
  return glm::dmat4(1);
}

std::shared_ptr<SurfaceMaterial> default_material(bool has_vertex_colors) {
  auto material = std::make_shared<SurfaceMaterial>();
  if (has_vertex_colors) return material;
  material->base_color = {linear_color(glm::vec3(default_color) / 255.F), 1};
  material->roughness = 0.5F;
  return material;
}

}  // namespace tessera
