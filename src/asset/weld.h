#pragma once

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <vector>

#include "asset/packing.h"

namespace tessera {

struct HashPosition {
  uint64_t operator()(const glm::vec3& position) const { return hash_position(position); }
};

/// Numbers distinct values in the order that they first come.
template <class Value, class Hash>
class Numbering {
 public:
  Numbering() : Numbering(0) {}
  explicit Numbering(size_t expected) : slots_(std::bit_ceil(2 * expected + 16)) { values_.reserve(expected); }

  uint32_t add(const Value& value) {
    uint32_t& slot = slot_of(value);
    if (slot != 0) return slot - 1;
    values_.push_back(value);
    slot = static_cast<uint32_t>(values_.size());
    if (3 * values_.size() > 2 * slots_.size()) {
      slots_.assign(2 * slots_.size(), 0);
      for (size_t i = 0; i < values_.size(); ++i) slot_of(values_[i]) = static_cast<uint32_t>(i + 1);
    }
    return static_cast<uint32_t>(values_.size() - 1);
  }

  /// A value's number, or the highest uint32_t if it has none. Safe from many threads.
  uint32_t number_of(const Value& value) const { return const_cast<Numbering*>(this)->slot_of(value) - 1; }

  /// Starts to load the slot of a value that will soon be added.
  void prefetch(const Value& value) const { __builtin_prefetch(&slots_[Hash()(value) & (slots_.size() - 1)]); }

  size_t size() const { return values_.size(); }
  const std::vector<Value>& values() const { return values_; }
  std::vector<Value> take_values() && { return std::move(values_); }

 private:
  uint32_t& slot_of(const Value& value) {
    const size_t mask = slots_.size() - 1;
    size_t at = Hash()(value) & mask;
    while (slots_[at] != 0 && values_[slots_[at] - 1] != value) at = (at + 1) & mask;
    return slots_[at];
  }

  std::vector<uint32_t> slots_;  ///< A number plus one, or 0 where free.
  std::vector<Value> values_;
};

/// Union-find over the numbers below a count.
class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  uint32_t root(uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(uint32_t a, uint32_t b) {
    const uint32_t first = root(a);
    const uint32_t second = root(b);
    parents_[std::max(first, second)] = std::min(first, second);
  }

 private:
  std::vector<uint32_t> parents_;
};

/// The positions must be finite.
using PositionWelder = Numbering<glm::vec3, HashPosition>;

/// The number of each position's place.
inline std::vector<uint32_t> weld(PositionWelder& welder, std::span<const glm::vec3> positions) {
  constexpr size_t ahead = 12;
  std::vector<uint32_t> places(positions.size());
  for (size_t i = 0; i < positions.size(); ++i) {
    if (i + ahead < positions.size()) welder.prefetch(positions[i + ahead]);
    places[i] = welder.add(positions[i]);
  }
  return places;
}

}  // namespace tessera
