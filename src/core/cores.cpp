#include "core/cores.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

namespace tessera {
namespace {

/// Empty if it cannot be read, which the kernel then refuses to set.
const cpu_set_t& starting_mask() {
  static const cpu_set_t mask = [] {
    cpu_set_t read{};
    sched_getaffinity(0, sizeof read, &read);
    return read;
  }();
  return mask;
}

}  // namespace

int usable_cores() {
  static const int cores = [] {
    const int allowed = std::max(CPU_COUNT(&starting_mask()), 1);
    double quota = 0;
    double period = 0;
    // With no quota the file starts with "max", and the read fails.
    if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) return allowed;
    return std::clamp(static_cast<int>(std::ceil(quota / period)), 1, allowed);
  }();
  return cores;
}

void keep_to(Cores cores, pid_t thread) {
  cpu_set_t mask = starting_mask();
  const int in_first_half = (CPU_COUNT(&mask) + 1) / 2;
  for (int core = 0, seen = 0; cores != Cores::all && core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &mask) && (seen++ < in_first_half) != (cores == Cores::first_half)) CPU_CLR(core, &mask);
  }
  sched_setaffinity(thread, sizeof mask, &mask);
}

void keep_every_thread_to(Cores cores) {
  std::error_code unmounted;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", unmounted)) {
    keep_to(cores, std::stoi(task.path().filename()));
  }
}

}  // namespace tessera
