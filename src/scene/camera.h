#pragma once

#include <glm/vec3.hpp>

#include "scene/field_types.h"

namespace tessera {

enum class Projection { perspective, orthographic };
constexpr std::string_view names_of(Projection /*tag*/) { return "perspective orthographic"; }

struct Camera {
  std::optional<glm::dvec3> position;
  std::optional<glm::dvec3> target;
  std::optional<glm::dvec3> up;
  Projection projection = Projection::perspective;
  std::optional<double> fov;
  std::optional<double> height;
  std::optional<double> near;
  std::optional<double> far;
  double azimuth = 35;
  double elevation = 22;
  double zoom = 1;
  std::optional<double> orbit;
  std::optional<Selector> from_model;
};

void describe(Fields& f, Camera& camera);

}  // namespace tessera
