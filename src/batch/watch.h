#pragma once

#include <functional>

#include "core/error.h"
#include "render/setup/assets.h"

namespace tessera {

/// Runs `draw` with fresh assets, and again whenever one of the inputs, or a file that it read, changes. Errors are
/// printed and survived. Only a signal ends it.
[[noreturn]] void watch_files(std::span<const fs::path> inputs, const AssetOptions& options,
                              const std::function<Status(Assets&)>& draw);

}  // namespace tessera
