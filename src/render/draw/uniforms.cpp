#include "render/draw/uniforms.h"

#include <algorithm>
#include <bit>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>
#include <numbers>

namespace tessera {
namespace {

glm::dmat4 translation(const glm::dvec3& offset) { return glm::translate(glm::dmat4(1), offset); }

glm::vec4 cone_of(const Light& light) {
  if (light.type != LightType::spot) return {0, 0, 0, 1};
  const double outer = std::cos(glm::radians(light.angle));
  const double scale =
      1 / std::max(std::cos(glm::radians(light.inner_angle.value_or(0.8 * light.angle))) - outer, 1e-5);
  return glm::dvec4(-light.direction, -outer) * scale;
}

glm::vec4 place_of(const Lamp& lamp, const Setup& setup) {
  return lamp.is_local() ? glm::dvec4(lamp.light.position - setup.origin, 1) : glm::dvec4(-lamp.light.direction, 0);
}

glm::dmat4 to_shadow_map(const ShadowPlan& plan, const Setup& setup) {
  return shadow_matrix(plan, plan.views.size() > 1 ? glm::dmat4(1) : plan.views[0] * translation(setup.origin));
}

glm::vec4 eye_of(const Setup& setup) {
  const View& view = setup.view;
  return view.orthographic ? glm::dvec4(view.backward(), 0) : glm::dvec4(view.eye - setup.origin, 1);
}

double ambient_of(const Setup& setup) {
  const Scene& scene = setup.scene();
  const double mean = setup.environment && scene.environment.normalize ? setup.environment->mean_luminance() : 0;
  return mean > 0 ? scene.ambient / mean : scene.ambient;
}

void set_lamps(const gl::Program& program, const Setup& setup) {
  std::vector<glm::vec4> places;
  std::vector<glm::vec4> colors;
  std::vector<glm::vec4> cones;
  std::vector<glm::vec4> filters;
  std::vector<glm::mat4> matrices;
  std::vector<glm::mat4> plane_matrices;
  for (const Lamp& lamp : setup.lamps) {
    const Light& light = lamp.light;
    places.push_back(place_of(lamp, setup));
    colors.emplace_back(lamp.radiance, light.range ? 1 / (*light.range * *light.range) : 0);
    cones.push_back(cone_of(light));
    if (!lamp.shadow) continue;
    const ShadowPlan& plan = *lamp.shadow;
    const glm::dmat4 matrix = to_shadow_map(plan, setup);
    matrices.emplace_back(matrix);
    plane_matrices.emplace_back(glm::transpose(glm::inverse(matrix)));
    const double softness = plan.settings.softness;
    filters.emplace_back(1.0 / plan.side, softness,
                         plan.automatic_bias() ? plan.texel * std::sqrt(std::max(softness, 1.0)) : 0,
                         plan.settings.bias.value_or(0));
  }
  program.set("ts_light_places", places);
  program.set("ts_light_colors", colors);
  program.set("ts_light_cones", cones);
  program.set("ts_shadow_filters", filters);
  program.set("ts_shadow_matrices", matrices);
  program.set("ts_shadow_plane_matrices", plane_matrices);
}

void set_floor(const gl::Program& program, const Floor& floor, const glm::dvec3& origin) {
  program.set("ts_fade", glm::vec4(floor.centre - glm::dvec2(origin.x, origin.z), floor.fade));
  if (floor.contact == 0) return;
  const glm::dvec3 start = (origin - floor.contact_area.low) / floor.contact_area.size();
  program.set("ts_contact_place",
              glm::vec4(1 / floor.contact_area.size().x, 1 / floor.contact_area.size().z, start.x, start.z));
  program.set("ts_contact", floor.contact);
}

void set_waves(const gl::Program& program, const Wave& wave, double time) {
  constexpr double turn = 2 * std::numbers::pi;
  std::vector<glm::vec4> waves;
  waves.reserve(wave.waves.size());
  for (const SineWave& sine : wave.waves) {
    waves.emplace_back(glm::normalize(sine.direction) * (turn / sine.wavelength),
                       turn * std::fmod(time / sine.period, 1.0), sine.amplitude);
  }
  program.set("ts_waves", waves);
}

void set_tessellation(const gl::Program& program, const DrawItem& item, const Setup& setup) {
  const Tessellation& t = *item.tessellation;
  const glm::vec4 outer(t.outer[0], t.outer[1], t.outer[2], t.outer[3]);
  const glm::vec2 inner(t.inner[0], t.inner[1]);
  program.set("ts_outer", outer);
  program.set("ts_inner", inner);
  glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, &outer.x);
  glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, &inner.x);
  if (const auto& lod = t.lod) {
    const double pixel = setup.view.pixel_size(1, std::max(item.state.viewport.height, 1));
    program.set("ts_lod_view", glm::mat4(setup.view.matrix * item.transform));
    program.set("ts_lod", glm::vec4(lod->edge_pixels ? 1 / (pixel * *lod->edge_pixels) : 0,
                                    lod->distance.value_or(0) * lod->max_level, lod->min_level, lod->max_level));
  }
  if (item.patch == nullptr || !item.patch->displace) return;
  const Image16* heights = item.height_map ? &item.height_map->image : nullptr;
  const glm::vec2 step = heights != nullptr ? 1.0F / glm::vec2(heights->width, heights->height) : glm::vec2(1.0F / 256);
  program.set("ts_height", item.patch->displace->height);
  program.set("ts_steps", glm::vec4(step * glm::vec2(item.patch->grid), step));
}

