#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tessera {

/// Pixels in rows from the top, with no padding and straight alpha.
template <class Sample>
struct Raster {
  int width = 0;
  int height = 0;
  int channels = 0;  ///< 1: grey, 3: RGB, 4: RGBA.
  std::vector<Sample> samples;

  Raster() = default;
  Raster(int columns, int rows, int channel_count)
      : width(columns), height(rows), channels(channel_count), samples(size_t{1} * columns * rows * channel_count) {}

  bool empty() const { return samples.empty(); }
  Sample* at(int x, int y) { return samples.data() + (static_cast<size_t>(y) * width + x) * channels; }
  const Sample* at(int x, int y) const { return samples.data() + (static_cast<size_t>(y) * width + x) * channels; }
};

using Image = Raster<uint8_t>;
using Image16 = Raster<uint16_t>;
using FloatImage = Raster<float>;

}  // namespace tessera
