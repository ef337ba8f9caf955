#include "render/setup/item_state.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <numeric>

#include "core/log.h"
#include "render/setup/user_shader.h"

namespace tessera {
namespace {

bool sets_own_order(const DrawItem& item) {
  const State& state = item.object->state;
  return state.depth || state.stencil || state.blend;
}

bool sets_point_size(const UserShader& shader) {
  for (const Stage stage : {Stage::geometry, Stage::evaluation, Stage::vertex}) {
    if (shader.has(stage)) return shader.source(stage)->mentions("gl_PointSize");
  }
  return false;
}

/// A shader that places its vertices without the view cannot be drawn from a light.
bool follows_the_view(const DrawItem& item) {
  if (item.bounded() || projects(*item.shader->settings)) return true;
  // Otherwise only tessera's own stage before the geometry stage applies the view.
  return !item.shader->has(item.tessellation ? Stage::evaluation : Stage::vertex);
}

void decide_drawing_mode(DrawItem& item) {
  const Object& object = *item.object;
  PipelineState& state = item.state;
  if (object.draw == DrawMode::points) {
    item.as_points = !item.shader || !item.shader->makes_primitives();
    if (!item.as_points) state.fill = Fill::corners;
  }
  if (object.draw == DrawMode::wireframe || item.is_wire_overlay) state.fill = Fill::edges;
  // The surface steps back, so that its own lines are not half buried in it.
  if (object.draw == DrawMode::solid_and_wireframe && !item.is_wire_overlay) {
    state.polygon_offset += glm::dvec2(0.5 + object.line_width / 2, 2);
  }
  state.line_width = object.line_width;
  state.point_size = object.point_size.value_or(3);
  state.shader_sets_point_size = item.shader && sets_point_size(*item.shader);
}

}  // namespace

void decide_state(DrawItem& item, const Scene& scene) {
  const Object& object = *item.object;
  const State& given = object.state;
  const bool in_world = item.space == ItemSpace::world;
  const bool blended = item.transparent() || item.space == ItemSpace::pixels;
  PipelineState& state = item.state = {};
  state.depth_test = given.depth ? given.depth->test : in_world ? Compare::less_equal : Compare::always;
  state.depth_write =
      given.depth.value_or(DepthState()).write.value_or(!item.transparent() && (in_world || given.depth));
  state.stencil = given.stencil.value_or(StencilState());
  state.blend = given.blend.value_or(blend_state(blended ? BlendPreset::alpha : BlendPreset::none));
  const bool see_through = object.draw == DrawMode::wireframe || object.draw == DrawMode::points;
  state.cull = given.cull.value_or(item.look.double_sided || see_through ? Cull::none : Cull::back);
  // A mirrored model keeps its outside outside, as glTF requires; so do the shapes.
  state.mirrored = glm::determinant(glm::dmat3(item.transform)) < 0;
  for (size_t i = 0; i < 4 && !given.color_write.empty(); ++i) state.color_write[i] = given.color_write(i);
  state.viewport = given.viewport.value_or(Rect{0, 0, scene.size.x, scene.size.y});
  state.scissor = given.scissor;
  state.clip_planes = static_cast<int>(given.clip_planes.size());
  state.polygon_offset = given.polygon_offset.value_or(glm::dvec2(0));
  decide_drawing_mode(item);

  const bool writes_color = std::ranges::count(state.color_write, true) > 0;
  const bool faint = item.transparent() && item.look.color.a < 0.5F;
  item.casts_shadow = in_world && !item.is_wire_overlay && follows_the_view(item) &&
                      object.cast_shadow.value_or(writes_color && !faint);
  if (object.cast_shadow == true && in_world && !follows_the_view(item)) {
    log_warning(item.shader->place + ": casts no shadow, as it cannot be drawn from a light; bind $projection");
  }
  const bool own_fragments = item.shader && item.shader->has(Stage::fragment) && !item.is_wire_overlay;
  item.takes_shadow =
      object.receive_shadow && (own_fragments ? binds(*object.shader, Source::shadow_map) : item.look.lit());
}

bool has_plain_state(const DrawItem& item) {
  const State& state = item.object->state;
  return paints_over(item) && !state.cull && state.clip_planes.empty() && item.look.alpha_mode == AlphaMode::opaque;
}

bool paints_over(const DrawItem& item) {
  return !sets_own_order(item) && item.object->state.color_write.empty() && !item.shader;
}

void order_for_drawing(std::vector<DrawItem>& items, const glm::dmat4& view) {
  // Each item's layer, and how near it is.
  std::vector<std::pair<int, double>> ranks(items.size());
  bool stencil_used_later = false;
  for (size_t i = items.size(); i-- > 0;) {
    const DrawItem& item = items[i];
    const bool uses_stencil = item.object->state.stencil.has_value();
    if (item.space == ItemSpace::pixels) {
      // An overlay keeps its place only to mask a 3D object that follows it.
      ranks[i].first = uses_stencil && stencil_used_later ? 0 : 2;
      continue;
    }
    stencil_used_later = stencil_used_later || uses_stencil;
    if (item.space == ItemSpace::world && item.transparent() && !sets_own_order(item)) {
      // Of two with one centre, the larger is around the smaller.
      ranks[i] = {1, transform_point(view * item.transform, item.local_bounds.center()).z +
                         1e-6 * item.world_bounds().radius()};
    }
  }
  if (std::ranges::is_sorted(ranks)) return;
  std::vector<size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return ranks[i]; });
  std::vector<DrawItem> sorted;
  sorted.reserve(items.size());
  for (const size_t i : order) sorted.push_back(std::move(items[i]));
  items = std::move(sorted);
}

}  // namespace tessera
