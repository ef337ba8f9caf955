#pragma once

#include <filesystem>
#include <string>

#include "scene/value.h"

namespace tessera {

/// A scene as parsed, before its fields are read.
struct SceneDocument {
  std::string file;              ///< For messages.
  std::string name;              ///< For output files.
  std::filesystem::path folder;  ///< Where its relative paths start.
  Value root;
};

/// From a JSON file, or from standard input for "-".
SceneDocument read_scene_document(const std::filesystem::path& path);

/// The scene that shows a model file on its own, as an object called "model".
SceneDocument model_document(const std::filesystem::path& path);

/// The scene that a fragment shader fills, as an object called "effect".
SceneDocument effect_document(const std::filesystem::path& path);

}  // namespace tessera
