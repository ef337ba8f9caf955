#include "render/passes/contact_shadow.h"

#include <algorithm>
#include <cmath>

namespace tessera {
namespace {

/// A box filter down the columns, written out transposed, so that two calls blur both ways.
FloatImage blur_and_transpose(const FloatImage& image, int radius) {
  FloatImage result(image.height, image.width, 1);
  std::vector<float> sums(image.width);
  const float scale = 1.0F / (2 * radius + 1);
  const auto add_row = [&](int y, float weight) {
    for (int x = 0; y >= 0 && y < image.height && x < image.width; ++x) sums[x] += weight * image.at(0, y)[x];
  };
  for (int y = -radius; y < image.height; ++y) {
    add_row(y + radius, scale);
    for (int x = 0; y >= 0 && x < image.width; ++x) *result.at(y, x) = sums[x];
    add_row(y - radius, -scale);
  }
  return result;
}

}  // namespace

// What hangs at height h hides the sky over a distance of about h. So the scene is cut at a few heights, and each cut's
// footprint is blurred by as much as it is high.
Image contact_shadow(const FloatImage& heights, glm::vec2 reach) {
  struct Layer {
    float height;
    float blur;
    float weight;
  };
  constexpr Layer layers[] = {{0.12F, 0.1F, 0.25F}, {0.6F, 0.4F, 0.35F}, {1.9F, 0.95F, 0.4F}};
  std::vector<float> total(heights.samples.size());
  for (const Layer& layer : layers) {
    FloatImage cut = heights;
    for (float& value : cut.samples) value = std::clamp(2 - 2 * value / layer.height, 0.0F, 1.0F);
    for (int pass = 0; pass < 6; ++pass) {
      cut = blur_and_transpose(cut, std::max(1, static_cast<int>(layer.blur * reach[1 - pass % 2] / 3)));
    }
    for (size_t i = 0; i < total.size(); ++i) total[i] += layer.weight * cut.samples[i];
  }
  Image shade(heights.width, heights.height, 1);
  for (int y = 1; y + 1 < shade.height; ++y) {
    for (int x = 1; x + 1 < shade.width; ++x) {
      *shade.at(x, y) = static_cast<uint8_t>(std::clamp(255.9F * total[y * shade.width + x], 0.0F, 255.0F));
    }
  }
  return shade;
}

}  // namespace tessera
