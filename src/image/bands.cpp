#include "image/bands.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.h"
#include "image/convert.h"
#include "image/vectorise.h"

namespace tessera {
namespace {

TESSERA_VECTORISED void add_scaled(float* __restrict sums, const float* __restrict values, float weight, int count) {
  for (int i = 0; i < count; ++i) sums[i] += weight * values[i];
}

ColourPlanes colour_planes(const Image& image, int top, int bottom) {
  ColourPlanes planes;
  for (int c = 0; c < 3; ++c) {
    planes[c] = FloatImage(image.width, bottom - top, 1);
    const uint8_t* pixel = image.at(0, top);
    for (float& value : planes[c].samples) {
      const int alpha = image.channels == 4 ? pixel[3] : 255;
      value = (pixel[c] * alpha + 128 * (255 - alpha)) / (255.0F * 255.0F);
      pixel += image.channels;
    }
  }
  return planes;
}

}  // namespace

Kernel gaussian(double sigma, int radius) {
  Kernel kernel;
  for (int x = -radius; x <= radius; ++x) kernel.push_back(std::exp(-x * x / (2 * sigma * sigma)));
  const double total = std::accumulate(kernel.begin(), kernel.end(), 0.0);
  for (float& weight : kernel) weight /= total;
  return kernel;
}

FloatImage convolve(const FloatImage& plane, const Kernel& along_x, const Kernel& along_y) {
  const int width = plane.width;
  const int reach_x = along_x.size() / 2;
  const int reach_y = along_y.size() / 2;
  FloatImage result(width, plane.height, 1);
  std::vector<float> row(width + 2 * reach_x);
  for (int y = 0; y < plane.height; ++y) {
    std::ranges::fill(row, 0.0F);
    for (int k = -reach_y; k <= reach_y; ++k) {
      add_scaled(&row[reach_x], plane.at(0, std::clamp(y + k, 0, plane.height - 1)), along_y[k + reach_y], width);
    }
    std::fill_n(row.begin(), reach_x, row[reach_x]);
    std::fill_n(row.rbegin(), reach_x, row[reach_x + width - 1]);
    for (int k = 0; k <= 2 * reach_x; ++k) add_scaled(result.at(0, y), &row[k], along_x[k], width);
  }
  return result;
}

double sum_over_bands(const Image& expected, const Image& actual, int reach, int inset,
                      const std::function<double(Band&)>& error) {
  constexpr int band_rows = 128;
  const MatchedPair pair(expected, actual);
  std::vector<double> sums((expected.height - 2 * inset + band_rows - 1) / band_rows);
  parallel_for(sums.size(), [&](size_t index) {
    const int top = inset + index * band_rows;
    const int bottom = std::min(top + band_rows, expected.height - inset);
    const int first = std::max(top - reach, 0);
    const int end = std::min(bottom + reach, expected.height);
    if (std::equal(pair.first().at(0, first), pair.first().at(0, end), pair.second().at(0, first))) return;
    Band band{colour_planes(pair.first(), first, end), colour_planes(pair.second(), first, end), top - first,
              bottom - first};
    sums[index] = error(band);
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace tessera
