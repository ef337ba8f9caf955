#include "core/interrupt.h"

#include <unistd.h>

#include <csignal>
#include <map>
#include <thread>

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

void exit_now(int status) {
  run_clean_ups();
  _exit(status);
}

}  // namespace tessera
