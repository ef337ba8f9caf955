#pragma once

#include <string>
#include <string_view>

#include "image/image.h"

namespace tessera {

/// A PNG file tagged as sRGB.
std::string encode_png(const Image& image);

/// A JPEG file. Transparent pixels are laid over white.
std::string encode_jpeg(const Image& image);

}  // namespace tessera
