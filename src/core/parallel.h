#pragma once

#include <cstddef>
#include <functional>

namespace tessera {

/// Calls `work(i)` for each i below `count` on all usable cores, and rethrows the failure with the lowest i.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

}  // namespace tessera
