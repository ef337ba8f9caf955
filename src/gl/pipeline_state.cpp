#include "gl/pipeline_state.h"

#include <glad/gl.h>

namespace tessera {

void PipelineState::stop_writing() {
  depth_write = false;
  stencil.write_mask = 0;
  color_write.fill(false);
}

namespace gl {
namespace {

// The scene's enums list their values in these orders.

GLenum to_gl(Compare compare) { return GL_NEVER + static_cast<int>(compare); }

GLenum to_gl(StencilOp op) {
  constexpr GLenum ops[] = {GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR, GL_INCR_WRAP, GL_DECR_WRAP, GL_INVERT};
  return ops[static_cast<int>(op)];
}

GLenum to_gl(BlendFactor factor) {
  constexpr GLenum factors[] = {GL_ZERO,
                                GL_ONE,
                                GL_SRC_COLOR,
                                GL_ONE_MINUS_SRC_COLOR,
                                GL_DST_COLOR,
                                GL_ONE_MINUS_DST_COLOR,
                                GL_SRC_ALPHA,
                                GL_ONE_MINUS_SRC_ALPHA,
                                GL_DST_ALPHA,
                                GL_ONE_MINUS_DST_ALPHA,
                                GL_CONSTANT_COLOR,
                                GL_ONE_MINUS_CONSTANT_COLOR,
                                GL_CONSTANT_ALPHA,
                                GL_ONE_MINUS_CONSTANT_ALPHA,
                                GL_SRC_ALPHA_SATURATE};
  return factors[static_cast<int>(factor)];
}

GLenum to_gl(BlendEquation equation) {
  constexpr GLenum equations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
  return equations[static_cast<int>(equation)];
}

void set(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

void apply_tests(const PipelineState& state) {
  set(GL_DEPTH_TEST, state.depth_test != Compare::always || state.depth_write);
  glDepthFunc(to_gl(state.depth_test));
  glDepthMask(state.depth_write);
  const StencilState& stencil = state.stencil;
  set(GL_STENCIL_TEST, stencil != StencilState());
  glStencilFunc(to_gl(stencil.test), stencil.ref, stencil.read_mask);
  glStencilMask(stencil.write_mask);
  glStencilOp(to_gl(stencil.fail), to_gl(stencil.depth_fail), to_gl(stencil.pass));
}

void apply_blending(const PipelineState& state) {
  const BlendState& blend = state.blend;
  set(GL_BLEND, !blend.replaces());
  glBlendFuncSeparate(to_gl(blend.src), to_gl(blend.dst), to_gl(blend.src_alpha), to_gl(blend.dst_alpha));
  glBlendEquationSeparate(to_gl(blend.equation), to_gl(blend.equation_alpha));
  glBlendColor(blend.constant.rgba.r, blend.constant.rgba.g, blend.constant.rgba.b, blend.constant.rgba.a);
  glColorMask(state.color_write[0], state.color_write[1], state.color_write[2], state.color_write[3]);
}

void apply_rasterization(const PipelineState& state) {
  set(GL_CULL_FACE, state.cull != Cull::none);
  glCullFace(state.cull == Cull::front ? GL_FRONT : GL_BACK);
  glFrontFace(state.mirrored ? GL_CW : GL_CCW);
  for (int i = 0; i < 8; ++i) set(GL_CLIP_DISTANCE0 + i, i < state.clip_planes);
  for (const GLenum mode : {GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT}) {
    set(mode, state.polygon_offset != glm::dvec2(0));
  }
  glPolygonOffset(static_cast<float>(state.polygon_offset.x), static_cast<float>(state.polygon_offset.y));
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL - static_cast<int>(state.fill));
  glLineWidth(static_cast<float>(state.line_width));
  glPointSize(static_cast<float>(state.point_size));
  set(GL_PROGRAM_POINT_SIZE, state.shader_sets_point_size);
}

}  // namespace

void apply(const PipelineState& state, const Rect& window) {
  const Rect& view = state.viewport;
  glViewport(view.x - window.x, window.bottom() - view.bottom(), view.width, view.height);
  set(GL_SCISSOR_TEST, state.scissor.has_value());
  if (const auto& box = state.scissor)
    glScissor(box->x - window.x, window.bottom() - box->bottom(), box->width, box->height);
  apply_tests(state);
  apply_blending(state);
  apply_rasterization(state);
}

}  // namespace gl
}  // namespace tessera
