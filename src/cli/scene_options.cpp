#include "cli/scene_options.h"

#include "core/text.h"

namespace tessera {

void SceneOptions::declare(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {{"--size", "WxH", &size, "The picture's size in pixels."},
       {"--set", "PATH=VALUE", &settings, "Sets a field, such as camera.fov=40 or dome.level=8. Repeatable."},
       {"--device", "N|software|auto", &device, "Which of `tessera devices` draws; auto prefers hardware."},
       {"--allow-dir", "DIR", &allowed_folders, "A further folder that models may read files from. Repeatable."},
       {"--time-limit", "SECONDS", &time_limit, "For importing one model or drawing one frame. Default 120."}});
}

Changes SceneOptions::changes() const {
  Changes changes;
  if (!size.empty()) {
    const std::string lower = lowercase(size);
    const auto sides = split(lower, 'x');
    if (sides.size() != 2 || !parse_integer(sides[0]) || !parse_integer(sides[1])) {
      fail_input("--size: found \"{}\", expected a width and a height, such as 1920x1080", size);
    }
    changes.settings.push_back({"size", Value::List{*parse_integer(sides[0]), *parse_integer(sides[1])}});
  }
  for (const std::string& setting : settings) {
    const auto [path, text] = split_assignment(setting, "--set");
    changes.settings.push_back({path, parse_value(text)});
  }
  return changes;
}

AssetOptions SceneOptions::assets(bool strict) const {
  if (time_limit && (*time_limit <= 0 || *time_limit > 1e6))
    fail_input("--time-limit: found {}, expected seconds above 0, up to 1e6", *time_limit);
  for (const std::string& folder : allowed_folders) {
    if (std::error_code error; !fs::is_directory(folder, error))
      fail_input("--allow-dir {}: there is no such folder", folder);
  }
  return {{allowed_folders.begin(), allowed_folders.end()},
          strict,
          time_limit.value_or(limits::default_time_limit_seconds)};
}

DeviceChoice SceneOptions::device_or(DeviceChoice::Kind fallback) const {
  return device.empty() ? DeviceChoice{fallback} : parse_device(device);
}

}  // namespace tessera
