#include "core/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include "core/cores.h"
#include "core/interrupt.h"
#include "core/text.h"

namespace tessera {

ChildProcess::ChildProcess(const std::vector<std::string>& arguments, Pipe pipe) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  const bool feeds = pipe == Pipe::to_input;
  const int child_end = ends[feeds ? 0 : 1];
  descriptor_ = ends[feeds ? 1 : 0];
  fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20);
  errors_ = memfd_create("errors", MFD_CLOEXEC);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, child_end, feeds ? STDIN_FILENO : STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, feeds ? STDOUT_FILENO : STDIN_FILENO, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_adddup2(&actions, errors_, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](const auto& word) { return const_cast<char*>(word.c_str()); });
  const auto hold = hold_interrupts();
  const int error = posix_spawnp(&pid_, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(child_end);
  if (error != 0) {
    close(descriptor_);
    close(errors_);
    throw std::system_error(error, std::generic_category(), arguments[0]);
  }
  keep_to(Cores::all, pid_);
  on_interrupt(this, [pid = pid_] { kill(pid, SIGKILL); });
}

ChildProcess::~ChildProcess() {
  if (pid_ > 0) {
    kill(pid_, SIGKILL);
    wait();
  }
  close(errors_);
}

int ChildProcess::wait() {
  close(std::exchange(descriptor_, -1));
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = -1;
  forget_on_interrupt(this);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

std::string ChildProcess::error_output() const {
  std::string text(1000, '\0');
  const off_t start = std::max<off_t>(0, lseek(errors_, 0, SEEK_END) - static_cast<off_t>(text.size()));
  text.resize(std::max<ssize_t>(0, pread(errors_, text.data(), text.size(), start)));
  return std::string(trim(text));
}

}  // namespace tessera
