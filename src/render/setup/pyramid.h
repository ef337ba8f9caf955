#pragma once

#include <algorithm>
#include <memory>

#include "image/image.h"

namespace tessera {

/// An RGBA texture and its mipmaps, which are made here because llvmpipe's glGenerateMipmap is ten times slower.
struct Pyramid {
  uint64_t id = 0;
  std::shared_ptr<const Image> base;
  std::vector<Image> smaller;
  bool translucent = false;

  size_t memory_bytes() const { return base->samples.size() * 4 / 3; }
};

/// Between rows from the top, as images have them, and the GL's rows from the bottom.
template <class Sample>
void flip_rows(Raster<Sample>& image) {
  for (int y = 0; y < image.height / 2; ++y) {
    std::swap_ranges(image.at(0, y), image.at(0, y + 1), image.at(0, image.height - 1 - y));
  }
}

/// With `srgb`, colours are averaged as linear light.
Pyramid make_pyramid(std::shared_ptr<const Image> image, bool srgb);

}  // namespace tessera
