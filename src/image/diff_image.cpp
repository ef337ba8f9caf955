#include "image/diff_image.h"

#include <algorithm>
#include <array>

#include "core/parallel.h"
#include "image/allocate.h"
#include "image/convert.h"
#include "image/evidence.h"
#include "image/ignore.h"
#include "image/row_errors.h"
#include "image/vectorise.h"

namespace tessera {
namespace {

using Colour = std::array<uint8_t, 3>;
constexpr Colour failed{228, 0, 43};
constexpr Colour forgiven{255, 176, 0};
constexpr Colour frame{150, 0, 200};

template <int channels>
TESSERA_INLINED void fade(const uint8_t* __restrict from, int width, uint8_t* __restrict greys) {
  for (int x = 0; x < width; ++x, from += channels) {
    const auto luma = static_cast<uint16_t>((from[0] + 2 * from[1] + from[2]) >> 2);
    const auto dark = static_cast<uint16_t>((255 - luma) * (channels == 4 ? from[channels - 1] : 255));
    greys[x] = 250 - (dark >> 10U);
  }
}

/// A faint change must still show, so every marked pixel gets at least half of its colour.
TESSERA_VECTORISED void draw_row(const Image& expected, int y, const uint8_t* __restrict errors,
                                 const uint8_t* __restrict failing, uint8_t least_error, uint8_t* __restrict greys,
                                 uint8_t* __restrict out) {
  const int width = expected.width;
  expected.channels == 4 ? fade<4>(expected.at(0, y), width, greys) : fade<3>(expected.at(0, y), width, greys);
  for (int x = 0; x < width; ++x) {
    const uint8_t capped = errors[x] < 32 ? errors[x] : 32;
    const uint8_t ink = errors[x] >= least_error ? 127 + capped * 4 : 0;
    for (int c = 0; c < 3; ++c) {
      const uint8_t colour = failing[x] != 0 ? failed[c] : forgiven[c];
      out[3 * x + c] = static_cast<uint16_t>(greys[x] * static_cast<uint8_t>(255 - ink) + colour * ink + 255) >> 8U;
    }
  }
}

void draw_frame(Image& image, const Rect& region) {
  const int line = 1 + std::max(image.width, image.height) / 900;
  const int out = 6 * line;
  const Rect box{region.x - out, region.y - out, region.width + 2 * out, region.height + 2 * out};
  for (const Rect& side : {Rect{box.x, box.y, box.width, line}, Rect{box.x, box.bottom() - line, box.width, line},
                           Rect{box.x, box.y, line, box.height}, Rect{box.right() - line, box.y, line, box.height}}) {
    const Rect shown = intersection(side, {0, 0, image.width, image.height});
    for (int y = shown.y; y < shown.bottom(); ++y) {
      for (int x = shown.x; x < shown.right(); ++x) std::ranges::copy(frame, image.at(x, y));
    }
  }
}

void cover_ignored(Image& diff, const Image& ignored) {
  for (size_t i = 0; i < ignored.samples.size(); ++i) {
    if (ignored.samples[i] != 0) std::ranges::copy(Colour{190, 214, 245}, &diff.samples[3 * i]);
  }
}

Image on_canvas(const Image& image, int width, int height) {
  const Image rgba = with_channels(image, 4);
  Image canvas(width, height, 4);
  for (int y = 0; y < image.height; ++y) std::copy_n(rgba.at(0, y), 4 * image.width, canvas.at(0, y));
  return canvas;
}

}  // namespace

Image diff_image(const Image& expected, const Image& actual, const Comparison& comparison, const Tolerance& tolerance) {
  const int width = std::max(expected.width, actual.width);
  const int height = std::max(expected.height, actual.height);
  if (expected.width != actual.width || expected.height != actual.height) {
    return diff_image(on_canvas(expected, width, height), on_canvas(actual, width, height),
                      {.regions = {{0, 0, width, height}}});
  }
  const MatchedPair pair(expected, actual);
  const double limit =
      comparison.verdict == Verdict::over_limit ? tolerance.max_channel_difference.value_or(0) : rounding_steps;
  const auto least_error = static_cast<uint8_t>(std::min(limit + 1, 255.0));
  Image diff = zeroed_raster<uint8_t>(width, height, 3);
  const int band = std::max(1, (1 << 20) / width);
  parallel_for((height + band - 1) / band, [&](size_t index) {
    std::vector<uint8_t> errors(width);
    std::vector<uint8_t> failing(width);
    std::vector<uint8_t> greys(width);
    for (int y = index * band; y < std::min<int>(height, (index + 1) * band); ++y) {
      if (!row_errors(pair.first(), pair.second(), y, errors.data())) std::ranges::fill(errors, 0);
      std::ranges::fill(failing, 0);
      for (const Rect& region : comparison.regions) {
        if (y >= region.y && y < region.bottom()) std::fill_n(&failing[region.x], region.width, 1);
      }
      draw_row(pair.first(), y, errors.data(), failing.data(), least_error, greys.data(), diff.at(0, y));
    }
  });
  cover_ignored(diff, ignored_pixels(tolerance, width, height));
  for (const Rect& region : comparison.regions) {
    if (int64_t{region.width} * region.height * 25 < int64_t{width} * height) draw_frame(diff, region);
  }
  return diff;
}

}  // namespace tessera
