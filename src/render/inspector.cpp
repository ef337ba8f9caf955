#include "render/inspector.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <map>

#include "core/error.h"
#include "render/passes/buffers.h"
#include "render/passes/color_pass.h"
#include "render/passes/underlay.h"

namespace tessera {
namespace {

using Adjust = std::function<void(PipelineState&)>;

/// Starts the picture with one sample to a pixel, so that each fragment is one pixel's.
std::shared_ptr<const gl::Target> begin_picture(Painter& painter, int purpose = 0) {
  const Setup& setup = painter.setup();
  const Color background = setup.scene().background_color();
  auto target =
      painter.resources().target({setup.scene().size, color_format(background), GL_NONE, GL_DEPTH24_STENCIL8}, purpose);
  const glm::vec4 clear = clear_color(background);
  target->begin(&clear.r);
  return target;
}

void draw_whole(Painter& painter, const DrawItem& item, const Adjust& adjust) {
  painter.draw(item, {.window = painter.setup().picture(),
                      .in_one_piece = true,
                      .adjust = [&](const DrawItem& /*item*/, PipelineState& state) {
                        keep_color_multiplied(state, painter.setup().scene().background_color());
                        adjust(state);
                      }});
}

class PixelTracer {
 public:
  PixelTracer(Painter& painter, glm::ivec2 pixel)
      : painter_(painter),
        pixel_{pixel.x, pixel.y, 1, 1},
        scratch_(begin_picture(painter, 1)),
        picture_(begin_picture(painter)) {}

  PixelHistory trace() {
    draw_backdrop(painter_, painter_.setup().picture());
    PixelHistory history{read_color()};
    for (const DrawItem& item : painter_.setup().items) {
      std::optional<PixelEvent> event = find_fragment(item);
      if (!event) continue;
      picture_->bind();
      event->rejected_by = first_rejection(item);
      draw_whole(painter_, item,
                 [&](PipelineState& state) { state.scissor = intersection(pixel_, state.scissor.value_or(pixel_)); });
      event->color = read_color();
      uint8_t stencil = 0;
      picture_->read(pixel_, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, &stencil);
      event->stencil = stencil;
      history.events.push_back(*event);
    }
    return history;
  }

 private:
  static constexpr std::array<std::string_view, 5> tests{"cull", "clip", "scissor", "stencil", "depth"};

  /// Leaves only the first `count` of the tests on.
  void keep_tests(PipelineState& state, size_t count) const {
    if (count < 1) state.cull = Cull::none;
    if (count < 2) state.clip_planes = 0;
    state.scissor = count < 3 ? pixel_ : intersection(pixel_, state.scissor.value_or(pixel_));
    if (count < 4) state.stencil = {};
    if (count < 5) state.depth_test = Compare::always;
  }

  bool passes(const DrawItem& item, const Adjust& adjust) {
    const gl::Query query(GL_SAMPLES_PASSED);
    draw_whole(painter_, item, adjust);
    return query.result() > 0;
  }

