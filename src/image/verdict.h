#pragma once

#include "image/compare.h"
#include "image/evidence.h"

namespace tessera {

/// The default verdict: sets the severity and, if it fails, the verdict and the reason, and marks the cells at fault.
/// docs/regression.md states the rule.
void judge(const Image& expected, const Image& actual, Cells& cells, Comparison& comparison);

}  // namespace tessera
