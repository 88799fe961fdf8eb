#pragma once

#include <array>
#include <deque>
#include <vector>

#include "exec/result.h"
#include "exec/stream.h"

namespace trawl::exec {

/// Checks that no two rows of a result have the same primary key.
///
/// Threads keep only a hash of each key, and at the end look for a repeat among those. If there is
/// one the query runs again, to compare the keys themselves and to name the row at fault.
class KeyWatch {
 public:
  KeyWatch(const Result& result, RunContext& run, size_t lanes);

  /// Each lane is for one thread at a time.
  void add(size_t lane, std::span<const Vector> columns, Frame& frame);

  /// Throws a RunError for the first row that repeats a key.
  void finish(Worker& worker);

 private:
  static constexpr size_t kPartitions = 64;

  /// Hashes in the order of their partitions.
  struct Block {
    const uint64_t* hashes = nullptr;
    std::array<uint32_t, kPartitions + 1> bounds{};
  };

  struct alignas(kCacheLine) Lane {
    explicit Lane(RunContext& run) : arena(run.memory.lasting()) {}

    void seal_block();

    Arena arena;
    std::vector<uint64_t> loose;
    std::vector<Block> blocks;
  };

  std::span<const Vector> keys_of(std::span<const Vector> columns, Arena& arena) const;
  bool has_repeat(size_t partition, Worker& worker, Arena& scratch) const;
  void compare_keys(Worker& worker) const;
  [[noreturn]] void raise(std::span<const Vector> columns, size_t row, Frame& frame) const;

  const Result& result_;
  RunContext& run_;
  std::vector<TypeRef> types_;
  std::deque<Lane> lanes_;
};

}  // namespace trawl::exec
