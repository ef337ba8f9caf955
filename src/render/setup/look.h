#pragma once

#include "asset/model.h"
#include "render/setup/assets.h"
#include "scene/object.h"

namespace tessera {

/// A material's textures. The value is the texture unit.
enum MapKind { base_map, finish_map, normal_map, occlusion_map, emissive_map, map_count };

struct Map {
  std::shared_ptr<const Pyramid> image;
  Sampling sampling;
  int uv_set = 0;
  glm::mat3 uv_transform{1};
};

/// A material as it is drawn: the model file's, or the default, with the scene's fields laid over it.
struct Look {
  Shading shading = Shading::pbr;
  /// Colours are multiplied as sRGB values, so that they reach the picture as written. Otherwise `color` is linear.
  bool srgb_colors = false;
  bool linear_vertex_colors = false;  ///< They interpolate as linear light, as glTF requires.
  glm::vec4 color{1};
  glm::vec4 finish{0};  ///< Metalness, roughness, the normal map's scale and the occlusion map's strength.
  glm::vec3 emissive{0};
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0;
  bool double_sided = true;
  std::array<Map, map_count> maps;

  bool is_srgb(int kind) const { return (kind == base_map && !srgb_colors) || kind == emissive_map; }
  bool lit() const { return shading == Shading::pbr || shading == Shading::flat || shading == Shading::gouraud; }
};

/// `from_file` is null for every kind but a model.
Look resolve_look(const Object& object, const SurfaceMaterial* from_file, const Geometry& geometry, Assets& assets);

/// The look of lines that are drawn over a surface.
Look wire_look(const Object& object, const Look& surface);

Sampling sampling_of(const Texture& texture);

}  // namespace tessera
