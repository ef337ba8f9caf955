#include <algorithm>
#include <charconv>

#include "asset/assimp/convert.h"
#include "asset/material_maps.h"
#include "asset/packing.h"
#include "asset/vertex_color.h"
#include "core/text.h"

namespace tessera::assimp {
namespace {

/// The last three arguments are what assimp's AI_MATKEY macros expand to.
template <class Value>
Value property(const aiMaterial& material, Value value, const char* key, unsigned type, unsigned index) {
  std::array<float, 8> numbers{};
  auto count = static_cast<unsigned>(numbers.size());
  const bool found = library().material_floats(&material, key, type, index, numbers.data(), &count) == aiReturn_SUCCESS;
  if (found && std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
    std::memcpy(static_cast<void*>(&value), numbers.data(), std::min(sizeof value, count * sizeof(float)));
  }
  return value;
}

std::string file_name_of(std::string_view path) { return lowercase(path.substr(path.find_last_of("/\\") + 1)); }

int embedded_number(const aiScene& scene, const std::string& path) {
  if (const auto number = parse_integer(path.substr(1)); path[0] == '*' && number) {
    return *number >= 0 && *number < scene.mNumTextures ? static_cast<int>(*number) : -1;
  }
  for (const bool whole : {true, false}) {
    for (unsigned i = 0; i < scene.mNumTextures; ++i) {
      const char* name = scene.mTextures[i]->mFilename.C_Str();
      if (whole ? path == name : file_name_of(path) == file_name_of(name)) return static_cast<int>(i);
    }
  }
  return -1;
}

/// An embedded image as a file. Raw texels are in TGA's order, so a header makes them one.
std::string image_file(const aiTexture& texture) {
  const auto* data = reinterpret_cast<const char*>(texture.pcData);
  if (texture.mHeight == 0) return {data, texture.mWidth};
  constexpr uint16_t true_color = 2;
  constexpr uint16_t bgra_from_top = 0x2820;
  const std::array<uint16_t, 9> header{0,
                                       true_color,
                                       0,
                                       0,
                                       0,
                                       0,
                                       static_cast<uint16_t>(texture.mWidth),
                                       static_cast<uint16_t>(texture.mHeight),
                                       bgra_from_top};
  return std::string(reinterpret_cast<const char*>(header.data()), sizeof header)
      .append(data, sizeof(aiTexel) * texture.mWidth * texture.mHeight);
}

Sampling::Wrap wrap_of(int mode) {
  if (mode == aiTextureMapMode_Mirror) return Sampling::Wrap::mirror;
  return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? Sampling::Wrap::clamp
                                                                          : Sampling::Wrap::repeat;
}

glm::mat3 uv_transform_of(const aiUVTransform& transform) {
  const float sine = std::sin(transform.mRotation);
  const float cosine = std::cos(transform.mRotation);
  const glm::mat2 rotation(cosine, sine, -sine, cosine);
  const glm::vec2 pivot(0.5F);
  glm::mat3 matrix(rotation * glm::mat2(transform.mScaling.x, 0, 0, transform.mScaling.y));
  matrix[2] = {pivot - rotation * pivot + glm::vec2(transform.mTranslation.x, transform.mTranslation.y), 1};
  return flipped_uv_transform(matrix);
}

/// The first of the material's textures that is of one of the types.
MapData find_map(const aiScene& scene, const aiMaterial& material, std::initializer_list<aiTextureType> types) {
  for (const aiTextureType type : types) {
    aiString path;
    unsigned uv_set = 0;
    std::array<aiTextureMapMode, 3> modes{};
    library().material_texture(&material, type, 0, &path, nullptr, &uv_set, nullptr, nullptr, modes.data(), nullptr);
    // assimp puts in names that start with "$" for textures that the file does not have.
    if (trim(path.C_Str()).empty() || path.data[0] == '$') continue;
    return {.file = path.C_Str(),
            .embedded = embedded_number(scene, path.C_Str()),
            .sampling = {wrap_of(modes[0]), wrap_of(modes[1])},
            .uv_set = uv_set == 1 ? 1 : 0,
            .uv_transform = uv_transform_of(property(material, aiUVTransform(), AI_MATKEY_UVTRANSFORM(type, 0)))};
  }
  return {};
}

}  // namespace

MaterialData convert_material(const aiScene& scene, const aiMaterial& material, std::vector<std::string>& images) {
  MaterialData data;
  for (const std::initializer_list<aiTextureType>& types : std::initializer_list<std::initializer_list<aiTextureType>>{
           {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE},
           {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE},
           {aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS},
           {aiTextureType_AMBIENT_OCCLUSION},
           {aiTextureType_OPACITY},
           {aiTextureType_DIFFUSE_ROUGHNESS},
           {aiTextureType_METALNESS},
           {aiTextureType_HEIGHT}}) {
    const int embedded = data.maps.emplace_back(find_map(scene, material, types)).embedded;
    if (embedded >= 0 && images[embedded].empty()) images[embedded] = image_file(*scene.mTextures[embedded]);
  }

  aiString name;
  library().material_string(&material, AI_MATKEY_NAME, &name);
  const glm::vec3 diffuse =
      property(material, property(material, glm::vec3(-1), AI_MATKEY_COLOR_DIFFUSE), AI_MATKEY_BASE_COLOR);
  const bool made_up = name == aiString(AI_DEFAULT_MATERIAL_NAME) || name == aiString("%%%DEFAULT");
  const bool grey = diffuse.r == diffuse.g && diffuse.g == diffuse.b;
  // Exporters disagree on which end of the scale is clear, and nobody means an invisible material.
  const float opacity = property(material, 1.F, AI_MATKEY_OPACITY);
  const float phong = roughness_of_phong(property(material, 10.F, AI_MATKEY_SHININESS),
                                         property(material, glm::vec3(0.1F), AI_MATKEY_COLOR_SPECULAR));
  const float metallic = property(material, -1.F, AI_MATKEY_METALLIC_FACTOR);
  data.factors = {
      .is_default = ((made_up && grey) || diffuse.r < 0) && data.maps[MaterialData::base_color].file.empty(),
      .base_color = {diffuse.r < 0 ? glm::vec3(1) : linear_color(diffuse), opacity > 0 && opacity < 1 ? opacity : 1},
      .emissive = linear_color(property(material, glm::vec3(0), AI_MATKEY_COLOR_EMISSIVE)),
      .metallic = std::clamp(metallic, 0.F, 1.F),
      // assimp makes up a roughness for Phong materials too, which takes no account of their specular colour.
      .roughness = metallic < 0 ? phong : std::clamp(property(material, phong, AI_MATKEY_ROUGHNESS_FACTOR), 0.F, 1.F)};
  return data;
}

}  // namespace tessera::assimp
