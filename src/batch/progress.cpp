#include "batch/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>

#include "core/log.h"
#include "core/text.h"

namespace tessera {

Progress::Progress(size_t total) : total_(total), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() { set_status_line(""); }

double Progress::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::advance() {
  const double now = seconds();
  const bool due = now - last_shown_ >= (on_terminal_ ? 0.1 : 10) || (on_terminal_ && done_ == 0);
  if (++done_ >= total_ || !due) return;
  last_shown_ = now;
  const long left = std::lround(now / static_cast<double>(done_) * static_cast<double>(total_ - done_));
  const std::string text =
      fmt::format("{}/{} frames, {}:{:02} left", with_commas(done_), with_commas(total_), left / 60, left % 60);
  if (!on_terminal_) return log_line(text);
  constexpr size_t width = 30;
  set_status_line(fmt::format("[{:-<{}}] {}", std::string(width * done_ / total_, '#'), width, text));
}

}  // namespace tessera
