#include "render/renderer.h"

#include <algorithm>
#include <set>

#include "core/log.h"
#include "render/passes/buffers.h"
#include "render/passes/color_pass.h"
#include "render/passes/surface_pass.h"

namespace tessera {
namespace {

uint64_t measure_primitives(Painter& painter, const DrawItem& item) {
  painter.resources().target({.color = GL_RGBA8})->begin();
  const gl::Query query(GL_PRIMITIVES_GENERATED);
  painter.draw(item, {.window = {0, 0, 1, 1},
                      .in_one_piece = true,
                      .adjust = [](const DrawItem& /*item*/, PipelineState& state) { state.scissor = Rect(); }});
  return query.result();
}

std::vector<ObjectReport> report_objects(Painter& painter, bool measure) {
  const Scene& scene = painter.setup().scene();
  std::vector<ObjectReport> reports(scene.objects.size());
  for (size_t i = 0; i < reports.size(); ++i) reports[i].name = scene.label(i);
  for (const DrawItem& item : painter.setup().items) {
    if (item.is_ground()) continue;
    ObjectReport& report = reports[item.object_index];
    report.extent = enclosing(report.extent, item.extent);
    const std::optional<uint64_t> known = known_primitive_count(item);
    if (known == 0) continue;
    constexpr std::array<std::string_view, 3> units{"point", "line", "triangle"};
    // A shape's wireframe is drawn as lines, but its geometry is still triangles.
    const std::string_view unit =
        units[(item.geometry->convex && !item.as_points ? 3 : std::min(item.drawn_corners(), 3)) - 1];
    const bool unknown_unit = item.shader && item.shader->makes_primitives();
    report.unit = unknown_unit || (report.primitives > 0 && report.unit != unit) ? "primitive" : unit;
    report.exact = report.exact && known;
    report.primitives += known ? *known : measure ? measure_primitives(painter, item) : 0;
  }
  return reports;
}

void warn_if_nothing_shows(const Setup& setup, const Picture& picture) {
  const auto in_view = [](const ObjectReport& object) { return !object.extent.empty(); };
  if (std::ranges::any_of(picture.objects, in_view) && !is_blank(picture.image, setup.scene().background_color()))
    return;
  log_warning(setup.frame->file + ": nothing is in view; check the camera");
}

}  // namespace

Painter& Renderer::prepare(const Setup& setup, bool always_shadows) {
  painter_.begin_frame(setup);
  const auto seen = [&](const auto& test) {
    return std::ranges::any_of(
        setup.items, [&](const DrawItem& item) { return test(item) && (item.shader || !item.extent.empty()); });
  };
  const bool shadows = always_shadows || seen([](const DrawItem& item) { return item.takes_shadow; });
  const bool lit = seen([](const DrawItem& item) { return item.look.lit(); });
  if (shadows) shadows_.update(painter_);
  const Effects effects{.occlusion = lit && setup.scene().ssao,
                        .contact = shadows && setup.floor && setup.floor->contact > 0};
  if (effects.occlusion) Resources::bind(occlusion_unit, draw_occlusion(painter_, *setup.scene().ssao)->color());
  if (setup.environment) painter_.resources().bind_reflections(environment_unit, *setup.environment);
  const bool has_map = shadows && !setup.lamps.empty() && setup.lamps.front().shadow;
  painter_.use_effects(effects, has_map ? shadows_.map(0).depth() : 0);
  return painter_;
}

Picture Renderer::rehearse(const Setup& setup) {
  painter_.begin_frame(setup);
  for (const DrawItem& item : setup.items) {
    if (item.shader) measure_primitives(painter_, item);
  }
  Picture picture{.objects = report_objects(painter_, true)};
  check_gl("counting primitives");
  return picture;
}

Picture Renderer::render(const Setup& setup, const RenderRequest& request) {
  prepare(setup, std::ranges::count(request.aovs, Aov::shadow) > 0);
  Picture picture{.image = draw_picture(painter_, setup.items),
                  .objects = report_objects(painter_, request.count_primitives),
                  .has_ground = setup.floor && !setup.floor->shadow_only,
                  .view = setup.view.matrix,
                  .projection = setup.view.projection};
  std::set<std::string> outputs;
  for (const Object& object : setup.scene().objects) {
    if (object.shader) outputs.insert(object.shader->outputs.begin(), object.shader->outputs.end());
  }
  for (const std::string& name : outputs) picture.buffers.push_back({name, draw_picture(painter_, setup.items, name)});
  std::ranges::move(draw_aovs(painter_, request.aovs, shadows_), std::back_inserter(picture.buffers));
  check_gl("drawing");
  warn_if_nothing_shows(setup, picture);
  return picture;
}

}  // namespace tessera
