#include "render/passes/shadow_pass.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/matrix.hpp>

#include "core/hash.h"
#include "render/passes/contact_shadow.h"
#include "render/setup/item_state.h"

namespace tessera {
namespace {

constexpr int contact_side = 128;

/// Seen from outside, a whole closed surface hides its own back faces.
bool casts_with_front_only(const DrawItem& item) {
  return item.geometry->closed && item.draws_faces() && !item.tessellation && has_plain_state(item);
}

/// A hash of all that shapes an item's shadow.
uint64_t hash_shape(const DrawItem& item, const Setup& setup) {
  // A user's shader may depend on anything.
  if (item.shader) return next_mesh_id();
  const Map& mask = item.look.maps[base_map];
  const PipelineState& state = item.state;
  uint64_t hash =
      hash_of(item.geometry->id, item.transform, item.as_points, state.fill, state.line_width, state.point_size,
              item.object->state.clip_planes, item.look.alpha_mode, casts_with_front_only(item));
  if (item.look.alpha_mode != AlphaMode::opaque) {
    hash = hash_of(hash, item.look.color.a, item.look.alpha_cutoff, mask.image ? mask.image->id : 0, mask.uv_transform,
                   mask.uv_set, mask.sampling.key());
  }
  if (item.wave != nullptr) hash = hash_of(hash, item.wave->waves, setup.scene().time);
  if (const auto& t = item.tessellation) {
    hash = hash_of(hash, t->domain, t->spacing, t->inner, t->outer,
                   item.smoothing ? static_cast<int>(*item.smoothing) : -1);
    if (const auto& lod = t->lod) {
      hash = hash_of(hash, lod->edge_pixels.value_or(0), lod->distance.value_or(0), lod->min_level, lod->max_level,
                     setup.view.matrix, setup.view.half_size, setup.view.orthographic, state.viewport);
    }
  }
  if (item.height_map) hash = hash_of(hash, item.height_map->id, item.patch->displace->height);
  return hash;
}

void draw_casters(Painter& painter, const Viewpoint& viewpoint, const Rect& window, const Rect& viewport,
                  glm::dvec2 polygon_offset, bool from_outside, std::optional<double> floor_height = {}) {
  const bool mirrored_view = glm::determinant(viewpoint.view) < 0;
  const Pass pass{.output = Output::depth,
                  .window = window,
                  .viewpoint = viewpoint,
                  .adjust = [&](const DrawItem& item, PipelineState& state) {
                    state = {.cull = from_outside && casts_with_front_only(item) ? Cull::back : Cull::none,
                             .mirrored = state.mirrored != mirrored_view,
                             .viewport = viewport,
                             .clip_planes = state.clip_planes,
                             .polygon_offset = polygon_offset,
                             .fill = state.fill,
                             .line_width = state.line_width,
                             .point_size = state.point_size,
                             .shader_sets_point_size = state.shader_sets_point_size};
                  }};
  for (const DrawItem& item : painter.setup().items) {
    const bool buried = floor_height && item.bounded() && item.world_bounds().high.y < *floor_height;
    if (item.casts_shadow && !buried) painter.draw(item, pass);
  }
}

}  // namespace

void ShadowMaps::update(Painter& painter) {
  const Setup& setup = painter.setup();
  uint64_t casters = 0;
  for (const DrawItem& item : setup.items) {
    if (item.casts_shadow) casters = hash_of(casters, hash_shape(item, setup));
  }
  // First, as it must wait for its pixels, which the larger maps need not.
  if (setup.floor && setup.floor->contact > 0) update_contact(painter, *setup.floor, casters);
  for (size_t i = 0; i < setup.lamps.size() && setup.lamps[i].shadow; ++i) {
    update_map(painter, maps_[i], *setup.lamps[i].shadow, casters);
    Resources::bind(first_shadow_unit + static_cast<int>(i), maps_[i].target->depth());
  }
}

void ShadowMaps::update_map(Painter& painter, Kept& kept, const ShadowPlan& plan, uint64_t casters) {
  // The slope term covers the filter's reach; shadow.glsl adds a step along the normal.
  const glm::dvec2 offset =
      plan.automatic_bias() ? glm::dvec2(1.5, 2) : plan.settings.polygon_offset.value_or(glm::dvec2(0));
  const bool hard = plan.settings.softness == 0;
  const uint64_t key = hash_of(casters, plan.views, plan.projection, plan.side, offset, hard);
  if (kept.key == key) return;
  kept.key = 0;
  const glm::ivec2 size = plan.side * (plan.views.size() > 1 ? glm::ivec2(3, 2) : glm::ivec2(1));
  if (!kept.target || kept.target->format().size != size) {
    kept.target.emplace(gl::TargetFormat{.size = size, .depth = GL_DEPTH_COMPONENT24});
  }
  const GLuint map = kept.target->depth();
  glTextureParameteri(map, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
    glTextureParameteri(map, filter, hard ? GL_NEAREST : GL_LINEAR);
  }
  kept.target->begin();
  const bool from_afar = plan.projection[3].w == 1;
  for (int face = 0; face < std::ssize(plan.views); ++face) {
    const Rect cell{face % 3 * plan.side, size.y - (face / 3 + 1) * plan.side, plan.side, plan.side};
    draw_casters(painter, {plan.views[face], plan.projection}, {0, 0, size.x, size.y}, cell, offset, from_afar);
  }
  kept.key = key;
  ++drawn_;
}

void ShadowMaps::update_contact(Painter& painter, const Floor& floor, uint64_t casters) {
  const uint64_t key = hash_of(casters, floor.contact_area, floor.height, floor.contact_reach);
  if (contact_key_ != key) {
    // Seen from below, with x to the right and z up, starting a little under the floor.
    const glm::dvec3 middle = floor.contact_area.center();
    const glm::dvec3 half = floor.contact_area.size() / 2.0;
    const double below = std::max(floor.height - floor.contact_area.low.y, floor.contact_reach);
    const double above = 2 * floor.contact_reach;
    const Viewpoint viewpoint{look_along({middle.x, floor.height, middle.z}, {0, 1, 0}, {0, 0, 1}),
                              glm::ortho(-half.x, half.x, -half.z, half.z, -below, above)};
    const Rect all{0, 0, contact_side, contact_side};
    // In the shadow maps' format, so that llvmpipe compiles one program for both.
    const auto target = painter.resources().target({.size = glm::ivec2(contact_side), .depth = GL_DEPTH_COMPONENT24});
    target->begin();
    draw_casters(painter, viewpoint, all, all, {0, 0}, true, floor.height);
    FloatImage heights(contact_side, contact_side, 1);
    target->read(all, GL_DEPTH_COMPONENT, GL_FLOAT, heights.samples.data());
    for (float& height : heights.samples)
      height = static_cast<float>((height * (below + above) - below) / floor.contact_reach);
    const Image shade =
        contact_shadow(heights, glm::vec2(contact_side * floor.contact_reach / 2 / glm::dvec2(half.x, half.z)));
    contact_ = gl::make_texture(GL_TEXTURE_2D, GL_R8, glm::ivec2(contact_side));
    glTextureSubImage2D(contact_, 0, 0, 0, contact_side, contact_side, GL_RED, GL_UNSIGNED_BYTE, shade.samples.data());
    contact_key_ = key;
  }
  Resources::bind(contact_unit, contact_);
}

}  // namespace tessera
