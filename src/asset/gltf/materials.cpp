#include "asset/gltf/materials.h"

#include <fmt/core.h>

#include <algorithm>

#include "asset/document.h"
#include "asset/material_maps.h"

namespace tessera::gltf {
namespace {

Sampling::Wrap wrap_of(const Json& json) {
  switch (json.whole(10497)) {
    case 10497: return Sampling::Wrap::repeat;
    case 33071: return Sampling::Wrap::clamp;
    case 33648: return Sampling::Wrap::mirror;
    default: json.fail("that is not a wrap mode of glTF");
  }
}

Sampling sampling_of(const Json& sampler) {
  // The GL's filter codes are even where they take the nearest texel, and above this one where they use mipmaps.
  constexpr uint64_t linear = 9729;
  constexpr uint64_t trilinear = 9987;
  const uint64_t minify = sampler["minFilter"].whole(trilinear);
  return {.wrap_u = wrap_of(sampler["wrapS"]),
          .wrap_v = wrap_of(sampler["wrapT"]),
          .smooth_magnify = sampler["magFilter"].whole(linear) % 2 == 1,
          .smooth_minify = minify % 2 == 1,
          .mipmaps = minify > linear};
}

glm::mat3 uv_transform_of(const Json& transform) {
  const glm::dvec2 offset = transform["offset"].vector(glm::dvec2(0));
  const glm::dvec2 scale = transform["scale"].vector(glm::dvec2(1));
  const double angle = transform["rotation"].number(0);
  return glm::dmat3(glm::dvec3(std::cos(angle), -std::sin(angle), 0) * scale.x,
                    glm::dvec3(std::sin(angle), std::cos(angle), 0) * scale.y, glm::dvec3(offset, 1));
}

/// The UV set that holds TEXCOORD_`number`, which takes a free one if need be; or -1 if both are taken.
int claim_uv_set(Material& material, uint64_t number) {
  for (const bool must_match : {true, false}) {
    for (int set = 0; set < 2; ++set) {
      if (must_match ? material.uv_numbers[set] != number : material.uses_uvs[set]) continue;
      material.uv_numbers[set] = number;
      material.uses_uvs[set] = true;
      return set;
    }
  }
  return -1;
}

AlphaMode alpha_mode_of(const Json& json) {
  const std::string mode = json.text("OPAQUE");
  if (mode != "OPAQUE" && mode != "MASK" && mode != "BLEND") json.fail("it must be OPAQUE, MASK or BLEND");
  return mode == "OPAQUE" ? AlphaMode::opaque : mode == "MASK" ? AlphaMode::mask : AlphaMode::blend;
}

/// Glass is far closer to a see-through surface than to an opaque one.
void approximate_transmission(const Json& transmission, SurfaceMaterial& surface) {
  const auto share = static_cast<float>(std::clamp(transmission["transmissionFactor"].number(0), 0.0, 1.0));
  const bool varies = transmission["transmissionTexture"] || surface.alpha_mode == AlphaMode::mask;
  if (share == 0 || varies || (surface.metallic == 1 && !surface.metallic_roughness_map.image)) return;
  surface.base_color.a *= 1 - 0.7F * share;
  surface.alpha_mode = AlphaMode::blend;
}

}  // namespace

const Material& Materials::get(const Json& reference, bool has_vertex_colors) {
  const Json list = root_["materials"];
  const int64_t key = reference ? static_cast<int64_t>(reference.index_in(list)) : has_vertex_colors ? -2 : -1;
  const auto [entry, is_new] = materials_.try_emplace(key);
  if (is_new) entry->second = reference ? read(list.at(key)) : Material{default_material(has_vertex_colors)};
  return entry->second;
}

Material Materials::read(const Json& json) {
  Material material{std::make_shared<SurfaceMaterial>()};
  SurfaceMaterial& surface = *material.surface;
  surface.alpha_mode = alpha_mode_of(json["alphaMode"]);
  surface.alpha_cutoff = json["alphaCutoff"].number(0.5);
  surface.double_sided = json["doubleSided"].flag();
  surface.unlit = static_cast<bool>(json.extension("KHR_materials_unlit"));

  const Json pbr = json["pbrMetallicRoughness"];
  // Where a file has both, its own metallic-roughness values are better than a conversion.
  const Json older = json.extension("KHR_materials_pbrSpecularGlossiness");
  if (older && !pbr["baseColorTexture"] && (older["diffuseTexture"] || !pbr["baseColorFactor"])) {
    read_specular_glossiness(older, material);
  } else {
    surface.base_color = pbr["baseColorFactor"].vector(glm::dvec4(1));
    surface.metallic = pbr["metallicFactor"].number(1);
    surface.roughness = pbr["roughnessFactor"].number(1);
    surface.base_color_map = read_texture(pbr["baseColorTexture"], material);
    if (!surface.unlit) surface.metallic_roughness_map = read_texture(pbr["metallicRoughnessTexture"], material);
  }
  if (surface.unlit) return material;

  surface.normal_map = read_texture(json["normalTexture"], material);
  surface.normal_scale = json["normalTexture"]["scale"].number(1);
  surface.emissive_map = read_texture(json["emissiveTexture"], material);
  surface.emissive = json["emissiveFactor"].vector(glm::dvec3(0)) *
                     json.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1);
  // With its map missing, the factor alone would make the whole surface glow.
  if (json["emissiveTexture"] && !surface.emissive_map.image) surface.emissive = glm::vec3(0);
  surface.occlusion_map = read_texture(json["occlusionTexture"], material);
  surface.occlusion_strength = json["occlusionTexture"]["strength"].number(1);
  approximate_transmission(json.extension("KHR_materials_transmission"), surface);
  return material;
}

