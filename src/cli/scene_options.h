#pragma once

#include "batch/input.h"
#include "batch/pipeline.h"
#include "cli/command.h"

namespace tessera {

/// The options of every command that reads a scene.
struct SceneOptions {
  std::string size;
  std::vector<std::string> settings;
  std::string device;
  std::vector<std::string> allowed_folders;
  std::optional<double> time_limit;

  /// Appends --size, --set, --device, --allow-dir and --time-limit.
  void declare(std::vector<Option>& options);

  Changes changes() const;
  AssetOptions assets(bool strict) const;
  DeviceChoice device_or(DeviceChoice::Kind fallback) const;
};

}  // namespace tessera
