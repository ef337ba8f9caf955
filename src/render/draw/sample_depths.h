#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

namespace tessera {

/// Corners in window coordinates: pixels from the bottom left, and depth.
using WindowTriangle = std::array<glm::vec3, 3>;

/// Twice the triangle's area; above 0 if it is counter-clockwise.
inline float doubled_area(const WindowTriangle& t) {
  return static_cast<float>(double{t[1].x - t[0].x} * (t[2].y - t[0].y) - double{t[2].x - t[0].x} * (t[1].y - t[0].y));
}

/// A depth buffer in main memory, with the GL's own four samples to a pixel. It errs on the side of "visible".
class SampleDepths {
 public:
  using Four = float __attribute__((vector_size(16)));

  SampleDepths(glm::ivec2 size, const std::array<glm::vec2, 4>& sample_places);

  void draw(const WindowTriangle& triangle);

  /// Whether any sample of the triangle could pass the depth test.
  bool shows(const WindowTriangle& triangle);

 private:
  template <class Visit>
  bool scan(const WindowTriangle& triangle, float margin, const Visit& visit);

  glm::ivec2 size_;
  Four sample_x_{};
  Four sample_y_{};
  std::vector<Four> depths_;
};

}  // namespace tessera
