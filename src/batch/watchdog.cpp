#include "batch/watchdog.h"

#include <algorithm>

#include "core/error.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "core/limits.h"
#include "core/log.h"
#include "core/text.h"

namespace tessera {
namespace {

constexpr const char* stuck_variable = "TESSERA_STUCK_FILES";

/// Those on which earlier starts of this command got stuck, each between line breaks. An empty name
/// stands for one of several.
std::string_view stuck_files() {
  const char* files = std::getenv(stuck_variable);
  return files != nullptr ? files : "\n";
}

std::string stuck_message(const std::string& file, double limit_seconds) {
  return fmt::format(
      "{}: the driver is stuck on this scene, past the time limit of {} s; simplify its shaders, or raise --time-limit",
      file, limit_seconds);
}

/// What has gone through a pipe cannot do so again, and a watched file must get another try.
bool is_repeatable(const std::string& argument) {
  std::error_code error;
  return !argument.ends_with('-') && argument != "--watch" && !fs::is_fifo(argument, error);
}

[[noreturn]] void give_up_on(const std::string& file, bool alone, double limit_seconds) {
  const std::string command = read_file("/proc/self/cmdline", limits::scene_bytes);
  const auto words = split(command, '\0');
  const std::vector<std::string> arguments(words.begin(), words.end() - 1);
  if (std::ranges::all_of(arguments, is_repeatable)) {
    log_warning(alone ? file + ": the driver is stuck on this scene; starting again without it"
                      : "the driver is stuck; starting again, one frame at a time, to find the scene");
    restart_now(arguments, fmt::format("{}={}{}\n", stuck_variable, stuck_files(), alone ? file : ""));
  }
  log_error(stuck_message(file, limit_seconds));
  exit_now(static_cast<int>(Status::bad_input));
}

}  // namespace

Watchdog::Watchdog(double limit_seconds)
    : limit_seconds_(limit_seconds), thread_([this](const std::stop_token& stop) { patrol(stop); }) {}

std::shared_ptr<void> Watchdog::watch(const std::string& file) {
  if (stuck_files().find('\n' + file + '\n') != std::string_view::npos)
    throw Error(Status::bad_input, stuck_message(file, limit_seconds_));
  static std::mutex turns;
  const auto turn = std::make_shared<std::unique_lock<std::mutex>>(turns, std::defer_lock);
  if (stuck_files().find("\n\n") != std::string_view::npos) turn->lock();
  const std::lock_guard lock(mutex_);
  const auto entry = frames_.emplace(frames_.end(), std::chrono::steady_clock::now(), file);
  return {nullptr, [this, entry, turn](void* /*nothing*/) {
            const std::lock_guard again(mutex_);
            frames_.erase(entry);
          }};
}

void Watchdog::patrol(const std::stop_token& stop) {
  const std::chrono::duration<double> patience(1.25 * limit_seconds_ + 3);
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
    if (frames_.empty() || std::chrono::steady_clock::now() - frames_.front().first < patience) continue;
    // llvmpipe's contexts share their rasteriser, so a frame may only be waiting behind the stuck one.
    const std::string& oldest = frames_.front().second;
    const bool alone = std::ranges::all_of(frames_, [&](const auto& frame) {
      return frame.second == oldest || std::chrono::steady_clock::now() - frame.first < patience / 2;
    });
    give_up_on(oldest, alone, limit_seconds_);
  }
}

}  // namespace tessera
