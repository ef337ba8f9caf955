#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace tessera {

/// Another program, joined to this one by a pipe. No shell is involved, so arguments stay text. It is spawned and
/// not forked, because a fork after drawing hangs in llvmpipe. It is killed when this object or this process ends.
class ChildProcess {
 public:
  enum class Pipe { to_input, from_output };

  /// Searches PATH for `arguments[0]`. Throws std::system_error if it cannot be started.
  ChildProcess(const std::vector<std::string>& arguments, Pipe pipe);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  int descriptor() const { return descriptor_; }

  /// Closes the pipe and waits. Returns the exit status, or 128 plus the signal that ended it.
  int wait();

  /// The end of what it has written to standard error.
  std::string error_output() const;

 private:
  pid_t pid_ = -1;
  int descriptor_ = -1;
  int errors_ = -1;
};

}  // namespace tessera
