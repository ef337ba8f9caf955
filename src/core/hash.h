#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tessera {

uint64_t hash_bytes(const void* bytes, size_t size, uint64_t seed);

/// Values that hold no padding and no pointers, and strings and vectors of them, boiled down to a cache key.
template <class... Values>
uint64_t hash_of(const Values&... values) {
  uint64_t hash = 0;
  const auto add = [&hash]<class T>(const T& value) {
    if constexpr (requires { value.data(); }) {
      hash = hash_bytes(value.data(), value.size() * sizeof(*value.data()), hash);
    } else {
      static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
      hash = hash_bytes(&value, sizeof value, hash);
    }
  };
  (add(values), ...);
  return hash;
}

}  // namespace tessera
