#pragma once

#include <glm/mat4x4.hpp>
#include <optional>
#include <string>

#include "core/rect.h"
#include "image/image.h"

namespace tessera {

/// The further images that can be drawn beside the picture.
enum class Aov { depth, normal, id, stencil, shadow, occlusion, overdraw };
constexpr std::string_view names_of(Aov /*tag*/) { return "depth normal id stencil shadow occlusion overdraw"; }

struct RenderRequest {
  std::vector<Aov> aovs;
  bool count_primitives = false;  ///< Also where that takes another pass.
};

/// What one of the scene's objects came to in a frame.
struct ObjectReport {
  std::string name;  ///< Its name, or else its path, such as "objects.2".
  uint64_t primitives = 0;
  std::string_view unit = "triangle";  ///< Or "line" or "point", or "primitive" for a mixture.
  /// The count follows from the GL's rules alone. Otherwise it was measured, and may differ on another driver.
  bool exact = true;
  Rect extent;  ///< Holds every pixel that it can touch. It does not depend on the driver.
};

/// An AOV, or a further output of a user's fragment shader.
struct Buffer {
  std::string name;
  Image picture;
  std::string array;  ///< The exact values as a .npy file, for the buffers that have them.
};

struct Picture {
  Image image;                        ///< RGB, or RGBA if the background has alpha.
  std::vector<ObjectReport> objects;  ///< One for each of the scene's objects. An object's id is its place, from 1.
  bool has_ground = false;            ///< Its id follows the last object's.
  std::vector<Buffer> buffers;
  glm::dmat4 view{1};
  glm::dmat4 projection{1};

  uint64_t primitives() const {
    uint64_t total = 0;
    for (const ObjectReport& object : objects) total += object.primitives;
    return total;
  }
};

}  // namespace tessera
