#include "core/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <fstream>
#include <mutex>
#include <thread>
#include <vector>

namespace tessera {

int usable_cores() {
  static const int cores = [] {
    cpu_set_t mask;
    const int allowed = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 1;
    double quota = 0;
    double period = 0;
    // With no quota the file starts with "max", and the read fails.
    if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) return allowed;
    return std::clamp(static_cast<int>(std::ceil(quota / period)), 1, allowed);
  }();
  return cores;
}

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  size_t failed_at = count;
  const auto take_work = [&] {
    for (size_t i = next++; i < count; i = next++) {
      try {
        work(i);
      } catch (...) {
        next = count;
        const std::lock_guard lock(mutex);
        if (i < failed_at) {
          failed_at = i;
          failure = std::current_exception();
        }
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (size_t i = 1; i < std::min<size_t>(count, usable_cores()); ++i) helpers.emplace_back(take_work);
    take_work();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tessera
