#include "image/shrink.h"

#include <algorithm>
#include <cmath>

#include "image/vectorise.h"

namespace tessera {
namespace {

/// Calls `add(i, weight)` for each of `from` old pixels that lies under new pixel `index` of `to`.
template <class Add>
void for_each_covered(int index, int to, int from, Add add) {
  const int start = index * from;
  const int end = start + from;
  for (int i = start / to; i * to < end; ++i) {
    add(i, static_cast<float>(std::min(end, (i + 1) * to) - std::max(start, i * to)) / from);
  }
}

TESSERA_VECTORISED void add_row(float* __restrict sums, const uint8_t* __restrict row, int width, int channels,
                                float weight) {
  if (channels != 4) {
    for (int i = 0; i < width * channels; ++i) sums[i] += row[i] * weight;
    return;
  }
  for (int i = 0; i < width * 4; i += 4) {
    const float alpha = row[i + 3] * weight;
    for (int c = 0; c < 3; ++c) sums[i + c] += row[i + c] * alpha;
    sums[i + 3] += alpha;
  }
}

}  // namespace

Image shrink(const Image& image, int width, int height) {
  if (width == image.width && height == image.height) return image;
  const int channels = image.channels;
  Image small(width, height, channels);
  std::vector<float> sums(image.width * channels);
  for (int y = 0; y < height; ++y) {
    std::ranges::fill(sums, 0.0F);
    for_each_covered(y, height, image.height, [&](int row, float weight) {
      add_row(sums.data(), image.at(0, row), image.width, channels, weight);
    });
    for (int x = 0; x < width; ++x) {
      float mean[4] = {};
      for_each_covered(x, width, image.width, [&](int column, float weight) {
        for (int c = 0; c < channels; ++c) mean[c] += sums[column * channels + c] * weight;
      });
      for (int c = 0; c < 3 && mean[3] > 0; ++c) mean[c] /= mean[3];
      for (int c = 0; c < channels; ++c) small.at(x, y)[c] = static_cast<uint8_t>(std::lrint(mean[c]));
    }
  }
  return small;
}

}  // namespace tessera
