#pragma once

#include "batch/input.h"
#include "batch/pipeline.h"
#include "core/shard.h"

namespace tessera {

// A batch and its frames as the JSON values that `Reports` takes.

Value batch_header(std::span<const Input> inputs, size_t total, const Shard& shard);

/// `with_legend` adds what reading the AOVs takes: the objects' ids and the camera's matrices.
Value frame_row(const Job& job, const Drawn& drawn, const std::string& file, bool kept, bool with_legend);

}  // namespace tessera
