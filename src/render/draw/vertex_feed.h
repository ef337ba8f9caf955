#pragma once

#include "render/draw/resources.h"

namespace tessera {

/// Where one vertex input of a program gets its values.
struct Feed {
  int location = 0;
  std::optional<Slot> slot;  ///< One of the geometry's own attributes...
  gl::Handle list;           ///< ...or a user's list, in the input's own type...
  int list_components = 0;
  glm::dvec4 constant{0, 0, 0, 1};  ///< ...or else this.
  bool integer = false;
};

/// The feeds of mesh.vert.
const std::vector<Feed>& built_in_feeds();

/// Points a vertex array at a batch. Attributes that the geometry lacks get the feed's constant.
void attach(GLuint vertex_array, const std::vector<Feed>& feeds, const Batch& batch, const Upload& upload);

GLenum gl_type(Stream::Type type);

}  // namespace tessera
