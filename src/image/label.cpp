#include "image/label.h"

#include <bit>
#include <cmath>
#include <string>

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

namespace tessera {

std::string_view embedded_font(std::string_view name);

namespace {

const stbtt_fontinfo* font() {
  static const stbtt_fontinfo info = [] {
    stbtt_fontinfo parsed{};
    stbtt_InitFont(&parsed, reinterpret_cast<const uint8_t*>(embedded_font("DejaVuSans.ttf").data()), 0);
    return parsed;
  }();
  return &info;
}

/// Broken sequences and control characters become the replacement character.
std::u32string code_points(std::string_view text) {
  std::u32string points;
  for (size_t i = 0; i < text.size();) {
    const auto lead = static_cast<uint8_t>(text[i++]);
    const int length = std::countl_one(lead);
    char32_t point = lead & (0x7fU >> length);
    int found = 1;
    for (; found < length && i < text.size() && (text[i] & 0xc0) == 0x80; ++found) {
      point = point << 6U | (text[i++] & 0x3fU);
    }
    const bool whole = length == 0 || (length >= 2 && length <= 4 && found == length);
    points += whole && point >= ' ' ? point : U'\ufffd';
  }
  return points;
}

/// How far the pen moves after character `i`, in the font's units.
int advance(const std::u32string& text, size_t i) {
  int width = 0;
  stbtt_GetCodepointHMetrics(font(), static_cast<int>(text[i]), &width, nullptr);
  return width + stbtt_GetCodepointKernAdvance(font(), static_cast<int>(text[i]), static_cast<int>(text[i + 1]));
}

float units_wide(const std::u32string& text) {
  float width = 0;
  for (size_t i = 0; i < text.size(); ++i) width += advance(text, i);
  return width;
}

/// Keeps both ends, because labels such as "dome.level=12" differ at the end.
std::u32string shortened(const std::u32string& text, float units) {
  constexpr size_t longest = 400;
  std::u32string shown = text;
  for (size_t kept = std::min(text.size(), longest); kept > 0 && units_wide(shown) > units;) {
    --kept;
    shown = text.substr(0, kept / 2) + U'\u2026' + text.substr(text.size() - (kept + 1) / 2);
  }
  return shown;
}

void draw_glyph(Image& image, const Rect& box, int point, float scale, float pen, int baseline, Rgb8 colour) {
  Rect glyph;
  const float column = std::floor(pen);
  uint8_t* coverage = stbtt_GetCodepointBitmapSubpixel(font(), scale, scale, pen - column, 0, point, &glyph.width,
                                                       &glyph.height, &glyph.x, &glyph.y);
  glyph.x += static_cast<int>(column);
  glyph.y += baseline;
  const Rect shown = intersection(glyph, box);
  for (int y = shown.y; y < shown.bottom(); ++y) {
    for (int x = shown.x; x < shown.right(); ++x) {
      const int ink = coverage[(y - glyph.y) * glyph.width + x - glyph.x];
      uint8_t* pixel = image.at(x, y);
      for (int c = 0; c < 3; ++c) pixel[c] = (pixel[c] * (255 - ink) + colour[c] * ink + 127) / 255;
    }
  }
  stbtt_FreeBitmap(coverage, nullptr);
}

}  // namespace

int label_width(std::string_view text, float size) {
  return static_cast<int>(std::ceil(units_wide(code_points(text)) * stbtt_ScaleForPixelHeight(font(), size)));
}

void draw_label(Image& image, const Rect& box, std::string_view text, const LabelStyle& style) {
  const std::u32string whole = code_points(text);
  if (whole.empty() || box.empty()) return;
  const float full_scale = stbtt_ScaleForPixelHeight(font(), style.size);
  const float scale = std::clamp((box.width - 0.5F) / units_wide(whole), 0.8F * full_scale, full_scale);
  const std::u32string shown = shortened(whole, box.width / scale);
  const float spare = box.width - units_wide(shown) * scale;
  float pen = box.x + spare * static_cast<int>(style.align) / 2;
  int ascent = 0;
  int descent = 0;
  stbtt_GetFontVMetrics(font(), &ascent, &descent, nullptr);
  const int baseline = box.y + static_cast<int>(std::lround((box.height + (ascent + descent) * full_scale) / 2));
  const Rect clip = intersection(box, {0, 0, image.width, image.height});
  for (size_t i = 0; i < shown.size(); ++i) {
    draw_glyph(image, clip, static_cast<int>(shown[i]), scale, pen, baseline, style.colour);
    pen += advance(shown, i) * scale;
  }
}

}  // namespace tessera
