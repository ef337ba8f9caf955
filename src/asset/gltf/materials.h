#pragma once

#include "asset/gltf/buffers.h"
#include "asset/texture_loader.h"

namespace tessera::gltf {

/// A material, and what it needs of a primitive.
struct Material {
  std::shared_ptr<SurfaceMaterial> surface;
  std::array<uint64_t, 2> uv_numbers{0, 1};  ///< The n of the TEXCOORD_n that goes in each UV set.
  std::array<bool, 2> uses_uvs{};
  bool exact_uvs = false;
};

/// Reads each material when it is first used, so that only the chosen scene's images are decoded.
class Materials {
 public:
  Materials(ImportJob& job, const Json& root, Buffers& buffers, TextureLoader& textures)
      : job_(job), root_(root), buffers_(buffers), textures_(textures) {}

  /// `reference` is a primitive's "material", which may be absent.
  const Material& get(const Json& reference, bool has_vertex_colors);

 private:
  Material read(const Json& json);
  void read_specular_glossiness(const Json& json, Material& material);
  TextureUse read_texture(const Json& info, Material& material);
  std::shared_ptr<const Image> read_image(const Json& reference);

  ImportJob& job_;
  Json root_;
  Buffers& buffers_;
  TextureLoader& textures_;
  std::map<int64_t, Material> materials_;
  std::map<size_t, std::shared_ptr<const Image>> images_;
};

}  // namespace tessera::gltf
