#pragma once

#include "asset/model.h"

namespace tessera {

// Conversions of other material models to metallic-roughness. Those that read images need them decoded.

/// Whether the texture is repeated so often that 16-bit coordinates would show.
bool magnifies_uvs(const TextureUse& use);

/// The material comes with its diffuse colour and map as the base ones. `factors` and `map` have the specular colour
/// in RGB and the glossiness in alpha.
void convert_specular_glossiness(SurfaceMaterial& material, const glm::vec4& factors, const TextureUse& map);

/// The roughness with highlights about as wide as those of a Phong material.
float roughness_of_phong(float exponent, const glm::vec3& specular);

/// The maps that formats other than glTF keep as images of their own.
struct LooseMaps {
  TextureUse opacity;
  TextureUse roughness;
  TextureUse metallic;
  TextureUse bump;  ///< Heights, or often a normal map under that name.
};

/// Moves the maps into the material's own, and chooses the alpha mode that its opacity calls for.
void absorb_loose_maps(SurfaceMaterial& material, const LooseMaps& maps);

}  // namespace tessera
