#include "batch/batch.h"
#include "batch/watch.h"
#include "cli/commands.h"
#include "cli/scene_options.h"
#include "core/text.h"

namespace tessera {
namespace {

std::vector<Aov> parse_aovs(const std::string& list) {
  std::vector<Aov> aovs;
  if (list.empty()) return aovs;
  Reading reading{.file = "--aov"};
  for (const std::string_view name : split(list, ',')) {
    int index = 0;
    read_name(Place{reading}, trim(name), names_of(Aov()), index);
    if (std::ranges::count(aovs, static_cast<Aov>(index)) == 0) aovs.push_back(static_cast<Aov>(index));
  }
  if (reading.error_count > 0) throw Error(Status::bad_input, join(reading.errors, "\n"));
  return aovs;
}

/// `render` and `sweep` differ only in whether the command line varies anything.
struct RenderOptions {
  std::vector<std::string> inputs;
  std::vector<std::string> varied;
  SceneOptions scene;
  BatchOptions batch;
  std::string sheet;
  std::string csv;
  std::string shard;
  std::string aovs;
  std::optional<int> frames;
  std::optional<int> turntable;
  bool strict = false;
  bool watch = false;
  bool is_sweep = false;

  std::vector<Option> declare() {
    std::vector<Option> options{
        {is_sweep ? "SCENE" : "INPUT", "", &inputs, "Scenes (.json, or - for standard input), models or .frag shaders.",
         true},
        {"-o,--output", "OUT", &batch.output,
         "A .png, .jpg, .gif, .mp4 or .webm file, a folder/, or - for standard output. It may hold {name}, {frame}, "
         "{index} and varied paths, padded as in {frame:04}."}};
    if (is_sweep) {
      options.push_back({"--vary", "PATH=VALUES", &varied,
                         "Values such as 1..64, 1..8:0.5 or 1,2,4. Repeatable; the last changes fastest."});
    }
    scene.declare(options);
    options.insert(
        options.end(),
        {{"--frames", "N", &frames, "How many frames of the animation to draw."},
         {"--turntable", "N", &turntable, "Turns the camera a full circle in N frames."},
         {"--aov", "LIST", &aovs, "Also saves any of depth, normal, id, stencil, shadow, occlusion, overdraw."},
         {"--sheet", "FILE", &sheet, "Writes a labelled contact sheet; and without -o, nothing else."},
         {"--csv", "FILE", &csv, "Writes a row for each frame."},
         {"--json", "", &batch.json, "Prints the renderer, and each frame's file, values and primitives."},
         {"--reference", "PATH=VALUE|first|last", &batch.reference,
          "Adds to --csv and --json how each frame differs from the one with this value."},
         {"--shard", "I/N", &shard, "Draws only the Ith of N even shares; see `tessera merge`."},
         {"--skip-existing", "", &batch.skip_existing,
          "Leaves the frames whose files are there. A sheet draws them again."},
         {"--strict", "", &strict, "Fails where a model's texture or material file is missing."},
         {"--watch", "", &watch, "Draws again whenever a file that was used changes."}});
    return options;
  }

  Changes changes() const {
    Changes all = scene.changes();
    if (turntable) all.settings.push_back({"turntable", *turntable});
    if (frames || turntable) all.settings.push_back({"frames", frames ? *frames : *turntable});
    for (const std::string& text : varied) {
      const auto [path, values] = split_assignment(text, "--vary");
      all.axes.push_back({path, parse_values(values, "--vary " + path)});
    }
    return all;
  }

  Status run() {
    batch.sheet = sheet;
    batch.csv = csv;
    if (!shard.empty()) batch.shard = parse_shard(shard);
    batch.pipeline = {scene.device_or(DeviceChoice::Kind::hardware_first),
                      {parse_aovs(aovs), batch.json || !csv.empty()}};
    if (!batch.reference.empty() && !batch.json && csv.empty())
      fail_input("--reference: its results go to --csv or --json; add one");
    if (!aovs.empty() && !batch.writes_frames()) fail_input("--aov: its files go beside the frames; add -o");
    const std::vector<fs::path> paths(inputs.begin(), inputs.end());
    const Changes all_changes = changes();
    const auto once = [&](Assets& assets) {
      const std::vector<Input> loaded = load_inputs(paths, all_changes);
      for (const Input& input : loaded) {
        if (!is_sweep || !input.sequence || !input.sequence->axes().empty()) continue;
        fail_input("{}: nothing is varied; add --vary PATH=VALUES, or a \"sweep\" to the scene", input.path.string());
      }
      return run_batch(loaded, assets, batch);
    };
    if (watch) watch_files(paths, scene.assets(strict), once);
    Assets assets(scene.assets(strict));
    return once(assets);
  }
};

}  // namespace

Command render_command() {
  auto options = std::make_shared<RenderOptions>();
  return {"render",
          "Draws scenes, models or fragment shaders.",
          {"tessera render scenes/dome.json -o dome.png", "tessera render scenes/wave.json --frames 30 -o wave.gif",
           "tessera render scenes/models/lighthouse.obj --turntable 12 -o 'spin/{frame:02}.png'"},
          options->declare(),
          [options] { return options->run(); }};
}

Command sweep_command() {
  auto options = std::make_shared<RenderOptions>(RenderOptions{.is_sweep = true});
  return {"sweep",
          "Draws every combination of some fields' values.",
          {"tessera sweep scenes/dome.json --vary dome.level=1..64 -o 'dome/{dome.level:02}.png'",
           "tessera sweep scenes/dome.json --vary dome.spacing=equal,fractional_odd --vary dome.level=2..5:0.5 --sheet "
           "sheet.png"},
          options->declare(),
          [options] { return options->run(); }};
}

}  // namespace tessera
