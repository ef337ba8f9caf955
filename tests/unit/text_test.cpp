#include "core/text.h"

#include <gtest/gtest.h>

namespace tessera {

TEST(Text, NumbersPrintInTheirShortestForm) {
  EXPECT_EQ(format_number(16), "16");
  EXPECT_EQ(format_number(0.3), "0.3");
  EXPECT_EQ(format_number(-0.0), "0");
  EXPECT_EQ(with_commas(1'008'192), "1,008,192");
}

TEST(Text, OnlyWholeFiniteNumbersParse) {
  EXPECT_EQ(parse_number("1.5"), 1.5);
  for (const char* text : {"", "1.5x", "1,5", "nan", "inf", "1e999"}) EXPECT_FALSE(parse_number(text)) << text;
}

TEST(Text, SuggestsOnlyNearWords) {
  const std::vector<std::string> known{"level", "color", "position"};
  EXPECT_EQ(nearest_word("levle", known), "level");
  EXPECT_EQ(nearest_word("COLOUR", known), "color");
  EXPECT_FALSE(nearest_word("background", known));
}

}  // namespace tessera
