#pragma once

#include "image/image.h"

namespace tessera {

/// Each new pixel is the mean of the area that it covers, so a thin line grows fainter but never breaks up.
/// Transparent pixels lend no colour. The new size is at most the old one.
Image shrink(const Image& image, int width, int height);

}  // namespace tessera
