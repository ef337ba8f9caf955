#pragma once

#include "image/image.h"

namespace tessera {

// Scores for two images of the same size. Transparent pixels are laid over mid grey first.

/// Peak signal to noise ratio of red, green and blue, in decibels. Infinite for equal images.
double psnr(const Image& expected, const Image& actual);

/// Mean structural similarity of red, green and blue, with an 11x11 Gaussian window (Wang et al., 2004). 1 is equal.
double ssim(const Image& expected, const Image& actual);

/// Mean LDR-FLIP error at 67 pixels per degree (Andersson et al., 2020). 0 is equal, and 1 is the most.
double flip(const Image& expected, const Image& actual);

}  // namespace tessera
