#include "render/passes/surface_pass.h"

#include <algorithm>

namespace tessera {
namespace {

bool discards(const DrawItem& item) {
  return item.shader && item.shader->has(Stage::fragment) && item.shader->source(Stage::fragment)->mentions("discard");
}

}  // namespace

std::shared_ptr<const gl::Target> draw_surfaces(Painter& painter, bool for_occlusion) {
  const Setup& setup = painter.setup();
  auto target = painter.resources().target(
      {setup.scene().size, GL_RGBA32F, for_occlusion ? GLenum{GL_NONE} : GLenum{GL_R32F}, GL_DEPTH24_STENCIL8});
  target->begin();
  // A ground that shows only its shadow is no surface, but it hides what is below.
  const auto invisible = [&](const DrawItem& item) {
    return !for_occlusion && item.is_ground() && setup.floor->shadow_only;
  };
  const auto unblended = [&](const DrawItem& item, PipelineState& state) {
    state.blend = {};
    state.color_write.fill(!invisible(item) && std::ranges::count(state.color_write, true) > 0);
  };
  const Pass plain{.output = Output::surface, .window = setup.picture(), .adjust = unblended};
  // Only the user's own fragment shader knows what it discards. It lays down depth, and tessera's fills in just there.
  const Pass own_depth{
      .output = Output::depth, .window = setup.picture(), .adjust = [](const DrawItem& /*item*/, PipelineState& state) {
        state.color_write.fill(false);
        state.depth_write = true;
      }};
  const Pass where_equal{
      .output = Output::surface, .window = setup.picture(), .adjust = [&](const DrawItem& item, PipelineState& state) {
        unblended(item, state);
        state.depth_test = Compare::equal;
        state.stencil = {};
      }};
  for (const DrawItem& item : setup.items) {
    const bool hides_light = item.space == ItemSpace::world && !item.transparent();
    if (item.is_wire_overlay || (for_occlusion && !hides_light) || (invisible(item) && !setup.floor->cuts_scene))
      continue;
    if (discards(item)) painter.draw(item, own_depth);
    painter.draw(item, discards(item) ? where_equal : plain);
  }
  return target;
}

std::shared_ptr<const gl::Target> draw_occlusion(Painter& painter, const Ssao& settings) {
  const Setup& setup = painter.setup();
  const View& view = setup.view;
  const auto surfaces = draw_surfaces(painter, true);
  // A share of the scene's size, or of what is in view where that is less.
  const double seen = view.pixel_size(view.target_distance, 1);
  const double radius =
      settings.radius.value_or(0.18 * std::min(setup.bounds.empty() ? 1 : setup.bounds.radius(), seen));
  const gl::TargetFormat format{setup.scene().size, GL_RG32F};
  const std::array targets{painter.resources().target(format, 0), painter.resources().target(format, 1)};
  const auto filter = [&](std::string_view shader, const gl::Target& from, const gl::Target& to, glm::vec2 axis) {
    to.begin();
    Resources::bind(0, from.color());
    painter.draw_screen(shader, false, {.viewport = setup.picture()}, setup.picture(), [&](const gl::Program& program) {
      program.set("ts_view_turn", glm::mat3(view.matrix));
      program.set("ts_lens", view.orthographic ? glm::vec4(0, 0, view.half_size) : glm::vec4(view.half_size, 0, 0));
      program.set("ts_settings", glm::vec2(std::max(radius, 1e-18), settings.strength));
      program.set("ts_axis", axis);
    });
  };
  filter("occlusion.frag", *surfaces, *targets[0], {});
  // Steps of one pixel average the sample pattern's period away, and steps of three smooth what is left.
  for (const int step : {1, 3}) {
    filter("occlusion_blur.frag", *targets[0], *targets[1], {step, 0});
    filter("occlusion_blur.frag", *targets[1], *targets[0], {0, step});
  }
  return targets[0];
}

}  // namespace tessera
