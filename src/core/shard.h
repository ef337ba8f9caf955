#pragma once

#include <cstddef>
#include <string>

namespace tessera {

/// One of so many even shares of a job, counted from 1.
struct Shard {
  int index = 1;
  int count = 1;

  /// Items are dealt out in turn, so that work which grows along a sweep is shared evenly too.
  bool holds(size_t item) const { return item % count + 1 == static_cast<size_t>(index); }
};

/// Reads the "I/N" of --shard.
Shard parse_shard(const std::string& text);

}  // namespace tessera
