#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <memory>
#include <string>
#include <thread>

namespace tessera {

/// The last resort against a frame that is stuck inside the driver, where the painter cannot stop it at its time limit:
/// nothing but the end of the process frees the driver. So well past that limit the command starts afresh, and there
/// that file fails at once while the others go on. A command that cannot be repeated ends instead.
class Watchdog {
 public:
  explicit Watchdog(double limit_seconds);

  /// Watches for as long as the result lives.
  [[nodiscard]] std::shared_ptr<void> watch(const std::string& file);

 private:
  void patrol(const std::stop_token& stop);

  double limit_seconds_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::list<std::pair<std::chrono::steady_clock::time_point, std::string>> frames_;  ///< Oldest first.
  std::jthread thread_;
};

}  // namespace tessera
