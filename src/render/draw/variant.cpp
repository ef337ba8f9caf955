#include "render/draw/variant.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/hash.h"
#include "render/setup/user_shader.h"

namespace tessera {
namespace {

constexpr std::string_view version = "450 core";

class Defines {
 public:
  explicit Defines(std::string& text) : text_(text) {}
  void flag(std::string_view name, bool on = true, std::string_view suffix = {}) const {
    if (on) text_.append("#define ").append(name).append(suffix).push_back('\n');
  }
  void value(std::string_view name, std::string_view text) const {
    text_.append("#define ").append(name).append(" ").append(text).push_back('\n');
  }
  void value(std::string_view name, size_t number) const { value(name, std::to_string(number)); }

 private:
  std::string& text_;
};

std::string unit_defines() {
  return fmt::format(
      "#define UNIT_DISPLACEMENT {}\n#define UNIT_ENVIRONMENT {}\n#define UNIT_OCCLUSION {}\n"
      "#define UNIT_CONTACT {}\n#define UNIT_SHADOWS {}\n",
      +displacement_unit, +environment_unit, +occlusion_unit, +contact_unit, +first_shadow_unit);
}

int shadow_taps(double softness) {
  if (softness <= 1) return softness > 0 ? 4 : 1;
  return softness <= 2 ? 12 : softness <= 4 ? 24 : 48;
}

bool user_has(const DrawItem& item, Stage stage) { return item.shader && item.shader->has(stage); }

/// The user's stage that feeds the fragment stage, if tessera's does not.
const ShaderSource* last_user_stage(const DrawItem& item) {
  if (!item.shader) return nullptr;
  if (item.shader->has(Stage::geometry)) return item.shader->source(Stage::geometry);
  return item.shader->source(item.tessellation ? Stage::evaluation : Stage::vertex);
}

void define_tessellation(const Defines& defines, const DrawItem& item, const Setup& setup) {
  const Tessellation& t = *item.tessellation;
  const bool own_attributes = !user_has(item, Stage::vertex) && !user_has(item, Stage::control);
  defines.flag("TESSELLATED");
  defines.flag("DOMAIN_", true, name_of(t.domain));
  defines.value("PATCH_SIZE", item.geometry->corners);
  defines.value("TESSELLATION", fmt::format("{}, {}_spacing, {}{}", name_of(t.domain), name_of(t.spacing),
                                            name_of(t.winding), item.as_points ? ", point_mode" : ""));
  defines.flag("PATCH_ATTRIBUTES",
               own_attributes && (item.geometry->has(uv_slot) || item.geometry->has(color_slot) || item.smoothing));
  defines.flag("PATCH_UVS", item.geometry->has(uv_slot) || (item.mesh && item.geometry->has(second_uv_slot)));
  defines.flag("CLIP_SPACE_PATCH", user_has(item, Stage::vertex) && projects(*item.shader->settings));
  defines.flag("LOD", t.lod.has_value());
  defines.flag("LOD_PERSPECTIVE", t.lod && (t.lod->distance || !setup.view.orthographic));
  if (item.smoothing) defines.flag("SMOOTHING_", own_attributes, name_of(*item.smoothing));
  if (item.patch == nullptr) return;
  defines.flag("BEZIER", item.patch->surface == Surface::bezier);
  defines.flag("GRID", own_attributes && item.geometry->has(second_uv_slot));
  defines.flag("DISPLACED", item.patch->displace.has_value());
  defines.flag("HANN", item.patch->displace && item.patch->displace->function);
}

struct Inputs {
  bool position = true;
  bool normal = false;
  bool uv = false;
  bool second_uv = false;
  bool color = false;
  bool tangent = false;
};

/// What tessera's fragment stage can read. A user's stage says so by declaring the documented names.
Inputs fragment_inputs(const Defines& defines, const DrawItem& item) {
  const Geometry& geometry = *item.geometry;
  const ShaderSource* user = last_user_stage(item);
  if (user == nullptr) {
    return {.normal = geometry.has(normal_slot) || item.tessellation,
            .uv = geometry.has(uv_slot) || item.tessellation || item.space == ItemSpace::screen,
            .second_uv = geometry.has(second_uv_slot),
            .color = geometry.has(color_slot),
            .tangent = geometry.has(tangent_slot) && !item.tessellation};
  }
  // With a fragment stage of the user's own, these names may mean something else.
  if (item.shader->has(Stage::fragment)) return {.position = false};
  // A geometry stage's outputs cannot share the names of its inputs.
  const bool renamed = item.shader->has(Stage::geometry);
  const auto gives = [&](std::string_view type, const std::string& name) {
    const std::string output = (renamed ? "g_" : "v_") + name;
    if (renamed) defines.value("FRAGMENT_INPUT_" + name, output);
    return user->declares("out", type, output) || user->declares("varying", type, output);
  };
  return {.position = gives("vec3", "position"),
          .normal = gives("vec3", "normal"),
          .uv = gives("vec2", "uv"),
          .color = gives("vec4", "color")};
}

void define_maps(const Defines& defines, const Look& look, const Inputs& inputs, unsigned wanted) {
  constexpr std::array names{"BASE_MAP", "FINISH_MAP", "NORMAL_MAP", "OCCLUSION_MAP", "EMISSIVE_MAP"};
  bool any = false;
  for (int kind = 0; kind < map_count; ++kind) {
    const Map& map = look.maps[kind];
    const bool on_second = map.uv_set == 1 && inputs.second_uv;
    if (!map.image || (wanted >> kind & 1U) == 0 || !(on_second || inputs.uv)) continue;
    const char* uv = on_second ? "v_uv1" : "v_uv";
    defines.value(names[kind], map.uv_transform == glm::mat3(1) ? uv : fmt::format("MOVED({}, {})", kind, uv));
    any = true;
  }
  defines.flag("HAS_UV", any);
  defines.flag("HAS_UV1", any && inputs.second_uv);
  defines.flag("HAS_TANGENT", any && inputs.tangent && look.maps[normal_map].image);
}

void define_surface(const Defines& defines, const DrawItem& item, Output output) {
  const Look& look = item.look;
  const Inputs inputs = fragment_inputs(defines, item);
  const bool color = output == Output::color;
  // A blended surface casts the shadow of its more opaque half.
  const bool masked = look.alpha_mode == AlphaMode::mask ||
                      (output == Output::depth && item.transparent() && (look.maps[base_map].image || inputs.color));
  const bool needs_color = color || masked;
  const bool needs_normal = output == Output::surface || (color && (look.lit() || look.shading == Shading::normal));
  const bool faces = item.draws_faces();
  defines.flag("MASKED", masked);
  defines.flag("HAS_POSITION", inputs.position);
  defines.flag("HAS_COLOR", needs_color && inputs.color && !item.is_wire_overlay);
  defines.flag("LINEAR_COLORS",
               needs_color && inputs.color && look.linear_vertex_colors && last_user_stage(item) == nullptr);
  defines.flag("SRGB_COLORS", color && look.srgb_colors);
  define_maps(defines, look, inputs,
              (color ? ~0U : 0U) | (needs_color ? 1U << base_map : 0U) | (needs_normal ? 1U << normal_map : 0U));
  if (needs_normal) {
    defines.flag("HAS_NORMAL", inputs.normal && (look.shading != Shading::flat || !faces));
    defines.flag("FRONT_ONLY", faces && item.mesh && !item.look.double_sided && !item.object->state.cull);
    defines.flag("TRUE_WINDING", faces && item.geometry->convex && item.bounded());
    defines.flag("NO_FACE", !faces);
    defines.flag("NO_SURFACE", !faces && !inputs.normal);
  }
  if (!color) return;
  defines.flag("BLENDED", item.transparent());
  defines.flag("SHOW_NORMAL", look.shading == Shading::normal);
  defines.flag("SHOW_DEPTH", look.shading == Shading::depth);
  defines.flag("LIT", look.lit());
  defines.flag("GOURAUD", look.shading == Shading::gouraud && inputs.normal && last_user_stage(item) == nullptr);
  defines.flag("EMISSIVE", look.lit() && look.emissive != glm::vec3(0));
  // A place worked out from the pixel lies beside a wide line or point, in its own shadow.
  defines.flag("TAKES_SHADOWS", item.takes_shadow && (faces || inputs.position));
}

}  // namespace

std::string lighting_defines(const Setup& setup, const Effects& effects) {
  std::string text;
  const Defines defines(text);
  std::string each_shadow;
  size_t shadows = 0;
  size_t first_local = 0;
  for (const Lamp& lamp : setup.lamps) {
    if (lamp.shadow) {
      each_shadow += fmt::format("DO({}, {}, {}, {}) ", shadows++, lamp.is_local(),
                                 shadow_taps(lamp.shadow->settings.softness), lamp.shadow->views.size());
    }
    if (lamp.shadow || !lamp.is_local()) ++first_local;
  }
  defines.value("LIGHT_COUNT", setup.lamps.size());
  defines.value("SHADOW_COUNT", shadows);
  defines.value("FIRST_LOCAL_LIGHT", first_local);
  defines.value("EACH_SHADOW(DO)", each_shadow);
  defines.flag("TONE_", true, name_of(setup.scene().tone_mapping));
  if (setup.environment) defines.value("ENVIRONMENT_MAP", setup.environment->reflections.size());
  defines.flag("TURNED_ENVIRONMENT", setup.scene().environment.rotation != 0);
  defines.flag("LAST_LAMP_IS_SOFT", !setup.lamps.empty() && setup.lamps.back().soft);
  defines.flag("SSAO", effects.occlusion);
  defines.flag("CONTACT", effects.contact);
  return text;
}

Variant::Variant(const DrawItem& drawn, Output output, const Setup& setup, const std::string& lighting)
    : item(drawn),
      user_fragment(user_has(drawn, Stage::fragment) && !drawn.is_wire_overlay &&
                    (output == Output::color || output == Output::depth)) {
  defines.reserve(512);
  const Defines out(defines);
  out.value("CLIP_PLANES", item.state.clip_planes);
  out.value("WAVES", item.wave != nullptr ? item.wave->waves.size() : 0);
  if (item.tessellation) define_tessellation(out, item, setup);
  if (user_fragment) return;
  constexpr std::array outputs{"OUTPUT_COLOR", "OUTPUT_DEPTH", "OUTPUT_SURFACE", "OUTPUT_COUNT"};
  out.flag(outputs[static_cast<int>(output)]);
  define_surface(out, item, output);
  out.flag("FLOOR", item.is_ground() && output == Output::color);
  out.flag("SHADOW_ONLY", item.is_ground() && setup.floor->shadow_only);
  if (output == Output::color && item.look.lit()) defines += lighting;
}

uint64_t Variant::key() const {
  return hash_of(defines, user_fragment, item.space == ItemSpace::screen, item.shader ? item.shader->key : 0);
}

std::vector<StageSource> Variant::stages() const {
  const auto from_user = [&](Stage stage) { return stage == Stage::fragment ? user_fragment : user_has(item, stage); };
  const bool effect = item.space == ItemSpace::screen && user_fragment && !item.shader->moves_vertices();
  // ES sources stay ES where the whole program can be: of one version, and with no stage of tessera's but screen.vert.
  const std::string es = user_fragment ? effective_version(*item.shader->source(Stage::fragment)) : "";
  const bool stays_es =
      is_es_version(es) && !item.tessellation && !from_user(Stage::geometry) && item.state.clip_planes == 0 &&
      (effect || (from_user(Stage::vertex) && effective_version(*item.shader->source(Stage::vertex)) == es));
  const std::string all_defines = unit_defines() + defines;
  std::string renames;
  for (const char* name : {"position", "normal", "uv", "color"}) {
    renames += fmt::format("#ifdef FRAGMENT_INPUT_{0}\n#define v_{0} FRAGMENT_INPUT_{0}\n#endif\n", name);
  }
  std::vector<StageSource> sources;
  for (const Stage stage : all_stages) {
    if (from_user(stage)) {
      ShaderSource source = *item.shader->source(stage);
      // Mesa links a control stage to tessera's evaluation stage only if their versions give gl_out the same members.
      const std::string written = effective_version(source);
      if (stage == Stage::control && !from_user(Stage::evaluation) && !is_es_version(written) && written < version) {
        source.version = version;
      }
      sources.push_back(user_stage(stage, std::move(source), item.shader->defines, !stays_es));
    } else if (stage == Stage::vertex) {
      sources.push_back(
          built_in_stage(stage, effect ? "screen.vert" : "mesh.vert", stays_es ? es : version, all_defines));
    } else if (stage == Stage::control && item.tessellation && !from_user(Stage::evaluation)) {
      sources.push_back(built_in_stage(stage, "patch.tesc", version, all_defines));
    } else if (stage == Stage::evaluation && item.tessellation) {
      sources.push_back(built_in_stage(stage, "patch.tese", version, all_defines));
    } else if (stage == Stage::fragment) {
      const bool floor = defines.find("#define FLOOR\n") != std::string::npos;
      sources.push_back(built_in_stage(stage, floor ? "ground.frag" : "surface.frag", version, all_defines + renames));
    }
  }
  if (item.shader && item.state.clip_planes > 0 && last_user_stage(item) != nullptr) {
    const auto last = std::ranges::find_if(sources.rbegin(), sources.rend(),
                                           [](const StageSource& s) { return s.stage != Stage::fragment; });
    add_clip_planes(*last, item.state.clip_planes);
  }
  return sources;
}

std::vector<StageSource> screen_stages(std::string_view fragment, std::string_view defines) {
  return {built_in_stage(Stage::vertex, "screen.vert", version, ""),
          built_in_stage(Stage::fragment, fragment, version, unit_defines() + std::string(defines))};
}

}  // namespace tessera
