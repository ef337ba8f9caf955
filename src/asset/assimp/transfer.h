#pragma once

#include "asset/document.h"

// What the import worker hands back to the process that started it.
namespace tessera::assimp {

struct MapData {
  std::string file;   ///< Empty for no map.
  int embedded = -1;  ///< Its number among the scene's images, if it is one of them.
  Sampling sampling;
  int uv_set = 0;
  glm::mat3 uv_transform{1};
};

struct MaterialData {
  enum Slot { base_color, emissive, normal, occlusion, opacity, roughness, metallic, bump, slot_count };
  struct Factors {
    bool is_default = false;  ///< assimp made it up.
    glm::vec4 base_color{1};
    glm::vec3 emissive{0};
    float metallic = 0;
    float roughness = 1;
  };
  Factors factors;
  std::vector<MapData> maps;  ///< One for each slot.
};

struct MeshEntry {
  Deformable shape;
  int material = 0;
};

struct SceneData {
  int status = 0;
  std::string error;  ///< If it is not empty, the import failed and nothing else counts.
  std::vector<std::string> sources;
  std::vector<std::string> missing;
  std::vector<std::string> images;  ///< Embedded image files.
  std::vector<MaterialData> materials;
  std::vector<MeshEntry> meshes;
  Document document;  ///< With no primitives: its placements refer to `meshes`.
};

/// Both ends are the same program, so values travel as they lie in memory.
std::string serialize(SceneData& scene);

/// Returns nothing if the bytes end early.
std::optional<SceneData> deserialize(std::string_view bytes);

}  // namespace tessera::assimp
