#pragma once

#include <memory>
#include <string>
#include <vector>

namespace tessera {

struct DeviceChoice {
  enum class Kind { hardware_first, software_first, software, numbered };
  Kind kind = Kind::hardware_first;
  int number = 0;
  bool second_display = false;  ///< llvmpipe's contexts queue for one rasteriser, unless their displays differ.
};

/// Sets the options that Mesa takes from the environment. Call it before any other thread starts.
void configure_driver();

/// Reads "software", "auto" or a device's number.
DeviceChoice parse_device(const std::string& text);

struct DeviceInfo {
  int number = 0;
  bool software = false;
  std::string renderer;
  std::string version;
  std::string problem;  ///< Why it cannot be used, or empty.
};

/// Tries every EGL device.
std::vector<DeviceInfo> list_devices();

/// A GL 4.5 core context with no surface, current on the thread that made it for as long as it lives.
class Context {
 public:
  /// Takes the first device that gets as far as a current context, as the list can hold unusable ones.
  explicit Context(const DeviceChoice& choice);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  const DeviceInfo& device() const { return device_; }

 private:
  std::shared_ptr<void> display_;
  void* context_ = nullptr;
  DeviceInfo device_;
};

/// Turns a pending GL error, or a lost context, into an environment error.
void check_gl(const char* activity);

}  // namespace tessera
