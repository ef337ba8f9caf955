#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "render/passes/underlay.h"
#include "render/renderer.h"
#include "scene/json.h"

namespace tessera {
namespace {

Setup set_up_text(const std::string& text, Assets& assets, bool shortcuts = true) {
  const SceneDocument document{"scene", "scene", {}, parse_json(text, "scene")};
  return set_up(Sequence(document, {}, {}).frame(0), assets, shortcuts);
}

bool underlays(const std::string& text) {
  Assets assets({});
  const Setup setup = set_up_text(text, assets);
  return can_underlay(setup, setup.items);
}

/// Between the scene drawn with shortcuts and without.
int largest_difference(const std::string& text, Renderer& renderer) {
  Assets assets({});
  const Image quick = renderer.render(set_up_text(text, assets), {}).image;
  const Image plain = renderer.render(set_up_text(text, assets, false), {}).image;
  int largest = 0;
  for (size_t i = 0; i < plain.samples.size(); ++i) {
    largest = std::max(largest, std::abs(quick.samples.at(i) - plain.samples[i]));
  }
  return largest;
}

}  // namespace

TEST(Underlay, GivesThePlainPictureButForRounding) {
  constexpr std::array surroundings{R"("ground": true)", R"("ground": {"color": "#c08040"})",
                                    R"("environment": {"backdrop": true})",
                                    R"("ground": true, "environment": {"backdrop": true})"};
  std::mt19937 random(5);  // NOLINT(cert-msc32-c, cert-msc51-cpp): repeatable
  Renderer renderer({DeviceChoice::Kind::software});
  for (int i = 0; i < 12; ++i) {
    // Every fifth is wider than a tile. Culling is set, as it would otherwise be another shortcut.
    const uint32_t width = (i % 5 == 4 ? 2100 : 300) + random() % 40;
    const uint32_t height = 240 + random() % 40;
    const std::string text = fmt::format(
        R"({{"size": [{}, {}], "samples": 4, {}, "camera": {{"orbit": {}}}, "objects": [
            {{"type": "box", "state": {{"cull": "back"}}}},
            {{"type": "box", "state": {{"cull": "back"}}, "position": [{}, 0, 0.3], "material": {{"color": [0.2, 0.5, 1, {}]}}}}]}})",
        width, height, surroundings[i % 4], random() % 360, width > 2048 ? 8 : 1.5, i % 3 == 0 ? 0.5 : 1);
    ASSERT_TRUE(underlays(text)) << text;
    EXPECT_LE(largest_difference(text, renderer), 2) << text;
  }
}

TEST(QuickUniforms, LightAsThePlainOnesDo) {
  constexpr std::array lamps{
      R"({"type": "directional", "direction": [1, -2, -1], "color": "#ff8040", "shadow": true})",
      R"({"type": "spot", "position": [-1, 3, 1], "direction": [1, -3, -1], "intensity": 5, "shadow": true})",
      R"({"type": "point", "position": [2, 2, 2], "color": "#4080ff", "intensity": 4})"};
  Renderer renderer({DeviceChoice::Kind::software});
  for (size_t first = 0; first < lamps.size(); ++first) {
    const std::string text = fmt::format(
        R"({{"size": [64, 64], "samples": 1, "ground": true, "ambient": 0.2, "lights": [{}, {}, {}],
             "objects": [{{"type": "sphere", "state": {{"cull": "back"}}, "material": {{"roughness": 0.4}}}}]}})",
        lamps[first], lamps[(first + 1) % 3], lamps[(first + 2) % 3]);
    EXPECT_LE(largest_difference(text, renderer), 1) << text;
  }
}

TEST(Underlay, IsNotUsedWhereAnObjectNeedsWhatIsUnderIt) {
  EXPECT_TRUE(underlays(R"({"ground": true, "objects": [{"type": "box"}]})"));
  EXPECT_FALSE(underlays(R"({"ground": {"height": 0}, "objects": [{"type": "box"}]})"));
  EXPECT_FALSE(underlays(R"({"ground": true, "objects": [{"type": "box", "state": {"blend": "add"}}]})"));
  EXPECT_FALSE(underlays(R"({"ground": {"color": "red"}, "objects": [{"type": "box", "draw": "wireframe"}]})"));
  EXPECT_FALSE(underlays(R"({"ground": true, "objects": [{"type": "screen"}, {"type": "box"}]})"));
}

TEST(Underlay, LaysEachAlphaOverEachValue) {
  for (uint32_t grey = 0; grey < 256; ++grey) {
    std::array<uint32_t, 256> pixels{};
    for (uint32_t alpha = 0; alpha < 256; ++alpha) pixels[alpha] = alpha << 24 | 255 << 16 | alpha << 8;
    lay_over(pixels, grey * 0x010101U);
    for (uint32_t alpha = 0; alpha < 256; ++alpha) {
      const auto kept = static_cast<uint32_t>(std::lround(grey * (255 - alpha) / 255.0));
      ASSERT_EQ(pixels[alpha] & 0xFFFFFFU, 255 << 16 | (alpha + kept) << 8 | kept) << alpha << " over " << grey;
    }
  }
}

}  // namespace tessera
