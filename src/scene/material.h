#pragma once

#include <filesystem>
#include <glm/vec2.hpp>

#include "scene/color.h"
#include "scene/field_types.h"

namespace tessera {

enum class Filter { mipmap, linear, nearest };
constexpr std::string_view names_of(Filter /*tag*/) { return "mipmap linear nearest"; }

enum class Wrap { repeat, clamp, mirror };
constexpr std::string_view names_of(Wrap /*tag*/) { return "repeat clamp mirror"; }

struct Texture {
  std::filesystem::path file;
  Filter filter = Filter::mipmap;
  Wrap wrap = Wrap::repeat;
  glm::dvec2 scale{1};
  glm::dvec2 offset{0};
};

enum class Shading { pbr, unlit, normal, depth, flat, gouraud };
constexpr std::string_view names_of(Shading /*tag*/) { return "pbr unlit normal depth flat gouraud"; }

enum class Transparency { opaque, mask, blend };
constexpr std::string_view names_of(Transparency /*tag*/) { return "opaque mask blend"; }

/// Every field is optional, because one that is given replaces a model file's.
struct Material {
  std::optional<Shading> shading;
  std::optional<Color> color;
  std::optional<double> metallic;
  std::optional<double> roughness;
  std::optional<Color> emissive;
  std::optional<double> emissive_strength;
  std::optional<Transparency> alpha_mode;
  std::optional<double> alpha_cutoff;
  std::optional<double> normal_scale;
  std::optional<Texture> texture;
  std::optional<Texture> metallic_roughness_texture;
  std::optional<Texture> normal_texture;
  std::optional<Texture> occlusion_texture;
  std::optional<Texture> emissive_texture;

  bool has_textures() const {
    return texture || metallic_roughness_texture || normal_texture || occlusion_texture || emissive_texture;
  }
};

void describe(Fields& f, Texture& texture);
void describe_sampling(Fields& f, Texture& texture);
void describe(Fields& f, Material& material);

}  // namespace tessera
