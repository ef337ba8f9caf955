#pragma once

#include "asset/model.h"

namespace tessera {

/// Joins small parts that have equal materials, so that they take fewer draws. Blended parts stay apart, as they have
/// to be sorted.
std::vector<Part> bake_small_parts(std::vector<Part> parts);

}  // namespace tessera
