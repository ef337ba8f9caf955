#pragma once

#include "core/files.h"
#include "core/shard.h"
#include "scene/value.h"

namespace tessera {

/// What one shard of a `render` or `sweep` printed with --json.
struct ShardReport {
  fs::path path;
  std::string renderer;
  Shard shard;
  size_t total = 0;
  Value header;
  Value::List rows;
};

/// Checks every value that `Reports` relies on.
ShardReport read_shard_report(const fs::path& path);

}  // namespace tessera
