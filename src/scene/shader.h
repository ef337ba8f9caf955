#pragma once

#include <array>
#include <filesystem>

#include "scene/field_types.h"
#include "scene/material.h"
#include "scene/value.h"

namespace tessera {

enum class Stage { vertex, control, evaluation, geometry, fragment };
constexpr std::string_view names_of(Stage /*tag*/) { return "vertex control evaluation geometry fragment"; }
constexpr std::array all_stages{Stage::vertex, Stage::control, Stage::evaluation, Stage::geometry, Stage::fragment};

/// The values that tessera supplies to a user's shader, and the vertex data that an attribute can take.
enum class Source {
  model,
  view,
  projection,
  model_view,
  model_view_projection,
  normal_matrix,
  camera_position,
  material_color,
  time,
  frame,
  resolution,
  light_direction,
  shadow_map,
  shadow_matrix,
  position,
  normal,
  uv,
  color
};
constexpr std::string_view names_of(Source /*tag*/) {
  return "$model $view $projection $model_view $model_view_projection $normal_matrix $camera_position $color $time "
         "$frame $resolution $light_direction $shadow_map $shadow_matrix position normal uv color";
}

/// What a uniform or an attribute is bound to: one of `source`, `texture` and `numbers`.
struct Binding {
  std::optional<Source> source;
  Texture texture;
  std::vector<double> numbers;  ///< Nested lists are flattened.
  size_t items = 1;             ///< In the outermost list.
  bool nested = false;          ///< That list holds lists or colours.
  bool colors = false;          ///< The numbers come from colours, four from each.
  bool in_between = false;      ///< They lie between keyframes, so a type of whole numbers rounds them.
};

struct Shader {
  std::array<std::filesystem::path, all_stages.size()> files;
  Named<Binding> attributes;
  Named<Binding> uniforms;
  Named<Value> defines;
  std::vector<std::string> outputs;

  const std::filesystem::path& file(Stage stage) const { return files[static_cast<size_t>(stage)]; }
  bool has(Stage stage) const { return !file(stage).empty(); }
};

void describe(Fields& f, Binding& binding);
void describe(Fields& f, Shader& shader);

}  // namespace tessera
