#include "regress/golden.h"

#include <gtest/gtest.h>

#include "core/error.h"
#include "image/decode.h"
#include "image/encode.h"
#include "regress/changes.h"
#include "regress/escape.h"
#include "regress/paths.h"

namespace tessera {
namespace {

using Lines = std::vector<std::string>;

ObjectRecord object(const std::string& name, uint64_t triangles, int x = 0, bool driver_dependent = false) {
  return {name, triangles, "triangle", driver_dependent, {x, 0, 10, 10}};
}

TEST(Golden, CarriesItsRecordAndItsPixels) {
  Image image(5, 3, 4);
  for (size_t i = 0; i < image.samples.size(); ++i) image.samples[i] = i * 37;
  const GoldenRecord record{"llvmpipe", {object("größe \"[", uint64_t{1} << 40U), object("b", 0, 7, true)}};
  const std::string png = encode_golden(image, record);
  EXPECT_EQ(read_golden_record(png, "a.png"), record);
  EXPECT_EQ(decode_rgba(png, "a.png").samples, image.samples);
  EXPECT_FALSE(read_golden_record(encode_png(image), "a.png"));
  for (size_t size = 0; size < png.size(); ++size)
    EXPECT_THROW(read_golden_record(png.substr(0, size), "a.png"), Error);
}

TEST(Golden, RefusesARecordThatItCannotTrust) {
  for (const std::string& text :
       {std::string("[]"), std::string(100'000, '['), std::string(R"({"version":1,"renderer":3})"),
        std::string(R"({"version":2,"renderer":"","objects":[]})"),
        std::string(R"({"version":1e99,"renderer":"","objects":[]})")}) {
    EXPECT_THROW(parse_golden_record(text, "a.png"), Error);
  }
}

TEST(CountChanges, NamesWhatChanged) {
  const GoldenRecord before{"r", {object("dome", 7938), object("pebble", 1, 20), object("floor", 2, 40)}};
  const GoldenRecord after{"r", {object("dome", 8192), object("floor", 2, 45), object("cube", 12, 60)}};
  EXPECT_EQ(count_changes(before, after),
            (Lines{"dome: 7,938 → 8,192 triangles", "pebble: removed, with its 1 triangle",
                   "cube: added, with 12 triangles"}));
}

TEST(CountChanges, RenamingAndReorderingAreNoChange) {
  const GoldenRecord before{"r", {object("objects.0", 2), object("objects.1", 8, 20), object("old", 5, 40)}};
  const GoldenRecord after{"r", {object("objects.0", 8, 20), object("objects.1", 2), object("new", 5, 41)}};
  EXPECT_EQ(count_changes(before, after), Lines{});
}

TEST(CountChanges, TwoObjectsThatSwapCountsHaveChanged) {
  EXPECT_EQ(
      count_changes({"r", {object("a", 2), object("b", 8, 20)}}, {"r", {object("a", 8), object("b", 2, 20)}}).size(),
      2U);
}

TEST(CountChanges, CountsThatDependOnTheDriverAreHeldOnlyOnTheSameOne) {
  const GoldenRecord before{"old", {object("terrain", 900, 0, true)}};
  EXPECT_EQ(count_changes(before, {"new", {object("terrain", 904, 1, true)}}), Lines{});
  EXPECT_EQ(count_changes(before, {"old", {object("terrain", 904, 1, true)}}), Lines{"terrain: 900 → 904 triangles"});
  EXPECT_EQ(count_changes(before, {"new", {}}).size(), 1U);
}

TEST(Escape, NamesStayText) {
  EXPECT_EQ(escape_xml("<a b=\"é\">&\x01\xff\xed\xa0\x80"), "&#60;a b=&#34;é&#34;&#62;&#38;?????");
  EXPECT_EQ(escape_annotation("a,b::c%\nd", true), "a%2Cb%3A%3Ac%25%0Ad");
  EXPECT_EQ(escape_markdown("a|[b]\nc"), "a&#124;&#91;b&#93;<br>c");
  EXPECT_EQ(shell_word("it's $HOME"), "'it'\\''s $HOME'");
}

TEST(FrameFileStem, IsOnePlainNameForEachText) {
  EXPECT_EQ(frame_file_stem("dome.level=8,0003"), "dome.level=8,0003");
  EXPECT_EQ(frame_file_stem("a.file=../x%.glb"), "a.file=..%2Fx%25.glb");
  const std::string long_text(300, 'a');
  EXPECT_LT(frame_file_stem(long_text).size(), 250U);
  EXPECT_NE(frame_file_stem(long_text + "1"), frame_file_stem(long_text + "2"));
}

}  // namespace
}  // namespace tessera
