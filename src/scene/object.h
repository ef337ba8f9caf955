#pragma once

#include <glm/mat4x4.hpp>
#include <variant>

#include "scene/geometry.h"
#include "scene/material.h"
#include "scene/shader.h"
#include "scene/state.h"

namespace tessera {

enum class ObjectType { patch, wave, triangles, lines, points, model, plane, box, sphere, screen };
constexpr std::string_view names_of(ObjectType /*tag*/) {
  return "patch wave triangles lines points model plane box sphere screen";
}

enum class DrawMode { solid, wireframe, solid_and_wireframe, points };
constexpr std::string_view names_of(DrawMode /*tag*/) { return "solid wireframe solid+wireframe points"; }

struct Object {
  using Geometry = std::variant<Screen, Patch, Wave, Primitives, ModelFile, Plane, Box, Sphere>;

  ObjectType type = ObjectType::patch;
  std::string name;
  Geometry geometry;
  glm::dvec3 scale{1};
  glm::dvec3 rotation{0};
  glm::dvec3 position{0};
  DrawMode draw = DrawMode::solid;
  double line_width = 1;
  std::optional<double> point_size;
  std::optional<Color> wire_color;
  bool visible = true;
  std::optional<bool> cast_shadow;
  bool receive_shadow = true;
  Material material;
  State state;
  std::optional<Shader> shader;

  /// From the object's own space to the world's.
  glm::dmat4 transform() const;

  /// Whether it is placed in the picture, and not in the 3D world.
  bool is_overlay() const;

  /// Whether the user gives this stage.
  bool has(Stage stage) const { return shader && shader->has(stage); }
};

void describe(Fields& f, Object& object);

}  // namespace tessera
