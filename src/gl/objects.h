#pragma once

#include <glad/gl.h>

#include <glm/vec2.hpp>
#include <utility>

namespace tessera::gl {

/// Owns one GL object. It must end before its context does, and on that context's thread.
class Handle {
 public:
  using Destroy = void (*)(GLuint);

  Handle() = default;
  Handle(GLuint name, Destroy destroy) : name_(name), destroy_(destroy) {}
  Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, 0)), destroy_(other.destroy_) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Handle() {
    if (name_ != 0) destroy_(name_);
  }

  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
  Destroy destroy_ = nullptr;
};

/// `bytes` may be null, to fill it later.
Handle make_buffer(const void* bytes, size_t size);
Handle make_vertex_array();
Handle make_framebuffer();

/// It filters linearly and clamps at its edges.
Handle make_texture(GLenum target, GLenum format, glm::ivec2 size, int levels = 1);
Handle make_multisample_texture(GLenum format, glm::ivec2 size, int samples);
Handle make_sampler();

/// Counts what the GL does between its making and `result`.
class Query {
 public:
  explicit Query(GLenum target);
  uint64_t result() const;

 private:
  GLenum target_;
  Handle query_;
};

}  // namespace tessera::gl
