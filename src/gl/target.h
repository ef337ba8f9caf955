#pragma once

#include <vector>

#include "core/rect.h"
#include "gl/objects.h"

namespace tessera::gl {

struct TargetFormat {
  glm::ivec2 size{1};
  GLenum color = GL_NONE;
  GLenum second_color = GL_NONE;
  GLenum depth = GL_NONE;
  int samples = 0;  ///< 0 is off: llvmpipe gives 4 samples when asked for 1.
};

/// A framebuffer object and its textures.
class Target {
 public:
  explicit Target(const TargetFormat& format);

  void bind() const;

  /// Binds it, and clears every colour buffer to `color`, depth to 1 and stencil to 0.
  void begin(const GLfloat* color = nullptr) const;

  /// Rows come bottom first. `format` is the GL's, such as GL_RGBA or GL_DEPTH_COMPONENT.
  void read(const Rect& area, GLenum format, GLenum type, void* pixels, int attachment = 0) const;

  const TargetFormat& format() const { return format_; }
  GLuint color() const { return colors_.front(); }
  GLuint depth() const { return depth_; }
  size_t memory_bytes() const;

 private:
  TargetFormat format_;
  std::vector<Handle> colors_;
  Handle depth_;
  Handle framebuffer_ = make_framebuffer();
};

}  // namespace tessera::gl
