// Andersson, Nilsson, Akenine-Möller, Oskarsson, Åström and Fairchild, "FLIP: A Difference Evaluator for Alternating
// Images", 2020. The constants are the paper's.

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <numbers>

#include "image/bands.h"
#include "image/metrics.h"

namespace tessera {
namespace {

constexpr double pixels_per_degree = 67;
constexpr int colour_radius = 10;  // Three deviations of the widest colour filter.
constexpr int feature_radius = 9;
constexpr double feature_sigma = 0.5 * 0.082 * pixels_per_degree;

/// From linear sRGB to XYZ, scaled so that white is (1, 1, 1).
glm::mat3 relative_xyz() {
  glm::mat3 rows(0.4123866F, 0.3575915F, 0.1804505F, 0.2126368F, 0.7151830F, 0.0721802F, 0.0193306F, 0.1191972F,
                 0.9503726F);
  for (int i = 0; i < 3; ++i) rows[i] /= rows[i].x + rows[i].y + rows[i].z;
  return glm::transpose(rows);
}

float linear(float value) { return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F); }

/// L*a*b* with the Hunt effect: dark colours look less colourful.
glm::vec3 hunt_lab(const glm::vec3& xyz) {
  const auto curve = [](float t) { return t > 216 / 24389.0F ? std::cbrt(t) : t * 841 / 108 + 4 / 29.0F; };
  const float y = curve(xyz.y);
  const float lightness = 116 * y - 16;
  return {lightness, lightness * 5 * (curve(xyz.x) - y), lightness * 2 * (y - curve(xyz.z))};
}

float colour_distance(const glm::vec3& a, const glm::vec3& b) {
  const glm::vec3 d = a - b;
  return std::pow(std::abs(d.x) + std::sqrt(d.y * d.y + d.z * d.z), 0.7F);
}

/// The first or second derivative of a Gaussian, with its positive weights summing to 1 and its negative ones to -1.
Kernel feature_kernel(int order) {
  Kernel kernel = gaussian(feature_sigma, feature_radius);
  float sums[2] = {};
  for (int x = -feature_radius; x <= feature_radius; ++x) {
    float& weight = kernel[x + feature_radius];
    weight *= order == 1 ? -x : x * x / (feature_sigma * feature_sigma) - 1;
    sums[weight > 0 ? 1 : 0] += std::abs(weight);
  }
  for (float& weight : kernel) weight /= sums[weight > 0 ? 1 : 0];
  return kernel;
}

FloatImage feature_strength(const FloatImage& luminance, int order) {
  const Kernel across = feature_kernel(order);
  const Kernel smooth = gaussian(feature_sigma, feature_radius);
  FloatImage x = convolve(luminance, across, smooth);
  const FloatImage y = convolve(luminance, smooth, across);
  std::ranges::transform(x.samples, y.samples, x.samples.begin(),
                         [](float a, float b) { return std::sqrt(a * a + b * b); });
  return x;
}

/// One Gaussian of the eye's contrast sensitivity, with the paper's parameter b.
FloatImage seen_through(const FloatImage& plane, double b) {
  const Kernel kernel = gaussian(pixels_per_degree * std::sqrt(b / 2) / std::numbers::pi, colour_radius);
  return convolve(plane, kernel, kernel);
}

/// An image as the eye receives it.
class Percept {
 public:
  explicit Percept(ColourPlanes planes) {
    for (size_t i = 0; i < planes[0].samples.size(); ++i) {
      const glm::vec3 xyz =
          to_xyz_ * glm::vec3(linear(planes[0].samples[i]), linear(planes[1].samples[i]), linear(planes[2].samples[i]));
      planes[0].samples[i] = xyz.y;
      planes[1].samples[i] = xyz.x - xyz.y;
      planes[2].samples[i] = xyz.y - xyz.z;
    }
    features_ = {feature_strength(planes[0], 1), feature_strength(planes[0], 2)};
    opponents_ = {seen_through(planes[0], 0.0047), seen_through(planes[1], 0.0053), seen_through(planes[2], 0.04)};
    // Blue-yellow sensitivity is the sum of two Gaussians, each with a volume in proportion to a times the root of b.
    const float narrow_share = 13.5 * std::sqrt(0.025) / (13.5 * std::sqrt(0.025) + 34.1 * std::sqrt(0.04));
    std::ranges::transform(opponents_[2].samples, seen_through(planes[2], 0.025).samples, opponents_[2].samples.begin(),
                           [&](float wide, float narrow) { return wide + narrow_share * (narrow - wide); });
  }

  glm::vec3 colour(int i) const {
    const float y = opponents_[0].samples[i];
    const glm::vec3 rgb = to_rgb_ * glm::vec3(y + opponents_[1].samples[i], y, y - opponents_[2].samples[i]);
    return hunt_lab(to_xyz_ * glm::clamp(rgb, 0.0F, 1.0F));
  }
  float edge(int i) const { return features_[0].samples[i]; }
  float point(int i) const { return features_[1].samples[i]; }

 private:
  glm::mat3 to_xyz_ = relative_xyz();
  glm::mat3 to_rgb_ = glm::inverse(to_xyz_);
  ColourPlanes opponents_;
  std::array<FloatImage, 2> features_;
};

}  // namespace

double flip(const Image& expected, const Image& actual) {
  const float farthest = colour_distance(hunt_lab(relative_xyz()[1]), hunt_lab(relative_xyz()[2]));  // Green from blue.
  const double total = sum_over_bands(expected, actual, colour_radius, 0, [&](Band& band) {
    const Percept a(std::move(band.expected));
    const Percept b(std::move(band.actual));
    double sum = 0;
    for (int i = band.top * expected.width; i < band.bottom * expected.width; ++i) {
      const float distance = colour_distance(a.colour(i), b.colour(i)) / farthest;
      if (distance == 0) continue;
      const float colour = distance < 0.4F ? distance * 0.95F / 0.4F : 0.95F + (distance - 0.4F) * 0.05F / 0.6F;
      const float feature = std::max(std::abs(a.edge(i) - b.edge(i)), std::abs(a.point(i) - b.point(i)));
      sum += std::pow(colour, 1 - std::sqrt(feature / std::numbers::sqrt2_v<float>));
    }
    return sum;
  });
  return total / expected.width / expected.height;
}

}  // namespace tessera
