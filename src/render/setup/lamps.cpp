#include "render/setup/lamps.h"

#include <glm/trigonometric.hpp>
#include <numbers>

#include "core/error.h"

namespace tessera {
namespace {

Lamp make_lamp(Light light, const glm::vec3& linear_color, std::string label) {
  light.direction = glm::normalize(light.direction);
  return {light, linear_color * static_cast<float>(light.intensity), std::move(label)};
}

/// A key light high on the camera's left, whose shadow falls into view, and a weak fill on its right.
std::vector<Lamp> default_lamps(double camera_azimuth) {
  const auto from = [&](double azimuth_degrees, double elevation_degrees) {
    const double azimuth = camera_azimuth + glm::radians(azimuth_degrees);
    const double elevation = glm::radians(elevation_degrees);
    return -glm::dvec3(std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
                       std::cos(azimuth) * std::cos(elevation));
  };
  Lamp fill = make_lamp({.intensity = 0.16, .direction = from(75, 12)}, glm::vec3(1), "fill");
  fill.soft = true;
  return {make_lamp({.intensity = 0.72, .shadow = Shadow(), .direction = from(-58, 55)}, glm::vec3(1), "key"), fill};
}

Lamp model_lamp(const ModelLight& stored, size_t index) {
  // glTF's lux and candela give a white matte surface 1/π of their value.
  Light light{.type = static_cast<LightType>(stored.type),
              .intensity = stored.intensity / std::numbers::pi,
              .direction = -stored.transform[2],
              .position = stored.transform[3],
              .range = stored.range,
              .angle = stored.outer_angle,
              .inner_angle = stored.inner_angle};
  if (light.direction == glm::dvec3(0)) light.direction = {0, 0, -1};
  // Point lights in files often sit inside the mesh of their own bulb.
  if (light.type != LightType::point && index < limits::shadow_lights) light.shadow.emplace();
  return make_lamp(light, stored.color, std::to_string(index));
}

}  // namespace

std::vector<Lamp> gather_lamps(const Frame& frame, const Lowered& lowered, const View& view) {
  std::vector<Lamp> lamps;
  if (frame.scene.lights) {
    for (const Light& light : *frame.scene.lights) {
      lamps.push_back(
          make_lamp(light, light.color.linear(), light.name.empty() ? std::to_string(lamps.size()) : light.name));
    }
    return lamps;
  }
  if (lowered.lights.size() > limits::lights) {
    fail_input("{}: the models hold {} lights, more than the limit of {}; give the scene its own \"lights\"",
               frame.file, lowered.lights.size(), limits::lights);
  }
  for (const ModelLight& stored : lowered.lights) lamps.push_back(model_lamp(stored, lamps.size()));
  return lamps.empty() ? default_lamps(view.azimuth) : lamps;
}

}  // namespace tessera
