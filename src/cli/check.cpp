#include "cli/commands.h"
#include "cli/scene_options.h"
#include "core/log.h"
#include "core/text.h"
#include "render/setup/setup.h"

namespace tessera {
namespace {

struct CheckOptions {
  std::vector<std::string> inputs;
  SceneOptions scene;
  bool strict = false;

  Status run() const {
    scene.device_or({});
    Assets assets(scene.assets(strict));
    Status status = Status::ok;
    for (const Input& input : load_inputs(std::vector<fs::path>(inputs.begin(), inputs.end()), scene.changes())) {
      try {
        if (input.error) throw Error(*input.error);
        for (const size_t start : input.sequence->variant_starts()) set_up(input.sequence->frame(start), assets, false);
        log_line(fmt::format("{}: ok, {}", input.sequence->document().file, counted(input.sequence->size(), "frame")));
      } catch (...) {
        const Error error = current_error();
        log_error(error.what());
        status = std::max(status, error.status());
      }
    }
    return status;
  }
};

}  // namespace

Command check_command() {
  auto options = std::make_shared<CheckOptions>();
  Command command{"check",
                  "Validates scenes and the files that they use, with no GL. Shaders are read but not compiled.",
                  {"tessera check scenes/dome.json scenes/wave.json"},
                  {{"SCENE", "", &options->inputs, "Scenes, models or .frag shaders.", true},
                   {"--strict", "", &options->strict, "Fails where a model's texture or material file is missing."}},
                  [options] { return options->run(); }};
  options->scene.declare(command.options);
  return command;
}

}  // namespace tessera
