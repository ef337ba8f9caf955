#pragma once

#include <filesystem>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "scene/color.h"
#include "scene/field_types.h"

namespace tessera {

struct Shadow {
  std::optional<int> size;
  double softness = 1;
  std::optional<double> bias;
  std::optional<glm::dvec2> polygon_offset;
};

enum class LightType { directional, spot, point };
constexpr std::string_view names_of(LightType /*tag*/) { return "directional spot point"; }

struct Light {
  LightType type = LightType::directional;
  std::string name;
  Color color;
  double intensity = 1;
  Toggle<Shadow> shadow;
  glm::dvec3 direction{0, -1, 0};
  glm::dvec3 position{0};
  std::optional<double> range;
  double angle = 30;
  std::optional<double> inner_angle;
};

struct Environment {
  std::filesystem::path file;
  bool backdrop = false;
  double rotation = 0;
  bool normalize = true;
};

struct Ssao {
  std::optional<double> radius;
  double strength = 1;
};

struct Ground {
  std::optional<Color> color;
  std::optional<bool> shadow_only;
  std::optional<double> height;
  std::optional<double> contact_shadow;
};

enum class ToneMapping { neutral, aces, reinhard, none };
constexpr std::string_view names_of(ToneMapping /*tag*/) { return "neutral aces reinhard none"; }

void describe(Fields& f, Shadow& shadow);
void describe(Fields& f, Light& light);
void describe(Fields& f, Environment& environment);
void describe(Fields& f, Ssao& ssao);
void describe(Fields& f, Ground& ground);

}  // namespace tessera
