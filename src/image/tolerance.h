#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "core/rect.h"

namespace tessera {

/// How two images may differ. With nothing set, the default verdict decides.
struct Tolerance {
  bool exact = false;
  /// Explicit limits, which replace the default verdict. A pixel differs if a channel is further off than this, in
  /// steps from 0 to 255.
  std::optional<double> max_channel_difference;
  std::optional<int> max_differing_pixels;
  std::optional<double> max_differing_percent;
  std::vector<Rect> ignore;
  std::filesystem::path ignore_mask;  ///< An image of the same size, white where differences are ignored.
};

}  // namespace tessera