  /// The item's nearest fragment at the pixel: of those that are neither culled nor clipped, if there are any.
  std::optional<PixelEvent> find_fragment(const DrawItem& item) {
    if (intersection(item.extent, pixel_).empty() && !item.state.scissor) return std::nullopt;
    scratch_->bind();
    const auto covers = [&](size_t count) {
      gl::apply({.viewport = pixel_, .scissor = pixel_}, painter_.setup().picture());
      glClear(GL_DEPTH_BUFFER_BIT);
      return passes(item, [&](PipelineState& state) {
        keep_tests(state, count);
        state.depth_test = Compare::less_equal;
        state.depth_write = true;
      });
    };
    if (!covers(2) && (item.is_back_layer || !covers(0))) return std::nullopt;
    float depth = 0;
    scratch_->read(pixel_, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    PixelEvent event{painter_.setup().label(item), depth};
    const glm::dvec4 point = glm::inverse(painter_.setup().view.projection) * glm::dvec4(0, 0, 2.0 * depth - 1, 1);
    if (item.space == ItemSpace::world) event.distance = -point.z / point.w;
    return event;
  }

  std::string_view first_rejection(const DrawItem& item) {
    for (size_t i = 0; i < tests.size(); ++i) {
      const auto with_this_test = [&](PipelineState& state) {
        keep_tests(state, i + 1);
        state.stop_writing();
      };
      if (!passes(item, with_this_test)) return tests[i];
    }
    return {};
  }

  Color read_color() const {
    glm::vec4 stored(0);
    picture_->read(pixel_, GL_RGBA, GL_FLOAT, &stored);
    if (picture_->format().color == GL_RGBA8) stored.a = 1;
    return {stored.a > 0 ? glm::min(glm::vec4(glm::vec3(stored) / stored.a, stored.a), 1.0F) : stored};
  }

  Painter& painter_;
  Rect pixel_;
  std::shared_ptr<const gl::Target> scratch_;
  std::shared_ptr<const gl::Target> picture_;
};

/// The scene's items as plain points or lines that show on its background.
std::vector<DrawItem> as_diagram(const Setup& setup, bool input_vertices) {
  const bool dark = glm::dot(glm::vec3(setup.scene().background_color().rgba), glm::vec3(0.3F, 0.6F, 0.1F)) < 0.4F;
  std::vector<DrawItem> items;
  for (DrawItem item : setup.items) {
    if (item.is_ground() || item.is_wire_overlay || item.is_back_layer) continue;
    // Drawn as an overlay's lines are, a user's shader keeps its geometry stages and loses its colours.
    item.is_wire_overlay = true;
    item.look = {.shading = Shading::unlit,
                 .srgb_colors = true,
                 .color = dark ? glm::vec4(1, 0.8F, 0.3F, 1) : glm::vec4(0.1F, 0.25F, 0.6F, 1)};
    item.state = {.viewport = item.state.viewport,
                  .fill = Fill::edges,
                  .point_size = item.geometry->vertex_count > 1000 ? 2.0 : 7.0};
    item.extent = setup.picture();
    if (input_vertices) {
      item = {.object = item.object,
              .space = item.space,
              .geometry = item.geometry,
              .transform = item.transform,
              .as_points = true,
              .look = item.look,
              .state = item.state,
              .is_wire_overlay = true,
              .extent = item.extent};
    }
    items.push_back(std::move(item));
  }
  return items;
}

}  // namespace

std::vector<StageCounts> count_stages(Renderer& renderer, const Setup& setup) {
  if (GLAD_GL_ARB_pipeline_statistics_query == 0) {
    fail_environment("this driver lacks GL_ARB_pipeline_statistics_query; use --device software");
  }
  Painter& painter = renderer.prepare(setup);
  const auto target = begin_picture(painter);
  std::vector<StageCounts> counts;
  std::map<std::pair<size_t, bool>, size_t> places;
  for (const DrawItem& item : setup.items) {
    const auto [place, is_new] = places.try_emplace({item.object_index, item.is_wire_overlay}, counts.size());
    if (is_new) counts.push_back({setup.label(item) + (item.is_wire_overlay ? " (wires)" : "")});
    const std::array<std::pair<gl::Query, uint64_t StageCounts::*>, 6> queries{
        {{gl::Query(GL_VERTICES_SUBMITTED_ARB), &StageCounts::vertices},
         {gl::Query(GL_PRIMITIVES_SUBMITTED_ARB), &StageCounts::patches},
         {gl::Query(GL_PRIMITIVES_GENERATED), &StageCounts::primitives},
         {gl::Query(GL_CLIPPING_OUTPUT_PRIMITIVES_ARB), &StageCounts::after_clipping},
         {gl::Query(GL_FRAGMENT_SHADER_INVOCATIONS_ARB), &StageCounts::fragments},
         {gl::Query(GL_SAMPLES_PASSED), &StageCounts::samples_passed}}};
    draw_whole(painter, item, [](PipelineState& /*state*/) {});
    for (const auto& [query, total] : queries) {
      const uint64_t count = query.result();
      if (total != &StageCounts::patches || item.tessellation) counts[place->second].*total += count;
    }
  }
  check_gl("counting");
  return counts;
}

PixelHistory trace_pixel(Renderer& renderer, const Setup& setup, glm::ivec2 pixel) {
  PixelHistory history = PixelTracer(renderer.prepare(setup), pixel).trace();
  check_gl("tracing a pixel");
  return history;
}

std::vector<std::pair<std::string, Image>> draw_stages(Renderer& renderer, const Setup& setup) {
  Picture picture = renderer.render(setup, {{Aov::depth}});
  Painter& painter = renderer.prepare(setup);
  std::vector<std::pair<std::string, Image>> stages{
      {"1. Input vertices", draw_picture(painter, as_diagram(setup, true))},
      {"2. Tessellated primitives", draw_picture(painter, as_diagram(setup, false))},
      {"3. Depth", std::move(picture.buffers.back().picture)},
      {"4. Shaded", std::move(picture.image)}};
  check_gl("drawing the stages");
  return stages;
}

}  // namespace tessera
