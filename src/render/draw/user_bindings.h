#pragma once

#include "render/draw/uniforms.h"
#include "render/draw/vertex_feed.h"

namespace tessera {

/// Sets the uniforms of a user's shader, converted to the types that it declares. `shadow_map` is the texture for
/// $shadow_map. A binding that does not fit is bad input.
void set_user_uniforms(const gl::Program& program, const DrawContext& draw, Resources& resources, GLuint shadow_map);

/// The feeds of a user's vertex shader. An input that nothing feeds is bad input.
std::vector<Feed> user_feeds(const gl::Program& program, const DrawContext& draw);

}  // namespace tessera
