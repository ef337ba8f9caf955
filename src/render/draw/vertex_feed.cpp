#include "render/draw/vertex_feed.h"

namespace tessera {
namespace {

constexpr int max_locations = 16;

}  // namespace

GLenum gl_type(Stream::Type type) {
  constexpr GLenum types[] = {GL_FLOAT, GL_SHORT, GL_UNSIGNED_SHORT, GL_UNSIGNED_BYTE, GL_UNSIGNED_INT};
  return types[static_cast<int>(type)];
}

const std::vector<Feed>& built_in_feeds() {
  static const std::vector<Feed> feeds = [] {
    std::vector<Feed> all;
    all.reserve(slot_count);
    for (int slot = 0; slot < slot_count; ++slot) all.push_back({slot, static_cast<Slot>(slot)});
    all[normal_slot].constant = {0, 1, 0, 0};
    all[color_slot].constant = glm::dvec4(1);
    return all;
  }();
  return feeds;
}

void attach(GLuint vertex_array, const std::vector<Feed>& feeds, const Batch& batch, const Upload& upload) {
  std::array<bool, max_locations> from_buffer{};
  for (const Feed& feed : feeds) {
    const int at = feed.location;
    if (feed.slot && batch.attributes[*feed.slot].count > 0) {
      const Stream& stream = batch.attributes[*feed.slot];
      glVertexArrayVertexBuffer(vertex_array, at, upload.buffer, static_cast<GLintptr>(upload.offsets[*feed.slot]),
                                stream.stride);
      glVertexArrayAttribFormat(vertex_array, at, stream.components, gl_type(stream.type), GL_TRUE, 0);
    } else if (feed.list != 0) {
      glVertexArrayVertexBuffer(vertex_array, at, feed.list, 0, 4 * feed.list_components);
      if (feed.integer) {
        glVertexArrayAttribIFormat(vertex_array, at, feed.list_components, GL_INT, 0);
      } else {
        glVertexArrayAttribFormat(vertex_array, at, feed.list_components, GL_FLOAT, GL_FALSE, 0);
      }
    } else {
      const glm::ivec4 whole(feed.integer ? feed.constant : glm::dvec4(0));
      feed.integer ? glVertexAttribI4iv(at, &whole.x) : glVertexAttrib4dv(at, &feed.constant.x);
      continue;
    }
    from_buffer.at(at) = true;
  }
  for (int at = 0; at < max_locations; ++at) {
    (from_buffer[at] ? glEnableVertexArrayAttrib : glDisableVertexArrayAttrib)(vertex_array, at);
  }
}

}  // namespace tessera
