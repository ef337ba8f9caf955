#include "render/setup/shadow_fit.h"

#include <algorithm>
#include <bit>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

namespace tessera {
namespace {

double area(const Bounds& box) { return box.empty() ? 0 : box.size().x * box.size().y; }

/// What the casters span as a light sees them. In a perspective view, x and y are over the depth.
struct Coverage {
  Bounds all;
  Bounds needed;
};

/// A floor or a wall cannot shadow itself, so its shadow lies only on other things, and within their own spans.
bool needs_no_span(const DrawItem& largest, std::span<const DrawItem> items, const View& camera) {
  const Bounds box = largest.world_bounds();
  const bool seen_from_inside = largest.geometry->closed && (largest.state.cull == Cull::front ||
                                                             camera.eye == glm::clamp(camera.eye, box.low, box.high));
  if (!largest.geometry->convex || largest.wave != nullptr || !largest.draws_faces() || largest.state.clip_planes > 0 ||
      seen_from_inside) {
    return false;
  }
  return std::ranges::all_of(items, [&](const DrawItem& item) {
    // What lies flat on the ground covers its own shadow.
    if (item.is_ground()) return box.high.y - item.transform[3].y < 0.005 * box.radius();
    return !item.takes_shadow || (item.casts_shadow && !item.shader);
  });
}

Coverage cover_casters(std::span<const DrawItem> items, const glm::dmat4& view, bool perspective, const View& camera) {
  Coverage coverage;
  Bounds largest;
  const DrawItem* largest_item = nullptr;
  for (const DrawItem& item : items) {
    if (!item.casts_shadow) continue;
    const glm::dmat4 to_light = view * item.transform;
    const Bounds box = caster_bounds(item);
    Bounds seen;
    for (int i = 0; i < 8; ++i) {
      const glm::dvec3 corner = transform_point(to_light, box.corner(i));
      if (perspective && corner.z >= 0) {
        seen.add(Bounds{{-1e9, -1e9, corner.z}, {1e9, 1e9, corner.z}});
      } else {
        seen.add(perspective ? glm::dvec3(glm::dvec2(corner) / -corner.z, corner.z) : corner);
      }
    }
    coverage.all.add(seen);
    if (area(seen) > area(largest)) {
      std::swap(seen, largest);
      largest_item = &item;
    }
    coverage.needed.add(seen);
  }
  if (largest_item == nullptr || coverage.needed.empty() || !needs_no_span(*largest_item, items, camera)) {
    coverage.needed = coverage.all;
  }
  return coverage;
}

Bounds overlap(const Bounds& a, const Bounds& b) {
  const Bounds common{{glm::max(glm::dvec2(a.low), glm::dvec2(b.low)), a.low.z},
                      {glm::min(glm::dvec2(a.high), glm::dvec2(b.high)), a.high.z}};
  return common.low.x < common.high.x && common.low.y < common.high.y ? common : a;
}

/// What the camera sees of the scene, in a light's space.
Bounds seen_by_camera(const View& camera, const glm::dmat4& light_view) {
  const glm::dmat4 to_light = light_view * glm::inverse(camera.matrix);
  Bounds box;
  for (const double depth : {*camera.near, *camera.far}) {
    const glm::dvec2 half = camera.half_size * (camera.orthographic ? 1 : depth);
    box.add(Bounds{{-half, -depth}, {half, -depth}}.transformed(to_light));
  }
  return box;
}

int automatic_side(double span, double pixel) {
  return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(0.75 * span / pixel, 256.0, 4096.0))));
}

/// Widens a region by an empty rim that the filter cannot reach across.
Bounds padded(const Bounds& region, const ShadowPlan& plan) {
  const double longest = std::max({region.size().x, region.size().y, 1e-9 * region.size().z, 1e-30});
  const double rim = std::min(0.25, (plan.settings.softness + 4) / plan.side);
  const glm::dvec2 half = glm::max(glm::dvec2(region.size()), longest / 4) / (2 - 4 * rim);
  return {{glm::dvec2(region.center()) - half, region.low.z}, {glm::dvec2(region.center()) + half, region.high.z}};
}

