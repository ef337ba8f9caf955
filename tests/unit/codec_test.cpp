#include <gtest/gtest.h>

#include <random>

#include "core/error.h"
#include "image/convert.h"
#include "image/decode.h"
#include "image/encode.h"

namespace tessera {
namespace {

using namespace std::string_literals;

TEST(Png, KeepsNoiseOfAnySizeAndChannels) {
  std::mt19937 random(1);
  for (const int channels : {1, 3, 4}) {
    for (const int side : {300, 1, 5, 67}) {
      Image image(side, side + 2, channels);
      for (uint8_t& sample : image.samples) sample = random();
      EXPECT_EQ(decode_rgba(encode_png(image), "a.png").samples, with_channels(image, 4).samples);
    }
  }
}

TEST(Jpeg, LaysTransparencyOverWhite) {
  Image image(8, 8, 4);
  for (size_t i = 3; i < image.samples.size(); i += 4) image.samples[i] = 51;
  EXPECT_NEAR(*decode_rgba(encode_jpeg(image), "a.jpg").at(4, 4), 204, 1);
}

TEST(Grey16, KeepsEveryBitOfGreyAndTakesTheLumaOfColour) {
  EXPECT_EQ(decode_grey16("P5 2 1 65535\n\x12\x34\xff\xff", "a.pgm").samples, (std::vector<uint16_t>{0x1234, 0xffff}));
  Image image(2, 1, 3);
  image.samples = {100, 100, 100, 0, 255, 0};
  const Image16 grey = decode_grey16(encode_png(image), "a.png");
  EXPECT_EQ(grey.samples[0], 100 * 257);
  EXPECT_NEAR(grey.samples[1], 0.7152 * 65535, 1);
}

TEST(Radiance, IsReadWholeOrRefused) {
  // One run of eight for each of red, green, blue and the exponent, 2^2 / 256.
  const std::string file =
      "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08\x88\x80\x88\x40\x88\x20\x88\x82"s;
  const FloatImage image = decode_hdr(file, "a.hdr");
  EXPECT_EQ(std::vector(image.at(7, 0), image.at(8, 0)), (std::vector<float>{2, 1, 0.5}));
  for (size_t size = 0; size < file.size(); ++size) EXPECT_THROW(decode_hdr(file.substr(0, size), "a.hdr"), Error);
}

}  // namespace
}  // namespace tessera
