#pragma once

#include <vector>

#include "core/files.h"

namespace tessera {

/// Joins what the shards of a `render` or `sweep` printed with --json into the reports of a single run. The sheet is
/// made of the pictures that they wrote. A shard that is missing, repeated, incomplete or of another run is bad input.
void merge_shards(const std::vector<fs::path>& files, const fs::path& sheet, const fs::path& csv, bool json);

}  // namespace tessera
