#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/rect.h"
#include "image/image.h"
#include "image/tolerance.h"

namespace tessera {

enum class Verdict {
  identical,
  equivalent,  ///< They differ, but only as the tolerance allows.
  other_size,
  patch,  ///< This and the next four are the default verdict's findings.
  tint,
  moved,
  shifted,
  sharpness,
  over_limit,  ///< Past `exact`, or past explicit limits.
};

/// Errors are in steps from 0 to 255, and leave out ignored pixels.
struct Comparison {
  Verdict verdict = Verdict::identical;
  std::string reason;         ///< A phrase for people: "tinted, with less green".
  Rect where;                 ///< Around all the regions.
  std::vector<Rect> regions;  ///< The separate places that fail, largest first.
  int64_t differing_pixels = 0;
  double mean_error = 0;  ///< Over all pixels, of each one's worst channel.
  double worst_error = 0;
  double severity = 0;  ///< How near the default verdict is to its limit: above 1 fails.

  bool passed() const { return verdict == Verdict::identical || verdict == Verdict::equivalent; }
};

/// The images may have different channels: missing alpha is opaque. An ignored region outside the image, a mask of
/// another size and ignoring every pixel are bad input.
Comparison compare_images(const Image& expected, const Image& actual, const Tolerance& tolerance = {});

/// The same for four 16-bit channels. `exact` and explicit limits see all their bits.
Comparison compare_images(const Image16& expected, const Image16& actual, const Tolerance& tolerance = {});

/// "identical", "other_size" and so on.
std::string verdict_name(Verdict verdict);

/// The reason and the place in one line.
std::string describe(const Comparison& comparison);

}  // namespace tessera
