#include "image/row_errors.h"

#include <algorithm>
#include <cstring>

#include "image/vectorise.h"

namespace tessera {
namespace {

template <int channels, class Sample>
TESSERA_INLINED void subtract(const Sample* a, const Sample* b, int width, Sample* __restrict errors) {
  for (int x = 0; x < width; ++x) {
    Sample worst = 0;
    for (int c = 0; c < channels; ++c) {
      const Sample first = a[x * channels + c];
      const Sample second = b[x * channels + c];
      worst = std::max<Sample>(worst, std::max(first, second) - std::min(first, second));
    }
    errors[x] = worst;
  }
}

template <class Sample>
TESSERA_INLINED bool subtract_row(const Raster<Sample>& a, const Raster<Sample>& b, int y, Sample* errors) {
  if (std::memcmp(a.at(0, y), b.at(0, y), sizeof(Sample) * a.width * a.channels) == 0) return false;
  a.channels == 4 ? subtract<4>(a.at(0, y), b.at(0, y), a.width, errors)
                  : subtract<3>(a.at(0, y), b.at(0, y), a.width, errors);
  return true;
}

TESSERA_VECTORISED bool subtract_bytes(const Image& a, const Image& b, int y, uint8_t* errors) {
  return subtract_row(a, b, y, errors);
}

}  // namespace

bool row_errors(const Image& a, const Image& b, int y, uint8_t* errors) { return subtract_bytes(a, b, y, errors); }

bool row_errors(const Image16& a, const Image16& b, int y, uint16_t* errors) { return subtract_row(a, b, y, errors); }

}  // namespace tessera
