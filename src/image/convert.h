#pragma once

#include "image/image.h"

namespace tessera {

/// Grey as RGB, or either with opaque alpha.
Image with_channels(const Image& image, int channels);

Image to_8_bits(const Image16& image);
Image16 to_16_bits(const Image& image);

/// Two images seen with the same three or four channels. They are copied only if they need widening.
class MatchedPair {
 public:
  MatchedPair(const Image& first, const Image& second);
  const Image& first() const { return widened_[0].empty() ? first_ : widened_[0]; }
  const Image& second() const { return widened_[1].empty() ? second_ : widened_[1]; }

 private:
  const Image& first_;
  const Image& second_;
  Image widened_[2];
};

}  // namespace tessera
