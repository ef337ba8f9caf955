#pragma once

#include <algorithm>

#include "image/image.h"
#include "image/tolerance.h"

namespace tessera {

/// One channel that is 1 at each pixel that the tolerance ignores and 0 elsewhere; empty if it names nothing to ignore.
Image ignored_pixels(const Tolerance& tolerance, int width, int height);

/// Makes the ignored pixels of `actual` equal to those of `expected`, which has the same size and channels.
template <class Sample>
void blot_out(const Image& ignored, const Raster<Sample>& expected, Raster<Sample>& actual) {
  for (size_t i = 0; i < ignored.samples.size(); ++i) {
    const size_t at = i * actual.channels;
    if (ignored.samples[i] != 0) std::copy_n(&expected.samples[at], actual.channels, &actual.samples[at]);
  }
}

}  // namespace tessera
