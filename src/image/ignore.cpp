#include "image/ignore.h"

#include <algorithm>

#include "core/error.h"
#include "core/files.h"
#include "core/limits.h"
#include "image/decode.h"

namespace tessera {

Image ignored_pixels(const Tolerance& tolerance, int width, int height) {
  if (tolerance.ignore.empty() && tolerance.ignore_mask.empty()) return {};
  Image ignored(width, height, 1);
  if (!tolerance.ignore_mask.empty()) {
    const std::string name = tolerance.ignore_mask.string();
    const Image mask = decode_rgba(read_file(name, limits::image_file_bytes), name);
    if (mask.width != width || mask.height != height) {
      fail_input("{}: the mask is {}x{}, but the images are {}x{}; make it their size", name, mask.width, mask.height,
                 width, height);
    }
    for (size_t i = 0; i < ignored.samples.size(); ++i) {
      const uint8_t* pixel = &mask.samples[4 * i];
      ignored.samples[i] = *std::min_element(pixel, pixel + 4) >= 128 ? 1 : 0;
    }
  }
  for (const Rect& region : tolerance.ignore) {
    const bool in_range = std::max({region.x, region.y, region.width, region.height}) <= 2 * limits::image_side;
    const Rect inside = in_range ? intersection(region, {0, 0, width, height}) : Rect{};
    if (inside.empty()) {
      fail_input(
          "the ignored region {},{},{},{} is not in the {}x{} image; give x, y, width and height from its top left",
          region.x, region.y, region.width, region.height, width, height);
    }
    for (int y = inside.y; y < inside.bottom(); ++y) std::fill_n(ignored.at(inside.x, y), inside.width, 1);
  }
  if (std::ranges::find(ignored.samples, 0) == ignored.samples.end()) {
    fail_input(
        "every pixel is ignored, so nothing would be compared; a mask is white only where differences are ignored");
  }
  return ignored;
}

}  // namespace tessera
