#pragma once

#include <cstddef>
#include <functional>

namespace tessera {

/// The cores that this process may really use: its affinity mask, capped by its container's CPU quota.
int usable_cores();

/// Calls `work(i)` for each i below `count` on all usable cores, and rethrows the failure with the lowest i.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

}  // namespace tessera
