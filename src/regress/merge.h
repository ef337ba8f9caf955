#pragma once

#include <vector>

#include "core/error.h"
#include "core/files.h"

namespace tessera {

/// Joins the results folders of a suite's shards into the one that a single run would have written, and returns that
/// run's status. A shard that is missing, repeated or of another suite is bad input.
Status merge_results(const std::vector<fs::path>& folders, const fs::path& output);

}  // namespace tessera
