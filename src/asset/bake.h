#pragma once

#include "asset/model.h"

namespace tessera {

/// Joins parts that have equal materials: small ones, so that they take fewer draws, and the pieces of a heavy model.
/// Blended parts stay apart, as they have to be sorted.
std::vector<Part> bake_parts(std::vector<Part> parts);

}  // namespace tessera