void set_look(const gl::Program& program, const DrawItem& item) {
  const Look& look = item.look;
  program.set("ts_base_color", look.color);
  program.set("ts_finish", look.finish);
  program.set("ts_emissive", glm::vec4(look.emissive, item.transparent() ? 0.5F * look.color.a : look.alpha_cutoff));
  program.set("ts_handedness", item.state.mirrored ? -1.0 : 1.0);
  if (!program.uses("ts_uv_transforms")) return;
  std::array<glm::mat4, map_count> transforms{};
  for (int kind = 0; kind < map_count; ++kind) transforms[kind] = look.maps[kind].uv_transform;
  program.set("ts_uv_transforms", transforms);
}

void set_clip_planes(const gl::Program& program, const DrawContext& draw, const glm::dvec3& origin) {
  const glm::dmat4 to_clip_space = glm::transpose(glm::inverse(draw.viewpoint.projection * draw.viewpoint.view));
  std::vector<glm::vec4> from_origin;
  std::vector<glm::vec4> in_clip_space;
  for (const glm::dvec4& given : draw.item.object->state.clip_planes) {
    // llvmpipe clips by every distance that a shader writes, enabled or not.
    const glm::dvec4 plane = draw.state.clip_planes > 0 ? given : glm::dvec4(0, 0, 0, 1);
    from_origin.emplace_back(glm::dvec3(plane), glm::dot(plane, glm::dvec4(origin, 1)));
    in_clip_space.emplace_back(to_clip_space * plane);
  }
  program.set("ts_clip_planes", from_origin);
  program.set("ts_clip_space_planes", in_clip_space);
}

/// From gl_FragCoord to the world.
glm::dmat4 window_to_world(const DrawContext& draw) {
  const Rect& window = draw.pass.window;
  const Rect& view = draw.state.viewport;
  glm::dmat4 to_clip = glm::scale(translation(glm::dvec3(-1)), {2.0 / view.width, 2.0 / view.height, 2});
  to_clip = glm::translate(to_clip, {window.x - view.x, view.bottom() - window.bottom(), 0});
  return glm::inverse(draw.viewpoint.projection * draw.viewpoint.view) * to_clip;
}

}  // namespace

glm::dmat4 shadow_matrix(const ShadowPlan& plan, const glm::dmat4& view) {
  return glm::scale(translation(glm::dvec3(0.5)), glm::dvec3(0.5)) * plan.projection * view;
}

