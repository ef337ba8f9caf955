#include "gl/target.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "gl/context.h"

namespace tessera::gl {

Target::Target(const TargetFormat& format) : format_(format) {
  const auto attach = [&](GLenum attachment, GLenum kind) {
    Handle texture = format.samples > 0 ? make_multisample_texture(kind, format.size, format.samples)
                                        : make_texture(GL_TEXTURE_2D, kind, format.size);
    glNamedFramebufferTexture(framebuffer_, attachment, texture, 0);
    return texture;
  };
  for (const GLenum kind : {format.color, format.second_color}) {
    if (kind != GL_NONE) colors_.push_back(attach(GL_COLOR_ATTACHMENT0 + colors_.size(), kind));
  }
  if (format.depth != GL_NONE) {
    depth_ =
        attach(format.depth == GL_DEPTH24_STENCIL8 ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT, format.depth);
  }
  // A target that is too large can be incomplete with no GL error.
  if (glCheckNamedFramebufferStatus(framebuffer_, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    glGetError();
    fail_environment("the GL cannot make a {}x{} target with {} samples; use a smaller size or fewer samples",
                     format.size.x, format.size.y, std::max(format.samples, 1));
  }
  check_gl("making a target");
}

void Target::bind() const {
  constexpr std::array<GLenum, 2> buffers{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glDrawBuffers(static_cast<GLsizei>(colors_.size()), buffers.data());
}

void Target::begin(const GLfloat* color) const {
  constexpr std::array<GLfloat, 4> nothing{};
  if (color == nullptr) color = nothing.data();
  bind();
  glDisable(GL_SCISSOR_TEST);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDepthMask(GL_TRUE);
  glStencilMask(0xFF);
  glClearColor(color[0], color[1], color[2], color[3]);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void Target::read(const Rect& area, GLenum format, GLenum type, void* pixels, int attachment) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
  glReadBuffer(colors_.empty() ? GL_NONE : GL_COLOR_ATTACHMENT0 + attachment);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(area.x, format_.size.y - area.bottom(), area.width, area.height, format, type, pixels);
}

size_t Target::memory_bytes() const {
  const size_t color_bytes = format_.color == GL_RGBA32F ? 16 : format_.color == GL_RGBA16 ? 8 : 4;
  return (color_bytes * colors_.size() + (depth_ != 0 ? 4 : 0)) * format_.size.x * format_.size.y *
         std::max(format_.samples, 1);
}

}  // namespace tessera::gl
