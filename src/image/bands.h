#pragma once

#include <array>
#include <functional>
#include <vector>

#include "image/image.h"

// What the metrics share: filtering planes of floats, a band of rows at a time so that memory stays small.

namespace tessera {

using Kernel = std::vector<float>;  ///< An odd number of weights.
using ColourPlanes = std::array<FloatImage, 3>;

/// A Gaussian whose weights sum to 1.
Kernel gaussian(double sigma, int radius);

/// Filters one channel along its rows and then its columns, repeating the pixels at its edges.
FloatImage convolve(const FloatImage& plane, const Kernel& along_x, const Kernel& along_y);

/// Rows of both images, from 0 to 1 and laid over mid grey. Rows outside `top` to `bottom` are there to be filtered.
struct Band {
  ColourPlanes expected;
  ColourPlanes actual;
  int top = 0;
  int bottom = 0;
};

/// Adds up `error` over bands that cover all rows but `inset` at each end, and have `reach` more rows where the image
/// does. Bands that are equal in both images count as 0.
double sum_over_bands(const Image& expected, const Image& actual, int reach, int inset,
                      const std::function<double(Band&)>& error);

}  // namespace tessera
