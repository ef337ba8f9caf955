#pragma once

#include <array>
#include <string_view>

#include "core/rect.h"
#include "image/image.h"

namespace tessera {

using Rgb8 = std::array<uint8_t, 3>;

struct LabelStyle {
  enum class Align { left, center, right };
  float size = 16;  ///< The height of a line, in pixels.
  Rgb8 colour{};
  Align align = Align::center;
};

int label_width(std::string_view text, float size);

/// Draws a line of UTF-8 on an RGB image, in the embedded font. It touches nothing outside `box`: text that is too
/// long is set a little smaller, and then loses its middle.
void draw_label(Image& image, const Rect& box, std::string_view text, const LabelStyle& style);

}  // namespace tessera
