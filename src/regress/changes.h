#pragma once

#include "regress/golden.h"

namespace tessera {

/// A line for each object that was added, was removed or has another primitive count: "dome: 7,938 → 8,192 triangles".
/// Renaming or reordering objects is no change, and nor is a count that another driver may give differently.
std::vector<std::string> count_changes(const GoldenRecord& before, const GoldenRecord& after);

/// Lines that name the objects in the regions where the pixels fail, and tell which of them moved.
std::vector<std::string> objects_involved(const GoldenRecord& before, const GoldenRecord& after,
                                          const Comparison& comparison);

}  // namespace tessera