void plan_directional(ShadowPlan& plan, const Light& light, std::span<const DrawItem> items, const Bounds& casters,
                      const View& camera, double pixel) {
  plan.views = {look_along(casters.center(), light.direction)};
  const Coverage coverage = cover_casters(items, plan.views[0], false, camera);
  // A manual bias is there to be studied, and that takes surfaces which can shadow themselves.
  Bounds region = plan.automatic_bias() ? coverage.needed : coverage.all;
  // Only a real gain is worth a map that must be drawn again whenever the camera moves.
  const Bounds visible = overlap(region, seen_by_camera(camera, plan.views[0]));
  if (area(visible) < area(region) / 2) region = visible;
  plan.side = plan.settings.size.value_or(automatic_side(std::max(region.size().x, region.size().y), pixel));
  region = padded(region, plan);
  plan.texel = std::max(region.size().x, region.size().y) / plan.side;
  const double slack = 0.02 * coverage.all.radius() + 4 * plan.texel;
  plan.projection = glm::ortho(region.low.x, region.high.x, region.low.y, region.high.y, -coverage.all.high.z - slack,
                               -coverage.all.low.z + slack);
}

void plan_local(ShadowPlan& plan, const Light& light, std::span<const DrawItem> items, const Bounds& casters,
                const View& camera, double pixel) {
  const double far = 1.05 * (glm::distance(light.position, casters.center()) + casters.radius()) + 1e-30;
  double clearance = far;
  for (const DrawItem& item : items) {
    if (!item.casts_shadow) continue;
    const Bounds box = caster_bounds(item).transformed(item.transform);
    clearance = std::min(clearance, glm::distance(light.position, glm::clamp(light.position, box.low, box.high)));
  }
  plan.side = plan.settings.size.value_or(std::max(automatic_side(2 * casters.radius(), pixel), 1024));
  Bounds region{{-1, -1, 0}, {1, 1, 0}};
  if (light.type == LightType::spot) {
    plan.views = {look_along(light.position, light.direction)};
    const double reach = std::tan(glm::radians(std::min(light.angle, 85.0)));
    const Coverage coverage = cover_casters(items, plan.views[0], true, camera);
    region = overlap({region.low * reach, region.high * reach}, plan.automatic_bias() ? coverage.needed : coverage.all);
  } else {
    plan.side = std::min(plan.side / 2, plan.settings.size ? limits::shadow_map_side : 1024);
    // In the order and the axes that shadow.glsl's turn_to_face expects.
    for (int face = 0; face < 6; ++face) {
      glm::dmat4 turn(0);
      turn[(face + 1) % 3].x = turn[(face + 2) % 3].y = turn[3].w = 1;
      turn[face % 3].z = face < 3 ? 1 : -1;
      plan.views.push_back(glm::translate(turn, -light.position));
    }
  }
  region = padded(region, plan);
  plan.texel = std::max(region.size().x, region.size().y) / plan.side;
  const double corner =
      glm::length(glm::dvec3(glm::max(glm::abs(glm::dvec2(region.low)), glm::abs(glm::dvec2(region.high))), 1));
  const double near = std::max(0.9 * clearance / corner, 1e-3 * far);
  plan.projection =
      glm::frustum(region.low.x * near, region.high.x * near, region.low.y * near, region.high.y * near, near, far);
}

}  // namespace

Bounds caster_bounds(const DrawItem& item) {
  const double room = item.bounded() ? 0 : item.local_bounds.radius();
  return {item.local_bounds.low - room, item.local_bounds.high + room};
}

std::optional<ShadowPlan> plan_shadow(const Lamp& lamp, std::span<const DrawItem> items, const View& view,
                                      int picture_rows) {
  if (!lamp.light.shadow) return std::nullopt;
  Bounds casters;
  for (const DrawItem& item : items) {
    if (item.casts_shadow) casters.add(caster_bounds(item).transformed(item.transform));
  }
  if (casters.empty() || casters.radius() == 0) return std::nullopt;
  ShadowPlan plan{*lamp.light.shadow};
  const double depth = std::min(view.target_distance, glm::distance(view.eye, casters.center()));
  const double pixel = std::max(view.pixel_size(depth, picture_rows), 1e-30);
  if (lamp.is_local()) {
    plan_local(plan, lamp.light, items, casters, view, pixel);
  } else {
    plan_directional(plan, lamp.light, items, casters, view, pixel);
  }
  return plan;
}

}  // namespace tessera
