#pragma once

#include <sys/types.h>

namespace tessera {

/// The cores that this process may really use: its affinity mask, capped by its container's CPU quota.
int usable_cores();

/// A part of the affinity mask that the process started with.
enum class Cores { all, first_half, second_half };

/// Keeps a thread or child process, by default the caller, to these cores. Threads that it starts inherit them.
void keep_to(Cores cores, pid_t thread = 0);

/// The same for every thread of this process, the driver's too.
void keep_every_thread_to(Cores cores);

}  // namespace tessera
