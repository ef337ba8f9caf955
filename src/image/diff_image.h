#pragma once

#include "image/compare.h"

namespace tessera {

/// The expected image in pale grey, with the differences that failed in red and those that were forgiven in amber.
/// Small failing regions get a frame, and ignored pixels are blue.
Image diff_image(const Image& expected, const Image& actual, const Comparison& comparison,
                 const Tolerance& tolerance = {});

}  // namespace tessera
