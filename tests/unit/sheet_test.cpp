#include "image/sheet.h"

#include <gtest/gtest.h>

#include "core/error.h"
#include "image/label.h"
#include "image/shrink.h"

namespace tessera {
namespace {

Image flat(int width, int height, uint8_t value) {
  Image image(width, height, 3);
  std::ranges::fill(image.samples, value);
  return image;
}

TEST(Shrink, AveragesByArea) {
  Image row(3, 1, 1);
  row.samples = {0, 90, 240};
  EXPECT_EQ(shrink(row, 2, 1).samples, (std::vector<uint8_t>{30, 190}));
}

TEST(Shrink, TransparentPixelsLendNoColour) {
  Image pair(2, 1, 4);
  pair.samples = {200, 100, 50, 254, 0, 255, 0, 0};
  EXPECT_EQ(shrink(pair, 1, 1).samples, (std::vector<uint8_t>{200, 100, 50, 127}));
}

TEST(Label, StaysInsideItsBoxWhateverTheText) {
  const Rect box{20, 10, 60, 20};
  for (const std::string& text : {std::string(500, 'W'), std::string("\xff\xc3 \xe2\x82\n"), std::string("größe")}) {
    Image image = flat(100, 40, 255);
    draw_label(image, box, text, {});
    Rect inked;
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) inked = *image.at(x, y) < 255 ? enclosing(inked, {x, y, 1, 1}) : inked;
    }
    EXPECT_GT(inked.width, 20);
    EXPECT_EQ(intersection(inked, box), inked);
  }
}

TEST(Label, ReadsUtf8) { EXPECT_EQ(label_width("ööö", 20), label_width("\xc3\xb6o\xc3\xb6", 20)); }

TEST(ContactSheet, ShowsSmallPicturesWholeAndInOrder) {
  ContactSheet sheet({.cells = 3, .columns = 2, .picture_width = 40, .picture_height = 30, .captions = false});
  for (int cell = 0; cell < 3; ++cell) sheet.place(cell, flat(40, 30, cell), "");
  const std::vector<uint8_t>& samples = sheet.image().samples;
  for (int cell = 0; cell < 3; ++cell) EXPECT_EQ(std::ranges::count(samples, cell), 40 * 30 * 3);
  EXPECT_LT(std::ranges::find(samples, 0), std::ranges::find(samples, 1));
  EXPECT_LT(std::ranges::find(samples, 1), std::ranges::find(samples, 2));
}

TEST(ContactSheet, IsBoundedHoweverManyCells) {
  ContactSheet sheet({.cells = 1'000'000, .picture_width = 1920, .picture_height = 1080});
  EXPECT_LE(std::max(sheet.image().width, sheet.image().height), 8192);
  sheet.place(999'999, flat(1920, 1080, 7), "last");
  EXPECT_GT(std::ranges::count(sheet.image().samples, 7), 0);
  EXPECT_THROW(ContactSheet({.cells = 9000, .columns = 9000, .picture_width = 8, .picture_height = 8}), Error);
}

}  // namespace
}  // namespace tessera
