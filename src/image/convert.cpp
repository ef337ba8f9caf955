#include "image/convert.h"

#include <algorithm>

#include "image/allocate.h"

namespace tessera {
namespace {

template <class To, class From, class Convert>
Raster<To> converted(const Raster<From>& from, Convert convert) {
  Raster<To> to = zeroed_raster<To>(from.width, from.height, from.channels);
  std::ranges::transform(from.samples, to.samples.begin(), convert);
  return to;
}

}  // namespace

Image with_channels(const Image& image, int channels) {
  Image wide = zeroed_raster<uint8_t>(image.width, image.height, channels);
  const int step = image.channels == 1 ? 0 : 1;
  const int from_channels = image.channels;
  const uint8_t* from = image.samples.data();
  for (uint8_t *to = wide.samples.data(), *end = to + wide.samples.size(); to < end; to += channels) {
    for (int c = 0; c < 3; ++c) to[c] = from[c * step];
    if (channels == 4) to[3] = from_channels == 4 ? from[3] : 255;
    from += from_channels;
  }
  return wide;
}

Image to_8_bits(const Image16& image) {
  return converted<uint8_t>(image, [](uint32_t value) { return (value + 128) / 257; });
}

Image16 to_16_bits(const Image& image) {
  return converted<uint16_t>(image, [](int value) { return value * 257; });
}

MatchedPair::MatchedPair(const Image& first, const Image& second) : first_(first), second_(second) {
  const int channels = std::max({first.channels, second.channels, 3});
  if (first.channels != channels) widened_[0] = with_channels(first, channels);
  if (second.channels != channels) widened_[1] = with_channels(second, channels);
}

}  // namespace tessera
