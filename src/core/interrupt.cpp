#include "core/interrupt.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <thread>

#include "core/cores.h"
#include "core/error.h"
#include "core/log.h"

namespace tessera {
namespace {

struct Registry {
  std::recursive_mutex mutex;
  std::map<const void*, std::function<void()>> clean_ups;
};

/// Never destroyed, as a signal may arrive while the process exits.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

/// Keeps the lock for good, so that no thread starts another file.
void run_clean_ups() {
  registry().mutex.lock();
  for (const auto& [owner, clean_up] : registry().clean_ups) clean_up();
  set_status_line("");
}

}  // namespace

void handle_interrupts() {
  // An output file must not get the number of a closed standard stream, and with it our messages. Writes still fail.
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // Under nohup, a hang-up stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {
    std::signal(SIGHUP, SIG_DFL);
    sigaddset(&signals, SIGHUP);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals] {
    int signal = 0;
    sigwait(&signals, &signal);
    run_clean_ups();
    // Dying of the signal, and not exiting, is what tells a shell to stop its loop.
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    raise(signal);
  }).detach();
}

void on_interrupt(const void* owner, std::function<void()> clean_up) {
  const auto hold = hold_interrupts();
  registry().clean_ups[owner] = std::move(clean_up);
}

void forget_on_interrupt(const void* owner) {
  const auto hold = hold_interrupts();
  registry().clean_ups.erase(owner);
}

std::unique_lock<std::recursive_mutex> hold_interrupts() { return std::unique_lock(registry().mutex); }

void restart_now(const std::vector<std::string>& arguments, const std::string& variable) {
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](const auto& word) { return const_cast<char*>(word.c_str()); });
  // Of two entries with one name, getenv finds the first.
  std::vector<char*> environment{const_cast<char*>(variable.c_str())};
  for (char** entry = environ; environment.back() != nullptr; ++entry) environment.push_back(*entry);
  run_clean_ups();
  keep_to(Cores::all);
  execve("/proc/self/exe", words.data(), environment.data());
  _exit(static_cast<int>(Status::environment));
}

void exit_now(int status) {
  run_clean_ups();
  _exit(status);
}

}  // namespace tessera
