#include "image/metrics.h"

#include <algorithm>
#include <cmath>

#include "image/bands.h"

namespace tessera {

double psnr(const Image& expected, const Image& actual) {
  const double squares = sum_over_bands(expected, actual, 0, 0, [](const Band& band) {
    double sum = 0;
    for (int c = 0; c < 3; ++c) {
      for (size_t i = 0; i < band.expected[c].samples.size(); ++i) {
        const double difference = band.expected[c].samples[i] - band.actual[c].samples[i];
        sum += difference * difference;
      }
    }
    return sum;
  });
  return squares == 0 ? INFINITY : 10 * std::log10(3.0 * expected.width * expected.height / squares);
}

double ssim(const Image& expected, const Image& actual) {
  constexpr int radius = 5;
  constexpr float mean_constant = 0.01F * 0.01F;
  constexpr float variance_constant = 0.03F * 0.03F;
  const Kernel window = gaussian(1.5, radius);
  // Only windows that lie wholly inside count, unless the image is too small to have any.
  const int inset = std::min(expected.width, expected.height) > 2 * radius ? radius : 0;
  const double shortfall = sum_over_bands(expected, actual, radius, inset, [&](Band& band) {
    double sum = 0;
    for (int c = 0; c < 3; ++c) {
      FloatImage& a = band.expected[c];
      FloatImage& b = band.actual[c];
      const FloatImage a_means = convolve(a, window, window);
      const FloatImage b_means = convolve(b, window, window);
      for (size_t i = 0; i < a.samples.size(); ++i) {
        const float product = a.samples[i] * b.samples[i];
        a.samples[i] = a.samples[i] * a.samples[i] + b.samples[i] * b.samples[i];
        b.samples[i] = product;
      }
      const FloatImage squares = convolve(a, window, window);
      const FloatImage products = convolve(b, window, window);
      for (int y = band.top; y < band.bottom; ++y) {
        for (int i = y * a.width + inset; i < (y + 1) * a.width - inset; ++i) {
          const float both = a_means.samples[i] * b_means.samples[i];
          const float each = a_means.samples[i] * a_means.samples[i] + b_means.samples[i] * b_means.samples[i];
          sum += 1 - (2 * both + mean_constant) * (2 * (products.samples[i] - both) + variance_constant) /
                         ((each + mean_constant) * (squares.samples[i] - each + variance_constant));
        }
      }
    }
    return sum;
  });
  return 1 - shortfall / (3.0 * (expected.width - 2 * inset) * (expected.height - 2 * inset));
}

}  // namespace tessera
