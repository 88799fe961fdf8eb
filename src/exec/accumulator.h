#pragma once

#include <memory>
#include <span>

#include "exec/stream.h"

namespace trawl::exec {

/// What is kept of the values that fall into a slot.
enum class Keep {
  kAll,    ///< The list of them, in order.
  kCount,  ///< It needs no values.
  kSum,    ///< Of Integers.
  kLeast,
  kGreatest,
  kFirst,
};

inline constexpr std::string_view kNullInSum = "cannot add null to a sum";

/// The slot of each row of a batch.
struct Slots {
  size_t rows = 0;
  const uint32_t* ids = nullptr;  ///< If null, `runs` has them.
  const Runs* runs = nullptr;
};

/// What one stream added to its accumulators under one ticket.
struct Part {
  Ticket ticket = 0;
  size_t first_slot = 0;  ///< The slots that it was the first to use,
  size_t last_slot = 0;
  size_t first_batch = 0;  ///< and its batches, counting all that the stream ever added.
  size_t last_batch = 0;
};

/// Reduces values to one for each slot: a group, or a row of a comprehension's base frame.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  /// Makes sure that there are so many slots.
  virtual void grow(size_t slots) = 0;

  /// May throw a Fault.
  virtual void add(const Slots& slots, Vector values, Ticket ticket) = 0;

  /// Takes over a part of another stream's work, whose slot i is this one's `slots[i]`. Given all
  /// parts in the order of their tickets, it ends as if it had seen every row itself. `slots`
  /// must last until `finish`.
  virtual void absorb(Accumulator& other, const Part& part, const uint32_t* slots) = 0;

  /// Writes each slot's result. May throw a Fault, whose row is the slot.
  virtual void finish(std::span<Word> out, Worker& worker) = 0;
};

/// `type` is that of the values. They are retained in `arena`, and results are made there.
std::unique_ptr<Accumulator> make_accumulator(Keep keep, TypeRef type, const View& view,
                                              Arena& arena);

}  // namespace trawl::exec
