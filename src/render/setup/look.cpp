#include "render/setup/look.h"

namespace tessera {
namespace {

/// A scene's own coordinates start at an image's bottom left corner, and a model's at its top left.
glm::mat3 uv_transform(const Texture& texture, bool on_model) {
  const glm::vec2 scale(texture.scale);
  const glm::vec2 offset(texture.offset);
  if (on_model) return {scale.x, 0, 0, 0, scale.y, 0, offset.x, 1 - scale.y - offset.y, 1};
  return {scale.x, 0, 0, 0, -scale.y, 0, offset.x, 1 - offset.y, 1};
}

void load_maps(Look& look, const Material& given, const SurfaceMaterial& file, bool on_model, Assets& assets) {
  const std::array replacements{&given.texture, &given.metallic_roughness_texture, &given.normal_texture,
                                &given.occlusion_texture, &given.emissive_texture};
  const std::array originals{&file.base_color_map, &file.metallic_roughness_map, &file.normal_map, &file.occlusion_map,
                             &file.emissive_map};
  for (int kind = 0; kind < map_count; ++kind) {
    const bool shows = look.lit() || kind == base_map || (kind == normal_map && look.shading == Shading::normal);
    const bool srgb = look.is_srgb(kind);
    const TextureUse& original = *originals[kind];
    if (const auto& texture = *replacements[kind]; shows && texture) {
      look.maps[kind] = {assets.texture(texture->file, srgb), sampling_of(*texture), 0,
                         uv_transform(*texture, on_model)};
    } else if (shows && original.image) {
      look.maps[kind] = {assets.texture(original.image, srgb), original.sampling, original.uv_set,
                         original.uv_transform};
    }
  }
}

AlphaMode alpha_mode(const Look& look, const Object& object, const SurfaceMaterial* from_file,
                     const Geometry& geometry) {
  const Material& given = object.material;
  if (given.alpha_mode) return static_cast<AlphaMode>(*given.alpha_mode);
  if (given.alpha_cutoff) return AlphaMode::mask;
  if (from_file != nullptr && from_file->alpha_mode != AlphaMode::opaque) return from_file->alpha_mode;
  const bool has_alpha = (given.color && given.color->rgba.a < 1) || geometry.translucent ||
                         (given.texture && look.maps[base_map].image->translucent);
  return has_alpha ? AlphaMode::blend : AlphaMode::opaque;
}

}  // namespace

Sampling sampling_of(const Texture& texture) {
  const auto wrap = static_cast<Sampling::Wrap>(texture.wrap);
  const bool smooth = texture.filter != Filter::nearest;
  return {wrap, wrap, smooth, smooth, texture.filter == Filter::mipmap};
}

Look resolve_look(const Object& object, const SurfaceMaterial* from_file, const Geometry& geometry, Assets& assets) {
  static const SurfaceMaterial plain;
  const SurfaceMaterial& file = from_file != nullptr ? *from_file : plain;
  const Material& given = object.material;
  Look look{.shading = given.shading.value_or(file.unlit ? Shading::unlit : Shading::pbr)};
  if (object.is_overlay() && look.lit()) look.shading = Shading::unlit;
  look.srgb_colors = from_file == nullptr && !look.lit();
  look.linear_vertex_colors = from_file != nullptr;
  look.color = !given.color ? file.base_color : look.srgb_colors ? given.color->rgba : given.color->linear();
  // A texture is multiplied by its factors, so these are 1 where only the texture is given.
  const bool finish_mapped = given.metallic_roughness_texture.has_value();
  look.finish = {given.metallic.value_or(finish_mapped ? 1 : file.metallic),
                 given.roughness.value_or(finish_mapped ? 1 : file.roughness),
                 given.normal_scale.value_or(file.normal_scale), file.occlusion_strength};
  look.emissive = given.emissive           ? glm::vec3(given.emissive->linear())
                  : given.emissive_texture ? glm::vec3(1)
                                           : file.emissive;
  look.emissive *= static_cast<float>(given.emissive_strength.value_or(1));
  look.alpha_cutoff = static_cast<float>(given.alpha_cutoff.value_or(file.alpha_cutoff));
  look.double_sided = file.double_sided;
  load_maps(look, given, file, from_file != nullptr, assets);
  look.alpha_mode = alpha_mode(look, object, from_file, geometry);
  return look;
}

Look wire_look(const Object& object, const Look& surface) {
  const glm::vec4 under = surface.srgb_colors ? surface.color : Color::from_linear(surface.color).rgba;
  const bool dark = glm::dot(glm::vec3(under), glm::vec3(0.3F, 0.6F, 0.1F)) < 0.25F;
  const glm::vec4 color = object.wire_color ? object.wire_color->rgba : glm::vec4(glm::vec3(dark ? 0.9F : 0.12F), 1);
  return {.shading = Shading::unlit,
          .srgb_colors = true,
          .color = color,
          .alpha_mode = color.a < 1 ? AlphaMode::blend : AlphaMode::opaque,
          .double_sided = surface.double_sided};
}

}  // namespace tessera
