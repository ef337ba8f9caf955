#pragma once

#include "core/files.h"

namespace tessera {

/// Absolute, with the links resolved as far as the path exists.
fs::path resolved(const fs::path& path);

/// Whether the path is the folder or lies below it, once links are resolved.
bool is_within(const fs::path& path, const fs::path& folder);

}  // namespace tessera
