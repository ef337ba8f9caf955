#pragma once

#include "asset/import_job.h"

namespace tessera {

// Conversions of other material models to metallic-roughness.

inline std::array<const TextureUse*, 5> texture_uses(const SurfaceMaterial& material) {
  return {&material.base_color_map, &material.metallic_roughness_map, &material.normal_map, &material.occlusion_map,
          &material.emissive_map};
}

/// A transform of UVs whose v runs up the image, as one of UVs whose v runs down.
inline glm::mat3 flipped_uv_transform(const glm::mat3& transform) {
  const glm::mat3 flip(1, 0, 0, 0, -1, 0, 0, 1, 1);
  return flip * transform * flip;
}

/// Whether the texture is repeated so often that 16-bit coordinates would show.
bool magnifies_uvs(const TextureUse& use);

/// The roughness with highlights about as wide as those of a Phong material.
float roughness_of_phong(float exponent, const glm::vec3& specular);

/// The maps that formats other than glTF keep as images of their own.
struct LooseMaps {
  TextureUse opacity;
  TextureUse roughness;
  TextureUse metallic;
  TextureUse bump;  ///< Heights, or often a normal map under that name.
};

/// Makes new images from decoded ones. Each is made once, however many materials need it, and counts against the limit.
class MapConverter {
 public:
  explicit MapConverter(ImportJob& job) : job_(job) {}

  /// Moves the maps into the material's own, and chooses the alpha mode that its opacity calls for.
  void absorb_loose_maps(SurfaceMaterial& material, const LooseMaps& maps);

  /// The material comes with its diffuse colour and map as the base ones. `factors` and `map` have the specular colour
  /// in RGB and the glossiness in alpha.
  void convert_specular_glossiness(SurfaceMaterial& material, const glm::vec4& factors, const TextureUse& map);

  /// The texture with a colour showing through where it is clear.
  TextureUse laid_over(const TextureUse& map, const glm::u8vec4& color);

 private:
  /// The counts of texels that are clear, partly clear and solid.
  using Census = std::array<size_t, 3>;

  template <class Paint>
  TextureUse combine(const std::string& recipe, const TextureUse& first, const TextureUse& second, const Paint& paint);
  TextureUse normals_of_heights(const TextureUse& map);
  const Census& alpha_census(const std::shared_ptr<const Image>& image);

  ImportJob& job_;
  std::map<std::tuple<std::string, std::shared_ptr<const Image>, std::shared_ptr<const Image>>, std::shared_ptr<Image>>
      made_;
  std::map<std::shared_ptr<const Image>, Census> censuses_;
};

}  // namespace tessera
