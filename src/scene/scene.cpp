#include "scene/scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/limits.h"
#include "core/text.h"
#include "scene/fields.h"

namespace tessera {
namespace {

/// Names start paths, so each must lead to one place only.
void check_names(const Fields& f, const Scene& scene) {
  std::map<std::string_view, std::pair<std::string_view, size_t>> owners;
  const auto check = [&](std::string_view list_name, const auto& items) {
    const Place list = f.place().at(list_name);
    for (size_t i = 0; i < items.size(); ++i) {
      const std::string& name = items[i].name;
      if (name.empty()) continue;
      const auto [owner, is_new] = owners.try_emplace(name, list_name, i);
      std::string fault;
      if (!is_new) fault = fmt::format("repeats the name of {}.{}", owner->second.first, owner->second.second);
      if (name.find('.') != std::string::npos) fault = "holds a dot, which separates the parts of a path";
      if (std::ranges::count(top_level_keys(), name) > 0) fault = "is a top-level field of the scene";
      const Place item = list.at(i);
      if (!fault.empty()) item.at("name").error(fmt::format("\"{}\" {}; choose another name", name, fault));
    }
  };
  check("objects", scene.objects);
  if (scene.lights) check("lights", *scene.lights);
}

/// A few lines of text can ask for any number of large grids. Equal waves and equal spheres share one.
int64_t generated_cells(const Scene& scene) {
  std::set<std::array<double, 4>> shapes;
  int64_t cells = 0;
  for (const Object& object : scene.objects) {
    if (const auto* patch = std::get_if<Patch>(&object.geometry)) {
      cells += int64_t{patch->grid.x} * patch->grid.y * static_cast<int64_t>(patch->vertices.corner_count() / 4);
    } else if (const auto* wave = std::get_if<Wave>(&object.geometry)) {
      const glm::dvec2 segments = wave->segments;
      if (shapes.insert({wave->size.x, wave->size.y, segments.x, segments.y}).second)
        cells += int64_t{wave->segments.x} * wave->segments.y;
    } else if (const auto* sphere = std::get_if<Sphere>(&object.geometry)) {
      if (shapes.insert({sphere->radius, static_cast<double>(sphere->segments)}).second)
        cells += int64_t{sphere->segments} * sphere->segments / 2;
    }
  }
  return cells;
}

void check_limits(const Fields& f, const Scene& scene) {
  if (scene.samples != 1 && scene.samples != 4 && scene.samples != 16) {
    f.refuse("samples", fmt::format("found {}, expected 1, 4 or 16", scene.samples));
  }
  if (int64_t{scene.size.x} * scene.size.y > limits::image_pixels) {
    f.refuse("size", fmt::format("has more than the limit of {} pixels", with_commas(limits::image_pixels)));
  }
  if (constexpr int64_t most = 2 * limits::grid_cells;
      f.place().reading.error_count == 0 && generated_cells(scene) > most) {
    f.refuse("objects", fmt::format("its waves, spheres and patch grids have more cells than the limit of {} in all; "
                                    "use fewer segments",
                                    with_commas(most)));
  }
  if (!scene.lights) return;
  const auto shadows = std::ranges::count_if(*scene.lights, [](const Light& l) { return l.shadow.has_value(); });
  if (std::ssize(*scene.lights) > limits::lights || shadows > limits::shadow_lights) {
    f.refuse("lights", fmt::format("found {}, {} with shadows; the limits are {} and {}", scene.lights->size(), shadows,
                                   limits::lights, limits::shadow_lights));
  }
}

}  // namespace

Color Scene::background_color() const { return background.value_or(*parse_color("#e1e5eb")); }

std::string Scene::label(size_t object) const {
  return objects[object].name.empty() ? fmt::format("objects.{}", object) : objects[object].name;
}

void describe(Fields& f, Tolerance& tolerance) {
  f.title("tolerance", "How `tessera test` compares this scene with its goldens. See [Regression](regression.md).");
  f("exact", tolerance.exact, "Allows no difference at all.");
  f("max_channel_difference", tolerance.max_channel_difference,
    "A pixel differs if a channel is further off than this. Explicit limits replace the default verdict.", {0, 255});
  f("max_differing_pixels", tolerance.max_differing_pixels, "How many pixels may differ.", not_negative);
  f("max_differing_percent", tolerance.max_differing_percent, "What share of the pixels may differ.", {0, 100});
  f("ignore", tolerance.ignore, "Regions that are not compared.");
  f("ignore_mask", tolerance.ignore_mask, "An image of the same size, white where nothing is compared.");
  f.refuse_if(tolerance.exact && (tolerance.max_channel_difference || tolerance.max_differing_pixels ||
                                  tolerance.max_differing_percent),
              "exact", "allows no difference, but a limit is given too; keep one of them");
}

void describe(Fields& f, Scene& scene) {
  f.title("scene", "The top level of a scene file.");
  std::string schema_address;
  int version = scene_format_version;
  f("$schema", schema_address, "Where an editor finds the JSON Schema that `tessera schema` prints.");
  f("version", version, "The format's version.", {.min = 1});
  if (version > scene_format_version) {
    f.refuse("version", fmt::format("found {}, but this tessera reads scenes up to version {}; upgrade tessera",
                                    version, scene_format_version));
    return f.give_up();
  }
  constexpr Rule frame_count{1, limits::frames};
  f("size", scene.size, "Width and height in pixels.", {1, limits::image_side});
  f("samples", scene.samples, "Antialiasing: 1 (none), 4 or 16 samples to a pixel.");
  f("background", scene.background, "With alpha below 1, the PNG has straight alpha. Default `#e1e5eb`.");
  f("time", scene.time, "Seconds. Frame k shows `time + k / fps`.", {-1e9, 1e9});
  f("frames", scene.frames, "How many frames to draw. Default 1.", frame_count);
  f("fps", scene.fps, "Frames in a second.", {1e-3, 1e4});
  f("turntable", scene.turntable, "The camera makes a full turn in so many frames. `frames` defaults to it.",
    frame_count);
  f("camera", scene.camera, "The view.");
  f("lights", scene.lights, "Replaces the default lamps, or those in model files, and leaves `ambient` as it is.");
  f("ambient", scene.ambient,
    "The strength of the environment's light. At 1, a white matte surface has a linear value "
    "of about 1.",
    not_negative);
  f("environment", scene.environment, "Where ambient light and reflections come from.");
  f("exposure", scene.exposure, "Brightens lit surfaces by so many stops.", {-40, 40});
  f("tone_mapping", scene.tone_mapping,
    "How lit surfaces' linear light is brought into range; `neutral` is Khronos "
    "PBR Neutral.");
  f("ground", scene.ground, "A floor under the scene.");
  f("ssao", scene.ssao, "Ambient occlusion.");
  f("objects", scene.objects, "What is drawn.", required);
  f("keyframes", scene.keyframes, "Fields that change with time, by their paths.");
  f("sweep", scene.sweep, "Fields to vary, by their paths: each a list of values, or text such as `\"1..64\"`.");
  f("tolerance", scene.tolerance, "For `tessera test`.");
  // Listing the top-level keys describes an empty scene, which must not ask for them again.
  if (!f.has("objects")) return;
  check_limits(f, scene);
  check_names(f, scene);
}

const std::vector<std::string>& top_level_keys() {
  static const std::vector<std::string> keys = [] {
    Reading nothing;
    const Place place{nothing};
    const Value empty = Value::Members();
    Fields fields(place, empty);
    Scene scene;
    describe(fields, scene);
    return fields.keys();
  }();
  return keys;
}

Value scene_schema() {
  Definitions definitions;
  Fields fields(definitions);
  Scene scene;
  describe(fields, scene);
  Value::Members schema{{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", "tessera scene"}};
  const Value top = fields.schema();
  schema.insert(schema.end(), top.members()->begin(), top.members()->end());
  return Value(schema).with("$defs", definitions);
}

}  // namespace tessera
