#pragma once

#include <chrono>
#include <string>

namespace tessera {

/// A bar with the time left on a terminal, and elsewhere a plain line every ten seconds.
class Progress {
 public:
  explicit Progress(size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Counts one frame. Not for several threads at once.
  void advance();

  size_t done() const { return done_; }
  double seconds() const;
  bool on_terminal() const { return on_terminal_; }

 private:
  size_t total_;
  size_t done_ = 0;
  bool on_terminal_;
  double last_shown_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace tessera
