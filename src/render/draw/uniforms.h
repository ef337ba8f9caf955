#pragma once

#include "gl/program.h"
#include "render/draw/pass.h"
#include "render/setup/setup.h"

namespace tessera {

/// One item in one pass: all that its uniforms are worked out from.
struct DrawContext {
  const Setup& setup;
  const Pass& pass;
  const DrawItem& item;
  Viewpoint viewpoint;
  PipelineState state;  ///< The item's own, as the pass has adjusted it.
};

/// The values of tessera's own shaders that hold for a whole frame: lamps, shadows, environment and floor.
void set_frame_uniforms(const gl::Program& program, const Setup& setup);

/// Fills `buffer` with those that shaders/quick.glsl reads from blocks, and binds them.
void bind_quick_uniforms(GLuint buffer, const Setup& setup);

/// The values for one draw.
void set_draw_uniforms(const gl::Program& program, const DrawContext& draw);

/// From world space, or a point light's face, to the 0 to 1 coordinates of that face of the map.
glm::dmat4 shadow_matrix(const ShadowPlan& plan, const glm::dmat4& view);

/// Turns normals as `matrix` turns surfaces. It is scaled to about unit size.
glm::dmat3 normal_matrix(const glm::dmat4& matrix);

}  // namespace tessera
