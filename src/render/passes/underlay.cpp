#include "render/passes/underlay.h"

#include <algorithm>
#include <glm/matrix.hpp>

#include "image/vectorise.h"
#include "render/setup/item_state.h"

namespace tessera {

void draw_backdrop(Painter& painter, const Rect& window, const BlendState& blend) {
  const Setup& setup = painter.setup();
  if (!setup.scene().environment.backdrop) return;
  if (setup.environment) painter.resources().bind_panorama(0, *setup.environment);
  // An orthographic view would see a single point of it, so it gets an ordinary lens.
  const glm::dvec2 lens = setup.view.half_size * (setup.view.orthographic ? 0.3 / setup.view.half_size.y : 1);
  const glm::dmat3 rays =
      glm::transpose(glm::dmat3(setup.view.matrix)) * glm::dmat3(lens.x, 0, 0, 0, lens.y, 0, 0, 0, -1);
  painter.draw_screen("backdrop.frag", true, {.depth_write = false, .blend = blend, .viewport = setup.picture()},
                      window, [&](const gl::Program& program) { program.set("ts_rays", glm::mat3(rays)); });
}

bool can_underlay(const Setup& setup, std::span<const DrawItem> items) {
  const bool has_ground = std::ranges::any_of(items, &DrawItem::is_ground);
  if (has_ground ? setup.floor->cuts_scene : !setup.scene().environment.backdrop) return false;
  return std::ranges::all_of(items, [&](const DrawItem& item) {
    if (item.is_ground()) return true;
    if (!paints_over(item)) return false;
    if (!has_ground || item.space == ItemSpace::pixels) return true;
    // A screen may lie behind the ground, wide lines and points reach into a solid one, and another viewport puts an
    // object anywhere in it.
    return item.space == ItemSpace::world && (item.draws_faces() || !setup.floor->item.state.depth_write) &&
           !item.object->state.viewport && !item.object->state.polygon_offset;
  });
}

void draw_underlay(Painter& painter, std::span<const DrawItem> items, const Rect& window) {
  using enum BlendFactor;
  const BlendState under{one_minus_dst_alpha, one, BlendEquation::add, one_minus_dst_alpha, one};
  const auto beneath = [&](const DrawItem& /*item*/, PipelineState& state) {
    state.depth_write = false;
    state.blend = under;
  };
  if (const auto ground = std::ranges::find_if(items, &DrawItem::is_ground); ground != items.end()) {
    painter.draw(*ground, {.window = window, .adjust = beneath});
  }
  draw_backdrop(painter, window, under);
}

TESSERA_VECTORISED void lay_over(std::span<uint32_t> pixels, uint32_t under) {
  constexpr uint32_t every_other = 0x00FF00FF;
  for (uint32_t& pixel : pixels) {
    const uint32_t clear = 255 - (pixel >> 24);
    // Two channels at once. Rounding can take a sum past 255.
    const auto mix = [&](int shift) {
      const uint32_t product = (under >> shift & every_other) * clear + 0x00800080;
      const uint32_t sum =
          ((product + (product >> 8 & every_other)) >> 8 & every_other) + (pixel >> shift & every_other);
      return ((sum | (sum >> 8 & every_other) * 255) & every_other) << shift;
    };
    pixel = mix(0) | mix(8);
  }
}

}  // namespace tessera
