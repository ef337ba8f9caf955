#pragma once

#include "batch/plan.h"

namespace tessera {

/// All of `render` and `sweep`: draws the inputs' pictures, and writes their files and reports. It goes on past a
/// broken input, and returns the highest status that it met.
Status run_batch(std::span<const Input> inputs, Assets& assets, const BatchOptions& options);

}  // namespace tessera
