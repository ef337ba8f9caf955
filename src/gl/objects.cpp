#include "gl/objects.h"

namespace tessera::gl {
namespace {

Handle make_empty_texture(GLenum target) {
  GLuint name = 0;
  glCreateTextures(target, 1, &name);
  return {name, [](GLuint old) { glDeleteTextures(1, &old); }};
}

}  // namespace

Handle make_buffer(const void* bytes, size_t size) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  glNamedBufferData(name, static_cast<GLsizeiptr>(size), bytes, GL_STATIC_DRAW);
  return {name, [](GLuint old) { glDeleteBuffers(1, &old); }};
}

Handle make_vertex_array() {
  GLuint name = 0;
  glCreateVertexArrays(1, &name);
  return {name, [](GLuint old) { glDeleteVertexArrays(1, &old); }};
}

Handle make_framebuffer() {
  GLuint name = 0;
  glCreateFramebuffers(1, &name);
  return {name, [](GLuint old) { glDeleteFramebuffers(1, &old); }};
}

Handle make_texture(GLenum target, GLenum format, glm::ivec2 size, int levels) {
  Handle texture = make_empty_texture(target);
  glTextureStorage2D(texture, levels, format, size.x, size.y);
  glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
  glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

Handle make_multisample_texture(GLenum format, glm::ivec2 size, int samples) {
  Handle texture = make_empty_texture(GL_TEXTURE_2D_MULTISAMPLE);
  glTextureStorage2DMultisample(texture, samples, format, size.x, size.y, GL_TRUE);
  return texture;
}

Handle make_sampler() {
  GLuint name = 0;
  glCreateSamplers(1, &name);
  return {name, [](GLuint old) { glDeleteSamplers(1, &old); }};
}

Query::Query(GLenum target) : target_(target) {
  GLuint name = 0;
  glGenQueries(1, &name);
  query_ = {name, [](GLuint old) { glDeleteQueries(1, &old); }};
  glBeginQuery(target, name);
}

uint64_t Query::result() const {
  glEndQuery(target_);
  GLuint64 count = 0;
  glGetQueryObjectui64v(query_, GL_QUERY_RESULT, &count);
  return count;
}

}  // namespace tessera::gl
