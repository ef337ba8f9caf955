#pragma once

#include <set>
#include <vector>

#include "core/files.h"

namespace tessera {

/// What lies at the paths given to `test`. Paths are portable and sorted.
struct Suite {
  std::vector<fs::path> scenes;
  std::vector<fs::path> golden_folders;  ///< Those met while searching folders.
};

/// A path that does not exist is bad input, and so is finding no scene.
Suite discover(const std::vector<std::string>& paths, const fs::path& results_folder);

/// False only for valid JSON that has no "objects" key and no golden, so that a broken scene is reported.
bool may_be_scene(const fs::path& path);

/// What the scenes that were read lay claim to.
struct Claims {
  std::set<fs::path> scenes;   ///< Those whose goldens are all known.
  std::set<fs::path> goldens;  ///< As `golden_path` gives them.
  std::set<fs::path> inputs;   ///< Resolved: masks and textures may be kept among goldens.
};

/// The goldens whose scene or frame is gone. A PNG that tessera did not write is listed only where nothing else can
/// be using it.
std::vector<fs::path> stale_goldens(const Suite& suite, const Claims& claims);

/// Deletes the files, and the frame folders that this leaves empty.
void prune(const std::vector<fs::path>& goldens);

}  // namespace tessera