glm::dmat3 normal_matrix(const glm::dmat4& matrix) {
  // Cofactors, unlike the inverse, also exist where a scale is 0.
  const glm::dmat3 m(matrix);
  const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
  const double size =
      std::max({glm::length(cofactors[0]), glm::length(cofactors[1]), glm::length(cofactors[2]), 1e-300});
  return cofactors / std::copysign(size, glm::determinant(m));
}

void set_frame_uniforms(const gl::Program& program, const Setup& setup) {
  const Scene& scene = setup.scene();
  const View& view = setup.view;
  if (setup.environment) program.set("ts_irradiance", setup.environment->irradiance);
  program.set("ts_ambient", ambient_of(setup));
  program.set("ts_environment_turn",
              glm::mat3(glm::rotate(glm::dmat4(1), -glm::radians(scene.environment.rotation), {0, 1, 0})));
  program.set("ts_exposure", std::exp2(scene.exposure));
  program.set("ts_eye", eye_of(setup));
  program.set("ts_view_depth", glm::vec4(-view.backward(), glm::dot(view.eye - setup.origin, view.backward())));
  set_lamps(program, setup);
  if (setup.floor) set_floor(program, *setup.floor, setup.origin);
}

void bind_quick_uniforms(GLuint buffer, const Setup& setup) {
  struct QuickUniforms {
    glm::vec3 eye;
    float ambient;
    std::array<glm::vec3, 2> light_places;
    std::array<glm::vec3, 2> light_colors;
    glm::mat4x3 shadow_matrix;
  } values{.eye = eye_of(setup), .ambient = static_cast<float>(ambient_of(setup))};
  for (size_t i = 0; i < 2 && i < setup.lamps.size(); ++i) {
    const Lamp& lamp = setup.lamps[i];
    values.light_places[i] = place_of(lamp, setup);
    values.light_colors[i] = lamp.radiance;
    if (i == 0 && lamp.shadow) values.shadow_matrix = glm::mat4x3(to_shadow_map(*lamp.shadow, setup));
  }
  // No GL asks for a wider alignment than this.
  struct alignas(256) Block {
    uint64_t pair;
  };
  const auto pairs = std::bit_cast<std::array<uint64_t, 14>>(values);
  std::array<Block, pairs.size()> blocks{};
  std::ranges::transform(pairs, blocks.begin(), [](uint64_t pair) { return Block{pair}; });
  glNamedBufferData(buffer, sizeof blocks, blocks.data(), GL_STREAM_DRAW);
  for (GLuint i = 0; i < blocks.size(); ++i) {
    glBindBufferRange(GL_UNIFORM_BUFFER, i, buffer, i * GLintptr{sizeof(Block)}, sizeof(glm::vec4));
  }
}

void set_draw_uniforms(const gl::Program& program, const DrawContext& draw) {
  const DrawItem& item = draw.item;
  const glm::dvec3 origin = item.space == ItemSpace::world ? draw.setup.origin : glm::dvec3(0);
  const glm::dmat4 to_clip = draw.viewpoint.projection * draw.viewpoint.view * item.transform;
  program.set("ts_model_view_projection", glm::mat4(to_clip));
  if (item.shader && program.uses("ts_clip_to_object"))
    program.set("ts_clip_to_object", glm::mat4(glm::inverse(to_clip)));
  if (program.uses("ts_model")) program.set("ts_model", glm::mat4(translation(-origin) * item.transform));
  if (program.uses("ts_normal_matrix")) program.set("ts_normal_matrix", glm::mat3(normal_matrix(item.transform)));
  if (program.uses("ts_window_to_world")) program.set("ts_window_to_world", glm::mat4(window_to_world(draw)));
  program.set("ts_window_origin", glm::vec2(draw.pass.window.x, draw.setup.scene().size.y - draw.pass.window.bottom()));
  program.set("ts_id", static_cast<double>(item.object_index + 1));
  set_look(program, item);
  if (item.wave != nullptr) set_waves(program, *item.wave, draw.setup.scene().time);
  if (item.tessellation) set_tessellation(program, item, draw.setup);
  if (item.state.clip_planes > 0) set_clip_planes(program, draw, origin);
}

}  // namespace tessera
