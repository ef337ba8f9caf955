#include "batch/watchdog.h"

#include "core/error.h"
#include "core/interrupt.h"
#include "core/log.h"

namespace tessera {

Watchdog::Watchdog(double limit_seconds)
    : limit_seconds_(limit_seconds), thread_([this](const std::stop_token& stop) { patrol(stop); }) {}

std::shared_ptr<void> Watchdog::watch(const std::string& file) {
  const std::lock_guard lock(mutex_);
  const auto entry = frames_.emplace(frames_.end(), std::chrono::steady_clock::now(), file);
  return {nullptr, [this, entry](void* /*nothing*/) {
            const std::lock_guard again(mutex_);
            frames_.erase(entry);
          }};
}

void Watchdog::patrol(const std::stop_token& stop) {
  const std::chrono::duration<double> patience(2 * limit_seconds_ + 20);
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
    if (frames_.empty() || std::chrono::steady_clock::now() - frames_.front().first < patience) continue;
    log_error(
        fmt::format("{}: the driver is stuck on this scene, far past the time limit of {} s; simplify its shaders, "
                    "or raise --time-limit",
                    frames_.front().second, limit_seconds_));
    exit_now(static_cast<int>(Status::bad_input));
  }
}

}  // namespace tessera
