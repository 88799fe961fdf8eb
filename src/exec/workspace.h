#pragma once

#include "exec/frame.h"
#include "exec/worker.h"

namespace trawl::exec {

/// The memory of one table or sort, which can be given up whole if that grows too large.
class Workspace final : public std::pmr::memory_resource {
 public:
  /// What an allocation throws once the allowance is spent.
  struct Outgrown {};

  Workspace(MemoryBudget& budget, size_t allowance, unsigned depth)
      : budget_(budget), allowance_(allowance), arena_(this, depth) {}

  Arena& arena() { return arena_; }

 private:
  void* do_allocate(size_t bytes, size_t alignment) override;
  void do_deallocate(void* memory, size_t bytes, size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  MemoryBudget& budget_;
  size_t allowance_;
  std::atomic<size_t> used_ = 0;
  Arena arena_;
};

/// How many bytes a table or sort that is begun now may take.
size_t room_for_table(const RunContext& run);

/// A node that holds many rows at once. It tries that in memory. If they do not fit it starts
/// again, as evaluation has no side effects: on each half of its frame, or for one row on disk.
class HoldingNode : public Node {
 public:
  Column evaluate(Frame& frame) const final;

 protected:
  /// `arena` is that of a Workspace, and lives as long as the frame's.
  virtual Column in_memory(Frame& frame, Arena& arena) const = 0;

  /// The frame has one row.
  virtual Word on_disk(Frame& frame) const = 0;

 private:
  Column by_halves(Frame& frame) const;
};

}  // namespace trawl::exec
