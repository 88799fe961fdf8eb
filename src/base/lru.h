#pragma once

#include <cstdint>
#include <list>
#include <unordered_map>

namespace trawl {

/// A map that drops what was used least recently, to stay within a count and a number of bytes.
/// For one thread at a time.
template <class Key, class Value>
class Lru {
 public:
  explicit Lru(size_t most_entries, size_t most_bytes = SIZE_MAX)
      : most_entries_(most_entries), most_bytes_(most_bytes) {}

  size_t size() const { return entries_.size(); }
  size_t bytes() const { return bytes_; }

  /// Counts as a use. Null if there is none; otherwise valid until the next change.
  Value* find(const Key& key) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    order_.splice(order_.end(), order_, found->second.turn);
    return &found->second.value;
  }

  /// Replaces what the key had. A value that is larger than the whole map may be is not kept.
  void put(Key key, Value value, size_t bytes = 0) {
    erase(key);
    if (bytes > most_bytes_) return;
    while (size() >= most_entries_ || bytes_ > most_bytes_ - bytes) erase(*order_.front());
    const auto added = entries_.emplace(std::move(key), Entry{std::move(value), bytes}).first;
    added->second.turn = order_.insert(order_.end(), &added->first);
    bytes_ += bytes;
  }

  void erase(const Key& key) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return;
    bytes_ -= found->second.bytes;
    order_.erase(found->second.turn);
    entries_.erase(found);
  }

 private:
  struct Entry {
    Value value;
    size_t bytes;
    typename std::list<const Key*>::iterator turn;
  };

  size_t most_entries_;
  size_t most_bytes_;
  size_t bytes_ = 0;
  std::unordered_map<Key, Entry> entries_;
  std::list<const Key*> order_;  ///< The next to go is first.
};

}  // namespace trawl
