#include "render/draw/painter.h"

#include <bit>
#include <glm/ext/matrix_transform.hpp>

#include "core/error.h"
#include "core/hash.h"
#include "render/draw/scissor_guard.h"
#include "render/draw/user_bindings.h"
#include "render/setup/shapes.h"

namespace tessera {
namespace {

/// llvmpipe silently corrupts a draw that generates more tessellated vertices than this.
constexpr uint64_t tessellated_vertices_per_draw = 65'535;

/// llvmpipe keeps all that is drawn in memory until it is rasterised. Waiting for the work before last, every so many
/// primitives, bounds that memory and still lets the two overlap.
constexpr uint64_t primitives_between_fences = 40'000;

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The most that one of an item's primitives or patches can turn into.
PatchCounts worst_case(const DrawItem& item) {
  if (!item.tessellation) return {1, 1};
  Tessellation worst = *item.tessellation;
  if (item.shader && item.shader->makes_primitives()) {
    // The user's stage chooses the domain and spacing, and perhaps the levels.
    const double level = std::max(std::ranges::max(worst.outer), std::ranges::max(worst.inner)) + 1;
    worst = {};
    worst.set_all_levels(item.shader->has(Stage::control) ? max_tessellation_level : level);
  }
  return count_patch(worst);
}

Viewpoint viewpoint_for(const DrawItem& item, const Pass& pass, const Setup& setup, const Rect& viewport) {
  if (pass.viewpoint) return *pass.viewpoint;
  auto [view, projection] = camera_for(item.space, setup);
  if (pass.jitter != glm::dvec2(0) && item.space != ItemSpace::screen) {
    const glm::dvec2 shift = 2.0 * pass.jitter / glm::max(glm::dvec2(viewport.width, viewport.height), 1.0);
    projection = glm::translate(glm::dmat4(1), {shift, 0}) * projection;
  }
  return {view, projection};
}

}  // namespace

Painter::Painter(bool software)
    : software_(software),
      no_shadow_(gl::make_texture(GL_TEXTURE_2D, GL_DEPTH_COMPONENT24, {1, 1})),
      screen_(screen_geometry()) {
  constexpr GLfloat furthest = 1;
  glTextureSubImage2D(no_shadow_, 0, 0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &furthest);
  glTextureParameteri(no_shadow_, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glBindVertexArray(vertex_array_);
  glDisable(GL_DITHER);
}

Painter::~Painter() { glDeleteSync(fence_); }

void Painter::begin_frame(const Setup& setup) {
  resources_.trim();
  setup_ = &setup;
  frame_start_ = std::chrono::steady_clock::now();
  ++frame_;
  if (takes_shortcuts()) bind_quick_uniforms(quick_uniforms_, setup);
  use_effects({}, 0);
}

void Painter::use_effects(const Effects& effects, GLuint shadow_map) {
  lighting_ = lighting_defines(*setup_, effects);
  if (takes_shortcuts()) lighting_ += "#define QUICK_UNIFORMS\n";
  shadow_map_ = shadow_map != 0 ? shadow_map : no_shadow_;
}

const gl::Program& Painter::use(const std::shared_ptr<CachedProgram>& cached) {
  glUseProgram(cached->program.name());
  if (std::exchange(cached->frame, frame_) != frame_) set_frame_uniforms(cached->program, *setup_);
  return cached->program;
}

const gl::Program& Painter::use(const Variant& variant) {
  try {
    return use(resources_.program(variant.key(), [&] {
      // What has been drawn so far can be rasterised while this compiles.
      glFlush();
      return variant.stages();
    }));
  } catch (const Error& error) {
    const auto& shader = variant.item.shader;
    if (!shader)
      fail_environment("the driver refuses one of tessera's own shaders; try --device software\n{}", error.what());
    const bool cut_off = variant.item.tessellation && shader->has(Stage::vertex) && shader->has(Stage::fragment) &&
                         !shader->has(Stage::evaluation);
    fail_input("{}\n  in {}{}", error.what(), shader->place,
               cut_off
                   ? "; the object is tessellated, so your vertex outputs need an \"evaluation\" stage to pass them on"
                   : "");
  }
}

void Painter::bind_textures(const DrawItem& item, const gl::Program& program) {
  constexpr std::array names{"ts_base_map", "ts_finish_map", "ts_normal_map", "ts_occlusion_map", "ts_emissive_map"};
  for (int kind = 0; kind < map_count; ++kind) {
    const Map& map = item.look.maps[kind];
    if (map.image && program.uses(names[kind]))
      resources_.bind(kind, *map.image, item.look.is_srgb(kind), map.sampling);
  }
  if (item.height_map) resources_.bind(displacement_unit, *item.height_map);
}

void Painter::draw(const DrawItem& item, const Pass& pass) {
  PipelineState state = item.state;
  if (pass.adjust) pass.adjust(item, state);
  const DrawContext context{*setup_, pass, item, viewpoint_for(item, pass, *setup_, state.viewport), state};
  // A user's shader is compiled even out of view, so that its faults never pass unseen.
  const bool unseen = pass.viewpoint ? outside_view(pass.viewpoint->projection * pass.viewpoint->view * item.transform,
                                                    item.local_bounds)
                                     : intersection(item.extent, pass.window).empty();
  if (unseen && !item.shader && !pass.in_one_piece) return;

  const Variant variant(item, pass.output, *setup_, lighting_);
  const gl::Program& program = use(variant);
  set_draw_uniforms(program, context);
  bind_textures(item, program);
  std::vector<Feed> own_feeds;
  if (item.shader) {
    set_user_uniforms(program, context, resources_, item.takes_shadow ? shadow_map_ : GLuint{no_shadow_});
    if (item.shader->has(Stage::vertex)) own_feeds = user_feeds(program, context);
  }
  const std::vector<Feed>& feeds = item.shader && item.shader->has(Stage::vertex) ? own_feeds : built_in_feeds();
  const ShaderSource* fragment = variant.user_fragment ? item.shader->source(Stage::fragment) : nullptr;
  if (fragment != nullptr && !pass.in_one_piece && (fragment->mentions("for") || fragment->mentions("while"))) {
    submit_in_bands(context, feeds);
  } else {
    submit_scissored(context, feeds, state.scissor);
  }
  if (item.shader && glGetError() == GL_INVALID_OPERATION) {
    fail_input("{}: the GL refused to draw; check that each stage takes the kind of primitive that it is given",
               item.shader->place);
  }
}

void Painter::submit_scissored(const DrawContext& draw, const std::vector<Feed>& feeds,
                               const std::optional<Rect>& scissor) {
  PipelineState state = draw.state;
  state.scissor = scissor;
  gl::apply(state, draw.pass.window);
  if (draw.pass.output == Output::surface && draw.item.space != ItemSpace::world) {
    glColorMaski(0, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  }
  if (!scissor || !software_ || draw.pass.multisampled == nullptr) return submit(draw, feeds);
  const Rect& window = draw.pass.window;
  keep_pixels_beside(*draw.pass.multisampled,
                     {scissor->x - window.x, window.bottom() - scissor->bottom(), scissor->width, scissor->height},
                     resources_, [&] { submit(draw, feeds); });
}

void Painter::submit(const DrawContext& draw, const std::vector<Feed>& feeds) {
  const DrawItem& item = draw.item;
  const Geometry& geometry = *item.geometry;
  const bool each_vertex = item.as_points && !item.tessellation;
  const size_t corners = each_vertex ? 1 : geometry.corners;
  const GLenum mode = item.tessellation ? GL_PATCHES
                      : corners == 3    ? GL_TRIANGLES
                      : corners == 2    ? GL_LINES
                                        : GL_POINTS;
  if (item.tessellation) glPatchParameteri(GL_PATCH_VERTICES, geometry.corners);
  const PatchCounts each = worst_case(item);
  const size_t step =
      corners * (item.tessellation ? tessellated_vertices_per_draw / each.vertices : primitives_between_fences);
  const bool may_skip = geometry.batches.size() > 1 && !item.tessellation && item.bounded() && !draw.pass.in_one_piece;
  const glm::dmat4 to_clip = draw.viewpoint.projection * draw.viewpoint.view * item.transform;

  const auto visible = draw.pass.visible.find(&item);

  for (size_t index = 0; index < geometry.batches.size(); ++index) {
    const Batch& batch = geometry.batches[index];
    const std::vector<uint32_t>* chosen = visible != draw.pass.visible.end() ? &visible->second[index] : nullptr;
    if (chosen != nullptr ? chosen->empty() : may_skip && outside_view(to_clip, batch.bounds)) continue;
    const std::shared_ptr<const Upload> upload = resources_.upload(geometry, index);
    attach(vertex_array_, feeds, batch, *upload);
    Stream indices = each_vertex ? Stream() : batch.indices;
    if (chosen != nullptr) {
      indices = {chosen->data(), chosen->size(), 1, sizeof(uint32_t), Stream::Type::unsigned_32};
      glNamedBufferData(chosen_indices_, static_cast<GLsizeiptr>(indices.bytes()), indices.data, GL_STREAM_DRAW);
    }
    glVertexArrayElementBuffer(vertex_array_, chosen != nullptr ? chosen_indices_ : upload->buffer);
    const size_t total = indices.count > 0 ? indices.count : batch.attributes[position_slot].count;
    for (size_t first = 0; first < total; first += step) {
      const auto count = static_cast<GLsizei>(std::min(step, total - first));
      if (indices.count == 0) {
        glDrawArrays(mode, static_cast<GLint>(first), count);
      } else {
        const uintptr_t offset = (chosen != nullptr ? 0 : upload->index_offset) + first * indices.stride;
        glDrawElements(mode, count, gl_type(indices.type), std::bit_cast<const void*>(offset));
      }
      pace(count / corners * each.primitives, item);
    }
  }
}

/// A draw cannot be cancelled, so a fragment shader with loops gets a few rows at a time, more as it proves quick.
void Painter::submit_in_bands(const DrawContext& draw, const std::vector<Feed>& feeds) {
  const Rect area = intersection(draw.state.scissor.value_or(draw.pass.window), draw.pass.window);
  int rows = 8;
  for (int y = area.y; y < area.bottom();) {
    const auto start = std::chrono::steady_clock::now();
    submit_scissored(draw, feeds, intersection(area, {area.x, y, area.width, rows}));
    glFinish();
    check_time(draw.item);
    y += rows;
    if (seconds_since(start) < 0.1) rows = rows < 56 ? 56 : std::max(128, area.height / 256 * 64);
  }
}

void Painter::pace(uint64_t primitives, const DrawItem& item) {
  unpaced_primitives_ += primitives;
  if (unpaced_primitives_ < primitives_between_fences) return;
  unpaced_primitives_ = 0;
  GLsync earlier = std::exchange(fence_, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
  glFlush();
  if (earlier != nullptr) glClientWaitSync(earlier, 0, GL_TIMEOUT_IGNORED);
  glDeleteSync(earlier);
  check_time(item);
}

void Painter::check_time(const DrawItem& item) const {
  if (seconds_since(frame_start_) < setup_->time_limit_seconds) return;
  const ShaderSource* fragment = item.shader ? item.shader->source(Stage::fragment) : nullptr;
  fail_input("{}: drawing {} took longer than the time limit of {} s; simplify it, or raise --time-limit",
             setup_->frame->file, fragment != nullptr ? fragment->files.front().string() : setup_->label(item),
             setup_->time_limit_seconds);
}

void Painter::draw_screen(std::string_view fragment, bool lit, const PipelineState& state, const Rect& window,
                          const std::function<void(const gl::Program&)>& set_uniforms) {
  const std::string_view defines = lit ? std::string_view(lighting_) : "";
  set_uniforms(use(resources_.program(hash_of(fragment, defines), [&] { return screen_stages(fragment, defines); })));
  gl::apply(state, window);
  attach(vertex_array_, built_in_feeds(), screen_.batches[0], *resources_.upload(screen_, 0));
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

std::optional<int> Painter::output_location(const DrawItem& item, const std::string& name) {
  const Variant variant(item, Output::color, *setup_, lighting_);
  if (!variant.user_fragment || std::ranges::count(item.shader->settings->outputs, name) == 0) return std::nullopt;
  const GLint location = glGetFragDataLocation(use(variant).name(), name.c_str());
  if (location < 0)
    fail_input("{}.outputs: the fragment shader has no output \"{}\"; correct the name", item.shader->place, name);
  return location;
}

}  // namespace tessera