void Materials::read_specular_glossiness(const Json& json, Material& material) {
  material.surface->base_color = json["diffuseFactor"].vector(glm::dvec4(1));
  material.surface->base_color_map = read_texture(json["diffuseTexture"], material);
  textures_.after_decoding(
      [surface = material.surface, map = read_texture(json["specularGlossinessTexture"], material),
       factors = glm::vec4(json["specularFactor"].vector(glm::dvec3(1)), json["glossinessFactor"].number(1))](
          MapConverter& converter) { converter.convert_specular_glossiness(*surface, factors, map); });
}

TextureUse Materials::read_texture(const Json& info, Material& material) {
  if (!info) return {};
  const Json texture = info["index"].entry_of(root_["textures"]);
  const Json webp = texture.extension("EXT_texture_webp")["source"];
  if (!webp && !texture["source"]) {
    job_.leave_out("texture", std::to_string(info["index"].whole()),
                   "it has no PNG, JPEG or WebP image; export the model with one");
    return {};
  }
  const Json transform = info.extension("KHR_texture_transform");
  TextureUse use{.uv_set = claim_uv_set(material, transform["texCoord"].whole(info["texCoord"].whole(0)))};
  if (use.uv_set < 0) {
    job_.warn("a material uses more than two UV sets; its textures on the others are left out");
    return {};
  }
  use.image = read_image(webp ? webp : texture["source"]);
  if (const Json sampler = texture["sampler"]) use.sampling = sampling_of(sampler.entry_of(root_["samplers"]));
  use.uv_transform = uv_transform_of(transform);
  material.exact_uvs = material.exact_uvs || magnifies_uvs(use);
  return use;
}

std::shared_ptr<const Image> Materials::read_image(const Json& reference) {
  const size_t index = reference.index_in(root_["images"]);
  if (const auto known = images_.find(index); known != images_.end()) return known->second;
  const Json image = root_["images"].at(index);
  const Json uri = image["uri"];
  if (uri && !uri.text().starts_with("data:")) {
    return images_[index] = textures_.from_file(uri.text(), job_.locate_uri(uri.text()));
  }
  const std::string_view bytes = uri ? buffers_.data_uri(uri) : buffers_.view(image["bufferView"]);
  return images_[index] = textures_.from_bytes(fmt::format("images.{}", index), bytes);
}

}  // namespace tessera::gltf
