#include "asset/document.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "asset/vertex_color.h"

namespace tessera {

size_t joints_needed(const Deformable& mesh) {
  size_t count = 0;
  for (const Influence& influence : mesh.influences) count = std::max<size_t>(count, influence.joint + 1);
  return count;
}

size_t posed_bytes(const Deformable& mesh) { return 32 * mesh.rest.positions.size() + 2 * mesh.rest.indices.size(); }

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
  material->base_color = {linear_color(glm::vec3(0x8f, 0xa3, 0xbf) / 255.F), 1};
  material->roughness = 0.5F;
  return material;
}

}  // namespace tessera
