#pragma once

#include "asset/material_maps.h"
#include "asset/texture_loader.h"

namespace tessera {

/// The materials of an OBJ file's MTL files.
class MaterialLibrary {
 public:
  MaterialLibrary(ImportJob& job, TextureLoader& textures) : job_(job), textures_(textures) {}

  /// `names` is the rest of an "mtllib" line: one file name, which may hold spaces, or several.
  void load(std::string_view names);

  /// Whether the material may turn out to need blending.
  bool may_blend(const std::string& name) const;

  /// Asks for the material's textures; it is complete once they are decoded. Returns null if there is no such material.
  std::shared_ptr<const SurfaceMaterial> use(const std::string& name);

 private:
  struct Map {
    std::string file;
    TextureUse use;
    float strength = 1;
  };

  struct Entry {
    std::filesystem::path folder;
    std::map<std::string, glm::vec3, std::less<>> values;  ///< By keyword, in lower case.
    std::map<std::string, Map, std::less<>> maps;
    std::shared_ptr<const SurfaceMaterial> made;
  };

  void read(const std::filesystem::path& path);
  std::shared_ptr<const SurfaceMaterial> make(const Entry& entry);

  ImportJob& job_;
  TextureLoader& textures_;
  std::set<std::string, std::less<>> named_;
  bool incomplete_ = false;
  std::map<std::string, Entry> entries_;
};

}  // namespace tessera
