#include "render/setup/pyramid.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "asset/mesh.h"
#include "core/parallel.h"
#include "scene/color.h"

namespace tessera {
namespace {

/// Between stored bytes and values that can be averaged, which have 14 bits.
struct Transfer {
  static constexpr int top = (1 << 14) - 1;
  std::array<uint16_t, 256> decode{};
  std::array<uint8_t, top + 1> encode{};

  explicit Transfer(bool srgb) {
    const auto linear = [srgb](float stored) {
      return top * (srgb ? Color{glm::vec4(stored / 255)}.linear().r : stored / 255);
    };
    for (int stored = 0, value = 0; stored < 256; ++stored) {
      decode[stored] = static_cast<uint16_t>(std::lround(linear(stored)));
      const float halfway_to_next = linear(stored + 0.5F);
      while (value <= top && value < halfway_to_next) encode[value++] = stored;
    }
  }
};

void halve_rows(const Image& image, const Transfer& transfer, Image& half, int first, int end_row) {
  const int next = image.width > 1 ? 4 : 0;
  for (int y = first; y < end_row; ++y) {
    const uint8_t* above = image.at(0, 2 * y);
    const uint8_t* below = image.at(0, std::min(2 * y + 1, image.height - 1));
    uint8_t* out = half.at(0, y);
    for (const uint8_t* end = out + 4 * half.width; out < end; out += 4, above += 8, below += 8) {
      const auto mean = [&](int c) {
        const auto& decode = transfer.decode;
        return transfer
            .encode[(decode[above[c]] + decode[above[c + next]] + decode[below[c]] + decode[below[c + next]] + 2) / 4];
      };
      const auto alpha = static_cast<uint8_t>((above[3] + above[3 + next] + below[3] + below[3 + next] + 2) / 4);
      const std::array<uint8_t, 4> texel{mean(0), mean(1), mean(2), alpha};
      std::memcpy(out, texel.data(), 4);
    }
  }
}

Image halve(const Image& image, const Transfer& transfer) {
  Image half(std::max(image.width / 2, 1), std::max(image.height / 2, 1), 4);
  const int band = 1 + (1 << 16) / half.width;
  parallel_for((half.height + band - 1) / band, [&](size_t i) {
    const int first = static_cast<int>(i) * band;
    halve_rows(image, transfer, half, first, std::min(first + band, half.height));
  });
  return half;
}

}  // namespace

Pyramid make_pyramid(std::shared_ptr<const Image> image, bool srgb) {
  static const Transfer transfers[] = {Transfer(false), Transfer(true)};
  Pyramid pyramid{next_mesh_id(), std::move(image)};
  for (const Image* last = pyramid.base.get(); last->width > 1 || last->height > 1; last = &pyramid.smaller.back()) {
    pyramid.smaller.push_back(halve(*last, transfers[srgb ? 1 : 0]));
  }
  std::array<uint8_t, 4> common{255, 255, 255, 255};
  const std::vector<uint8_t>& samples = pyramid.base->samples;
  for (size_t i = 0; i < samples.size(); i += 4) {
    for (int c = 0; c < 4; ++c) common[c] &= samples[i + c];
  }
  pyramid.translucent = common[3] != 255;
  return pyramid;
}

}  // namespace tessera
