#include "core/shard.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"

namespace tessera {

Shard parse_shard(const std::string& text) {
  const auto parts = split(text, '/');
  const int64_t index = parse_integer(parts.front()).value_or(0);
  const int64_t count = parse_integer(parts.back()).value_or(0);
  if (parts.size() != 2 || index < 1 || index > count || count > limits::frames) {
    fail_input("--shard: found \"{}\", expected I/N with I from 1 to N, such as 2/4", text);
  }
  return {static_cast<int>(index), static_cast<int>(count)};
}

}  // namespace tessera
