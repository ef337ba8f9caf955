#pragma once

#include <vector>

#include "core/files.h"

namespace tessera {

/// Makes goldens of the images in a results folder: of the tests that `names` pick out, or else of all that failed.
/// Returns the goldens. The folder is not trusted: all is checked before anything is written, and the only files
/// written are the goldens of scenes that exist here.
std::vector<fs::path> approve(const fs::path& folder, const std::vector<std::string>& names);

}  // namespace tessera
