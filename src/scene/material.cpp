#include "scene/material.h"

#include "scene/fields.h"

namespace tessera {

void describe_sampling(Fields& f, Texture& texture) {
  f("filter", texture.filter, "How texels are blended; `mipmap` is trilinear.");
  f("wrap", texture.wrap, "What lies outside 0 to 1.");
}

void describe(Fields& f, Texture& texture) {
  f.title("texture", "An image, with (0, 0) at its bottom left corner. A path alone stands for `file`.", "file");
  f("file", texture.file, "A PNG, JPEG, WebP, BMP or TGA file.", required);
  describe_sampling(f, texture);
  f("scale", texture.scale, "Multiplies the texture coordinates.", {.broadcast = true});
  f("offset", texture.offset, "Is added to them after that.");
}

void describe(Fields& f, Material& material) {
  f.title("material", "glTF's metallic-roughness material. On a model, each field that is given replaces the file's.");
  f("shading", material.shading,
    "Default `pbr`. `flat` lights each face evenly and `gouraud` lights each vertex. "
    "`normal` shows the world normal, and `depth` the colour times (1 - window depth).");
  f("color", material.color, "Multiplies vertex colours and textures. Default: white.");
  f("metallic", material.metallic, "Default 0.", zero_to_one);
  f("roughness", material.roughness, "Default 0.7.", zero_to_one);
  f("emissive", material.emissive, "Light that the surface gives off. Default: none.");
  f("emissive_strength", material.emissive_strength, "Multiplies `emissive`.", not_negative);
  f("alpha_mode", material.alpha_mode, "Default: `blend` where a colour or the texture has alpha, else `opaque`.");
  f("alpha_cutoff", material.alpha_cutoff, "With `mask`, the alpha below which nothing is drawn. Default 0.5.",
    zero_to_one);
  f("normal_scale", material.normal_scale, "The strength of the normal texture. Default 1.");
  f("texture", material.texture, "The base colour, in sRGB.");
  f("metallic_roughness_texture", material.metallic_roughness_texture, "Roughness in green, metalness in blue.");
  f("normal_texture", material.normal_texture, "Tangent-space normals, with green up.");
  f("occlusion_texture", material.occlusion_texture, "The share of ambient light, in red.");
  f("emissive_texture", material.emissive_texture, "Multiplies `emissive`, in sRGB.");
}

}  // namespace tessera
