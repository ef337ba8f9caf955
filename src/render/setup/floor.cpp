#include "render/setup/floor.h"

#include <glm/ext/matrix_transform.hpp>

#include "core/hash.h"
#include "render/setup/shadow_fit.h"
#include "render/setup/shapes.h"

namespace tessera {
namespace {

/// Where a point's shadow falls on the floor, at most `limit` away from under it.
glm::dvec3 shadow_of(const glm::dvec3& point, const Lamp& lamp, double height, double limit) {
  const glm::dvec3 ray = lamp.is_local() ? point - lamp.light.position : lamp.light.direction;
  const glm::dvec3 sideways(ray.x, 0, ray.z);
  const double run = glm::length(sideways);
  const double length = ray.y < 0 ? std::min(run * std::max(point.y - height, 0.0) / -ray.y, limit) : limit;
  return glm::dvec3(point.x, height, point.z) + (run > 0 ? sideways * (length / run) : sideways);
}

Bounds shadowed_area(const Bounds& casters, std::span<const Lamp> lamps, double height, double limit) {
  Bounds area;
  for (const Lamp& lamp : lamps) {
    if (!lamp.light.shadow || casters.empty()) continue;
    for (int i = 0; i < 8; ++i) area.add(shadow_of(casters.corner(i), lamp, height, limit));
    // Shadows from a lamp among the casters spread in every direction.
    if (lamp.is_local() && lamp.light.position.y <= casters.high.y) {
      area.add(Bounds{casters.low - limit, casters.high + limit});
    }
  }
  return area;
}

}  // namespace

std::vector<glm::dvec3> shadow_points(std::vector<glm::dvec3> points, const Ground& ground, const Bounds& bounds,
                                      const Lamp* lamp) {
  // A ground set far below the scene is not worth zooming out for.
  const double height = std::max(ground.height.value_or(bounds.low.y), bounds.low.y - bounds.radius());
  for (glm::dvec3& point : points) {
    point =
        lamp != nullptr ? shadow_of(point, *lamp, height, 2 * bounds.radius()) : glm::dvec3(point.x, height, point.z);
  }
  return points;
}

std::optional<Floor> plan_floor(const Scene& scene, const Bounds& bounds, std::span<const DrawItem> items,
                                std::span<const Lamp> lamps, Assets& assets) {
  if (!scene.ground || bounds.empty()) return std::nullopt;
  const Ground& ground = *scene.ground;
  const double radius = bounds.radius() > 0 ? bounds.radius() : 1;
  // A hair below the scene, so that a flat object lying there does not fight with it.
  Floor floor{.height = ground.height.value_or(bounds.low.y - 2e-4 * radius),
              .centre = {bounds.center().x, bounds.center().z},
              .shadow_only = ground.shadow_only.value_or(!scene.background && !scene.lights && !ground.color),
              .cuts_scene = ground.height > bounds.low.y + 1e-3 * radius,
              .contact = ground.contact_shadow.value_or(scene.lights ? 0 : 0.85),
              .contact_reach = 0.3 * radius};

  const double longest_shadow = 16 * radius;
  const Bounds whole_shadow = shadowed_area(bounds, lamps, floor.height, longest_shadow);
  const glm::dvec3 middle(floor.centre.x, floor.height, floor.centre.y);
  const glm::dvec3 reach =
      whole_shadow.empty() ? glm::dvec3(0) : glm::max(whole_shadow.high - middle, middle - whole_shadow.low);
  floor.fade = glm::dvec2(1, 2.5) * std::max(2.5 * radius, std::hypot(reach.x, reach.z));

  Bounds casters;
  for (const DrawItem& item : items) {
    if (item.casts_shadow) casters.add(caster_bounds(item).transformed(item.transform));
  }
  if (casters.empty()) floor.contact = 0;
  if (floor.contact > 0) floor.contact_area = {casters.low - floor.contact_reach, casters.high + floor.contact_reach};

  // Shadows alone need only the part of the floor where they can fall, which saves most of its pixels.
  Bounds area{middle - floor.fade.y, middle + floor.fade.y};
  if (floor.shadow_only && !floor.cuts_scene) {
    area = shadowed_area(casters, lamps, floor.height, longest_shadow);
    double softness = 0;
    for (const Lamp& lamp : lamps) softness = std::max(softness, lamp.light.shadow.value_or(Shadow()).softness);
    const double blur = area.empty() ? 0 : area.radius() * (softness + 2) / 128;
    area = {area.low - blur, area.high + blur};
    area.add(floor.contact_area);
    if (scene.ssao) area.add(Bounds{bounds.low - radius, bounds.high + radius});
    if (area.empty()) return std::nullopt;
  }

  DrawItem& item = floor.item;
  item.object_index = scene.objects.size();
  item.geometry = assets.geometry(hash_of(ObjectType::plane), [] {
    return grid_geometry(glm::dvec2(1), {1, 1}, false);
  });
  item.local_bounds = item.geometry->bounds;
  item.transform = glm::scale(glm::translate(glm::dmat4(1), {area.center().x, floor.height, area.center().z}),
                              {area.size().x, 1, area.size().z});
  item.look.color = ground.color.value_or(Color{{0.8F, 0.8F, 0.8F, 1}}).linear();
  item.takes_shadow = true;
  BlendState over = blend_state(BlendPreset::alpha);
  over.src = BlendFactor::one;
  item.state = {.depth_write = floor.shadow_only ? floor.cuts_scene : item.look.color.a == 1,
                .blend = over,
                .cull = Cull::back,
                .viewport = {0, 0, scene.size.x, scene.size.y},
                .polygon_offset = {1, 4}};
  return floor;
}

}  // namespace tessera
