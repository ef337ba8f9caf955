#include "render/setup/setup.h"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/matrix.hpp>
#include <unordered_set>

#include "asset/merge_detail.h"
#include "core/hash.h"
#include "render/setup/item_state.h"
#include "render/setup/shadow_fit.h"

namespace tessera {
namespace {

/// Below these, in the scene or in one mesh, merging would cost more than it saves.
constexpr uint64_t scene_triangles_worth_merging = 400'000;
constexpr uint64_t mesh_triangles_worth_merging = 4'000;

constexpr size_t vertices_worth_projecting = 20'000;

void fit_clipping(Setup& setup) {
  std::vector<Bounds> contents;
  for (const DrawItem& item : setup.items) {
    if (item.space == ItemSpace::world) contents.push_back(caster_bounds(item).transformed(item.transform));
  }
  // A user's stages may put vertices anywhere, so the range then reaches from near the eye to far past the scene.
  if (std::ranges::any_of(setup.items,
                          [](const DrawItem& item) { return item.space == ItemSpace::world && !item.bounded(); })) {
    const double reach = 4 * std::max(setup.view.target_distance, setup.bounds.radius());
    contents.push_back({setup.view.eye - reach, setup.view.eye + reach});
  }
  if (setup.floor) contents.push_back(setup.floor->item.world_bounds());
  fit_depth_range(setup.view, setup.bounds, contents);
}

/// Points around all that an item draws: its own vertices where they are few and stay put, or else its box's corners.
std::span<const glm::vec3> hull_of(const DrawItem& item, std::array<glm::vec3, 8>& corners) {
  const Geometry& geometry = *item.geometry;
  const Stream& positions = geometry.batches.front().attributes[position_slot];
  if (!geometry.hull.empty()) return geometry.hull;
  if (geometry.batches.size() == 1 && positions.count <= vertices_worth_projecting && !geometry.convex &&
      !item.tessellation) {
    return {static_cast<const glm::vec3*>(positions.data), positions.count};
  }
  for (int i = 0; i < 8; ++i) corners[i] = item.local_bounds.corner(i);
  return corners;
}

void find_extent(DrawItem& item, const Setup& setup) {
  const auto [view, projection] = camera_for(item.space, setup);
  const double margin = 1 + (item.draws_faces() ? 0 : std::max(item.state.line_width, item.state.point_size));
  item.extent = setup.picture();
  if (item.bounded() && item.space != ItemSpace::screen) {
    const glm::dmat4 to_clip = projection * view * item.transform;
    std::array<glm::vec3, 8> corners{};
    item.extent = outside_view(to_clip, item.local_bounds)
                      ? Rect()
                      : screen_extent(to_clip, hull_of(item, corners), item.state.viewport, margin);
  }
  item.extent = intersection(intersection(item.extent, setup.picture()), item.state.scissor.value_or(setup.picture()));
}

/// The depth of an item's nearest possible point.
double nearest_depth(const DrawItem& item, const View& view) {
  return -item.local_bounds.transformed(view.matrix * item.transform).high.z;
}

void merge_unseen_detail(DrawItem& item, const Setup& setup, Assets& assets) {
  const bool plain = item.mesh && !item.tessellation && !item.shader && item.object->draw == DrawMode::solid;
  if (!plain || item.mesh->topology != Topology::triangles || item.mesh->primitive_count < mesh_triangles_worth_merging)
    return;
  const glm::dmat3 axes(item.transform);
  const double scale = std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
  const Bounds box = item.world_bounds();
  // A pixel is smallest, in scene units, at the nearest point and the picture's corner.
  const double depth = std::max({nearest_depth(item, setup.view), *setup.view.near,
                                 glm::distance(setup.view.eye, glm::clamp(setup.view.eye, box.low, box.high)) /
                                     glm::length(glm::dvec3(setup.view.half_size, 1))});
  const double pixel = setup.view.pixel_size(depth, std::max(item.state.viewport.height, 1)) / scale;
  if (!std::isnormal(pixel)) return;
  // Steps of a third of an octave let the frames of a turntable share one result.
  const int step = static_cast<int>(std::floor(3 * std::log2(pixel)));
  item.geometry = assets.geometry(hash_of(item.mesh->id, step), [&] {
    const std::shared_ptr<const Mesh> merged = merge_fine_detail(*item.mesh, std::exp2(step / 3.0));
    return make_geometry(merged ? merged : item.mesh);
  });
}

void cull_hidden_faces(DrawItem& item, const View& view) {
  if (item.geometry->closed && item.draws_faces() && !item.tessellation && item.space == ItemSpace::world &&
      has_plain_state(item) && nearest_depth(item, view) > *view.near) {
    item.culled_as_shortcut = std::exchange(item.state.cull, Cull::back) == Cull::none;
  }
}

/// A transparent closed surface looks right only with its far side drawn first.
void draw_back_faces_first(std::vector<DrawItem>& items) {
  const auto has_two_layers = [](const DrawItem& item) {
    return item.transparent() && item.geometry->closed && item.draws_faces() && item.state.cull == Cull::none &&
           !item.object->state.stencil && !item.state.depth_write;
  };
  if (std::ranges::none_of(items, has_two_layers)) return;
  std::vector<DrawItem> doubled;
  for (DrawItem& item : items) {
    if (has_two_layers(item)) {
      DrawItem& back = doubled.emplace_back(item);
      back.state.cull = Cull::front;
      back.casts_shadow = false;
      back.is_back_layer = true;
      item.state.cull = Cull::back;
    }
    doubled.push_back(std::move(item));
  }
  items = std::move(doubled);
}

/// The floor comes after the objects that simply hide it, which then save its pixels, and before all others. One that
/// can be seen through comes after all that is opaque.
void insert_floor(Setup& setup) {
  const auto hides = [](const DrawItem& item) {
    return item.space == ItemSpace::world && item.draws_faces() && has_plain_state(item);
  };
  auto place = std::ranges::find_if(setup.items, [](const DrawItem& item) { return item.space != ItemSpace::screen; });
  const auto opaque = [](const DrawItem& item) { return item.space == ItemSpace::world && !item.transparent(); };
  if (!setup.floor->cuts_scene) {
    place = std::find_if_not(place, setup.items.end(), hides);
  } else if (!setup.floor->item.state.depth_write) {
    place = std::find_if(setup.items.rbegin(), std::make_reverse_iterator(place), opaque).base();
  }
  setup.items.insert(place, setup.floor->item);
}

}  // namespace

size_t Setup::memory_bytes() const {
  std::unordered_set<uint64_t> counted;
  size_t bytes = 0;
  for (const DrawItem& item : items) {
    if (counted.insert(item.geometry->id).second) bytes += item.geometry->memory_bytes();
    for (const Map& map : item.look.maps) {
      if (map.image && counted.insert(map.image->id).second) bytes += map.image->memory_bytes();
    }
  }
  return bytes;
}

std::pair<glm::dmat4, glm::dmat4> camera_for(ItemSpace space, const Setup& setup) {
  if (space == ItemSpace::world) return {setup.view.matrix, setup.view.projection};
  if (space == ItemSpace::screen) return {glm::dmat4(1), glm::dmat4(1)};
  const glm::dvec2 size(setup.scene().size);
  // Deep enough for an overlay that is rotated out of the picture's plane.
  return {glm::dmat4(1), glm::ortho(0.0, size.x, size.y, 0.0, -32768.0, 32768.0)};
}

std::optional<uint64_t> known_primitive_count(const DrawItem& item) {
  if (item.is_ground() || item.is_wire_overlay || item.is_back_layer) return 0;
  if ((item.shader && item.shader->makes_primitives()) || (item.tessellation && item.tessellation->lod))
    return std::nullopt;
  const uint64_t primitives = item.mesh ? item.mesh->primitive_count : item.geometry->primitive_count;
  if (!item.tessellation) return item.as_points ? item.geometry->vertex_count : primitives;
  const PatchCounts each = count_patch(*item.tessellation);
  return primitives * (item.as_points ? each.vertices : each.primitives);
}

Setup set_up(Frame frame, Assets& assets, bool shortcuts) {
  assets.trim();
  Setup setup{.frame = std::make_unique<const Frame>(std::move(frame)),
              .time_limit_seconds = assets.options().time_limit_seconds,
              .shortcuts = shortcuts};
  const Scene& scene = setup.scene();
  Lowered lowered = lower(*setup.frame, assets);
  if (!scene.environment.file.empty()) setup.environment = assets.environment(scene.environment.file);
  for (const glm::dvec3& point : lowered.outline) setup.bounds.add(point);
  setup.view = aim_camera(*setup.frame, lowered.outline, {}, lowered.cameras);
  setup.lamps = gather_lamps(*setup.frame, lowered, setup.view);
  if (scene.ground && !scene.lights && lowered.lights.empty() && !scene.camera.position) {
    // The default lamp's shadow is part of the picture. A turntable would need room for it on every side.
    const Lamp* key = scene.camera.orbit ? nullptr : &setup.lamps.front();
    setup.view = aim_camera(*setup.frame, lowered.outline,
                            shadow_points(lowered.outline, *scene.ground, setup.bounds, key), lowered.cameras);
  }
  setup.items = std::move(lowered.items);
  setup.floor = plan_floor(scene, setup.bounds, setup.items, setup.lamps, assets);
  fit_clipping(setup);
  // Users' shaders are promised plain world coordinates.
  const bool has_shaders =
      std::ranges::any_of(setup.items, [](const DrawItem& item) { return item.shader != nullptr; });
  if (!has_shaders) setup.origin = setup.view.eye - setup.view.backward() * setup.view.target_distance;

  order_for_drawing(setup.items, setup.view.matrix);
  if (shortcuts) {
    uint64_t triangles = 0;
    for (const DrawItem& item : setup.items) triangles += item.mesh ? item.mesh->primitive_count : 0;
    for (DrawItem& item : setup.items) {
      if (triangles >= scene_triangles_worth_merging) merge_unseen_detail(item, setup, assets);
      cull_hidden_faces(item, setup.view);
    }
  }
  draw_back_faces_first(setup.items);
  if (setup.floor) insert_floor(setup);
  for (DrawItem& item : setup.items) find_extent(item, setup);

  for (Lamp& lamp : setup.lamps) lamp.shadow = plan_shadow(lamp, setup.items, setup.view, scene.size.y);
  std::ranges::stable_sort(setup.lamps, {}, [](const Lamp& lamp) { return lamp.shadow ? 0 : lamp.is_local() ? 2 : 1; });
  return setup;
}

}  // namespace tessera
