#include "cli/commands.h"
#include "core/files.h"
#include "gl/context.h"
#include "scene/json.h"

namespace tessera {
namespace {

Status print_devices(bool json) {
  Value::List list;
  std::string text;
  std::string problems;
  size_t usable = 0;
  for (const DeviceInfo& device : list_devices()) {
    const bool works = device.problem.empty();
    usable += works ? 1 : 0;
    if (!works) problems = device.problem;
    text += fmt::format("{}  {}  {}\n", device.number, device.software ? "software" : "hardware",
                        works ? device.renderer + ", OpenGL " + device.version : "not usable");
    list.emplace_back(Value::Members{{"device", device.number},
                                     {"software", device.software},
                                     {"usable", works},
                                     {"renderer", device.renderer},
                                     {"version", device.version},
                                     {"problem", device.problem}});
  }
  print(json ? to_json(Value().with("devices", list), 2) + '\n' : text);
  if (usable == 0) throw Error(Status::environment, problems);
  return Status::ok;
}

}  // namespace

Command devices_command() {
  auto json = std::make_shared<bool>(false);
  return {"devices",
          "Lists the EGL devices that can draw.",
          {"tessera devices"},
          {{"--json", "", json.get(), "Prints them as JSON, with why any cannot be used."}},
          [json] { return print_devices(*json); }};
}

}  // namespace tessera
