#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace tessera {

/// Values by a hash of all that built them, so nothing is ever out of date. Threads that ask for one key at once
/// wait for a single maker. `V` has a member function `memory_bytes`.
template <class V>
class Cache {
 public:
  explicit Cache(size_t budget_bytes) : budget_(budget_bytes) {}

  /// `make` returns a shared pointer, which may be null.
  template <class Make>
  std::shared_ptr<V> get(uint64_t key, const Make& make) {
    std::unique_lock table(mutex_);
    std::shared_ptr<Entry>& slot = entries_[key];
    if (!slot) slot = std::make_shared<Entry>();
    const std::shared_ptr<Entry> entry = slot;
    entry->last_use = ++clock_;
    table.unlock();
    const std::lock_guard making(entry->mutex);
    if (!entry->made) {
      entry->value = make();
      entry->made = true;
      table.lock();
      entry->bytes = entry_overhead + (entry->value ? entry->value->memory_bytes() : 0);
      bytes_ += entry->bytes;
      ++made_;
    }
    return entry->value;
  }

  /// Call this between frames. It drops the oldest values until the budget is met, but none that is held elsewhere or
  /// was used since the last call: a scene larger than the budget is still built only once.
  void trim() {
    const std::lock_guard table(mutex_);
    std::vector<std::pair<uint64_t, uint64_t>> idle;
    for (auto entry = entries_.begin(); bytes_ > budget_ && entry != entries_.end(); ++entry) {
      const std::shared_ptr<Entry>& held = entry->second;
      if (held->last_use <= last_trim_ && held.use_count() == 1 && held->value.use_count() <= 1) {
        idle.emplace_back(held->last_use, entry->first);
      }
    }
    std::ranges::sort(idle);
    for (size_t i = 0; i < idle.size() && bytes_ > budget_; ++i) {
      bytes_ -= entries_.extract(idle[i].second).mapped()->bytes;
    }
    last_trim_ = clock_;
  }

  /// How many values were ever made.
  size_t made() const {
    const std::lock_guard table(mutex_);
    return made_;
  }

 private:
  static constexpr size_t entry_overhead = 4096;

  struct Entry {
    std::mutex mutex;
    bool made = false;
    std::shared_ptr<V> value;
    size_t bytes = 0;
    uint64_t last_use = 0;
  };

  mutable std::mutex mutex_;
  std::unordered_map<uint64_t, std::shared_ptr<Entry>> entries_;
  size_t budget_;
  size_t bytes_ = 0;
  size_t made_ = 0;
  uint64_t clock_ = 0;
  uint64_t last_trim_ = 0;
};

}  // namespace tessera
