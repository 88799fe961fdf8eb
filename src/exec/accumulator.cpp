#include "exec/accumulator.h"

#include <algorithm>

#include "base/vectorize.h"
#include "exec/teamwork.h"
#include "value/compare.h"
#include "value/retain.h"

namespace trawl::exec {
namespace {

template <class T>
using Array = std::pmr::vector<T>;

/// Calls `visit(slot, row)` for each row.
template <class Visit>
void for_each_row(const Slots& slots, Visit visit) {
  if (slots.ids != nullptr) {
#pragma GCC unroll 4
    for (size_t row = 0; row < slots.rows; ++row) visit(slots.ids[row], row);
    return;
  }
  for (size_t run = 0, row = 0; run < slots.runs->size(); ++run) {
    const uint32_t slot = slots.runs->sources[run];
    for (const size_t end = slots.runs->end(run); row < end; ++row) visit(slot, row);
  }
}

/// Counts the rows of each slot, unless they span more than a few. Rows that keep coming back to
/// the same counters would each wait for the one before.
TRAWL_VECTORIZE bool count_few_slots(std::span<const uint32_t> ids, Word* counts) noexcept {
  constexpr uint32_t kFew = 12;
  uint32_t least = UINT32_MAX;
  uint32_t greatest = 0;
  for (const uint32_t id : ids) {
    least = id < least ? id : least;
    greatest = id > greatest ? id : greatest;
  }
  if (greatest - least >= kFew) return false;
  for (uint32_t slot = least; slot <= greatest; ++slot) {
    uint32_t count = 0;
    for (const uint32_t id : ids) count += id == slot ? 1 : 0;
    counts[slot] += count;
  }
  return true;
}

class Count final : public Accumulator {
 public:
  explicit Count(Arena& arena) : counts_(arena.memory()) {}

  void grow(size_t slots) override { counts_.resize(slots); }

  void add(const Slots& slots, Vector /*values*/, Ticket /*ticket*/) override {
    Word* counts = counts_.data();
    if (slots.ids != nullptr) {
      if (count_few_slots({slots.ids, slots.rows}, counts)) return;
      for_each_row(slots, [&](uint32_t slot, size_t) { ++counts[slot]; });
      return;
    }
    for (size_t run = 0; run < slots.runs->size(); ++run) {
      counts[slots.runs->sources[run]] += slots.runs->end(run) - slots.runs->begin(run);
    }
  }

  void absorb(Accumulator& other, const Part& part, const uint32_t* slots) override {
    const auto& counts = static_cast<const Count&>(other).counts_;
    for (size_t i = part.first_slot; i < part.last_slot; ++i) counts_[slots[i]] += counts[i];
  }

  void finish(std::span<Word> out, Worker& /*worker*/) override {
    std::ranges::copy(counts_, out.begin());
  }

 private:
  Array<Word> counts_;
};

/// Adds in 128 bits, so that the result does not depend on how the rows were split.
class Sum final : public Accumulator {
 public:
  explicit Sum(Arena& arena) : arena_(arena), sums_(arena.memory()) {}

  void grow(size_t slots) override { sums_.resize(slots); }

  void add(const Slots& slots, Vector values, Ticket /*ticket*/) override {
    for_each_row(slots, [&](uint32_t slot, size_t row) {
      if (values[row] == kNull) throw Fault{std::string(kNullInSum), row};
      sums_[slot] += integer_of(values[row]);
    });
  }

  void absorb(Accumulator& other, const Part& part, const uint32_t* slots) override {
    const auto& sums = static_cast<const Sum&>(other).sums_;
    for (size_t i = part.first_slot; i < part.last_slot; ++i) sums_[slots[i]] += sums[i];
  }

  void finish(std::span<Word> out, Worker& /*worker*/) override {
    for (size_t slot = 0; slot < out.size(); ++slot) {
      const auto sum = static_cast<int64_t>(sums_[slot]);
      if (sum != sums_[slot]) throw Fault{"Integer overflow", slot};
      out[slot] = make_integer(arena_, sum);
    }
  }

 private:
  Arena& arena_;
  Array<__int128_t> sums_;
};

/// Keeps one value for each slot: the least, the greatest or the first. Of equals, the first.
class Best final : public Accumulator {
 public:
  Best(Keep keep, TypeRef type, const View& view, Arena& arena)
      : keep_(keep),
        type_(type),
        view_(view),
        arena_(arena),
        best_(arena.memory()),
        as_words_(keep != Keep::kFirst && type->orders_as_words()) {}

  void grow(size_t slots) override { best_.resize(slots); }

  void add(const Slots& slots, Vector values, Ticket ticket) override {
    as_words_ = as_words_ && none_boxed(values.distinct_part(slots.rows));
    if (!as_words_) {
      for_each_row(slots, [&](uint32_t slot, size_t row) { offer(slot, {values[row], ticket}); });
      return;
    }
    // Equal words cannot be told apart, so here a ticket only says that the slot has a value.
    const Word flip = keep_ == Keep::kLeast ? ~Word{0} : 0;
    for_each_row(slots, [&, best = best_.data()](uint32_t slot, size_t row) {
      if (best[slot].ticket == kNone || (values[row] ^ flip) > (best[slot].value ^ flip))
          [[unlikely]] {
        best[slot] = {values[row], ticket};
      }
    });
  }

  void absorb(Accumulator& other, const Part& part, const uint32_t* slots) override {
    const auto& best = static_cast<const Best&>(other).best_;
    for (size_t i = part.first_slot; i < part.last_slot; ++i) offer(slots[i], best[i]);
  }

  void finish(std::span<Word> out, Worker& /*worker*/) override {
    std::ranges::transform(best_, out.begin(), &Candidate::value);
  }

 private:
  static constexpr Ticket kNone = UINT64_MAX;

  struct Candidate {
    Word value = kNull;
    Ticket ticket = kNone;
  };

  void offer(uint32_t slot, const Candidate& candidate) {
    if (!beats(candidate, best_[slot])) return;
    best_[slot] = {retain(type_, candidate.value, arena_), candidate.ticket};
  }

  bool beats(const Candidate& a, const Candidate& b) const {
    if (keep_ != Keep::kFirst && a.value != b.value && b.ticket != kNone) {
      const bool as_words = is_inline(a.value) && is_inline(b.value) && type_->orders_as_words();
      const std::strong_ordering order =
          as_words ? a.value <=> b.value : compare_values(view_, type_, a.value, b.value);
      if (std::is_neq(order)) return std::is_lt(order) == (keep_ == Keep::kLeast);
    }
    return a.ticket < b.ticket;
  }

  Keep keep_;
  TypeRef type_;
  const View& view_;
  Arena& arena_;
  Array<Candidate> best_;
  bool as_words_;  ///< Whether every value so far compares as its word.
};

/// Logs batches as they arrive, and sorts their values into their slots at the end.
class Collect final : public Accumulator {
 public:
  Collect(TypeRef type, Arena& arena) : type_(type), arena_(arena) {
    logs_.push_back(std::make_shared<Arena>(arena.memory()));
  }

  void grow(size_t /*slots*/) override {}

  void add(const Slots& slots, Vector values, Ticket /*ticket*/) override {
    Arena& log = *logs_[0];
    Batch batch{{log.allocate<Word>(slots.rows), slots.rows}};
    if (values.is_constant()) {
      std::ranges::fill(batch.values, retain(type_, values[0], arena_));
    } else if (none_boxed({values.data(), slots.rows})) {
      std::copy_n(values.data(), slots.rows, batch.values.begin());
    } else {
      for (size_t row = 0; row < slots.rows; ++row)
        batch.values[row] = retain(type_, values[row], arena_);
    }
    const auto copy = [&](const uint32_t* numbers, size_t count) {
      const std::span<uint32_t> kept(log.allocate<uint32_t>(count), count);
      std::copy_n(numbers, count, kept.begin());
      return kept;
    };
    batch.slots = slots.ids != nullptr ? copy(slots.ids, slots.rows)
                                       : copy(slots.runs->sources.data(), slots.runs->size());
    if (slots.ids == nullptr && slots.runs->ends != nullptr)
      batch.ends = copy(slots.runs->ends, slots.runs->size()).data();
    batches_.push_back(batch);
  }

  void absorb(Accumulator& other, const Part& part, const uint32_t* slots) override {
    const auto& theirs = static_cast<const Collect&>(other);
    if (std::ranges::count(logs_, theirs.logs_[0]) == 0) logs_.push_back(theirs.logs_[0]);
    for (size_t i = part.first_batch; i < part.last_batch; ++i) {
      batches_.emplace_back(theirs.batches_[i]).renumbering = slots;
    }
  }

  /// Each thread takes a share of the batches. Its tally first counts the values that it has for
  /// each slot, and then says where the next one goes.
  void finish(std::span<Word> out, Worker& worker) override {
    size_t total = 0;
    for (const Batch& batch : batches_) total += batch.values.size();
    const size_t shares = count_shares(total, out.size(), worker.run().threads);
    Word* const more_tallies = logs_[0]->allocate<Word>((shares - 1) * out.size());
    const auto tally = [&](size_t share) {
      return share == 0 ? out.data() : more_tallies + (share - 1) * out.size();
    };
    for (size_t share = 0; share < shares; ++share) std::fill_n(tally(share), out.size(), 0);
    for_each_batch(shares, worker, [&](size_t share, Batch& batch) { count(batch, tally(share)); });
    Word* const items = arena_.allocate<Word>(total);
    auto* const lists = arena_.allocate<BoxedList>(out.size());
    Word next = 0;
    for (size_t slot = 0; slot < out.size(); ++slot) {
      const Word first = next;
      for (size_t share = 0; share < shares; ++share)
        next += std::exchange(tally(share)[slot], next);
      lists[slot] = {items + first, static_cast<size_t>(next - first)};
    }
    for_each_batch(shares, worker,
                   [&](size_t share, Batch& batch) { place(batch, tally(share), items); });
    for (size_t slot = 0; slot < out.size(); ++slot) out[slot] = box(&lists[slot], arena_.depth());
    batches_.clear();
    logs_.clear();
  }

 private:
  struct Batch {
    std::span<Word> values;
    std::span<uint32_t> slots;              ///< For each run of values.
    const uint32_t* ends = nullptr;         ///< Null if each run is one value long.
    const uint32_t* renumbering = nullptr;  ///< Set if the slots are those of another stream.
  };

  /// Lists that one stream filled are most likely within a loop, where the threads are all busy.
  size_t count_shares(size_t values, size_t slots, size_t threads) const {
    constexpr size_t kWorthAThread = size_t{1} << 15;
    if (logs_.size() == 1) return 1;
    return std::clamp<size_t>(values / (kWorthAThread + slots), 1, threads);
  }

  template <class Task>
  void for_each_batch(size_t shares, Worker& worker, Task task) {
    const auto do_share = [&](size_t share, size_t /*member*/, Worker& own) {
      const size_t end = batches_.size() * (share + 1) / shares;
      for (size_t i = batches_.size() * share / shares; i < end; ++i) {
        own.poll();
        task(share, batches_[i]);
      }
    };
    shares == 1 ? do_share(0, 0, worker) : share_out(worker, shares, shares, do_share);
  }

  static void count(Batch& batch, Word* counts) {
    const auto [values, slots, ends, renumbering] = batch;
    if (renumbering != nullptr) {
      for (uint32_t& slot : slots) slot = renumbering[slot];
    }
    for (size_t i = 0; ends == nullptr && i < slots.size(); ++i) ++counts[slots[i]];
    for (size_t i = 0, begin = 0; ends != nullptr && i < slots.size(); begin = ends[i++]) {
      counts[slots[i]] += static_cast<Word>(ends[i] - begin);
    }
  }

  static void place(const Batch& batch, Word* places, Word* items) {
    constexpr size_t kAhead = 24;
    const auto [values, slots, ends, renumbering] = batch;
    for (size_t i = 0; ends == nullptr && i < slots.size(); ++i) {
      if (i + kAhead < slots.size()) __builtin_prefetch(items + places[slots[i + kAhead]], 1);
      items[places[slots[i]]++] = values[i];
    }
    for (size_t i = 0, begin = 0; ends != nullptr && i < slots.size(); begin = ends[i++]) {
      Word* const to = items + places[slots[i]];
      places[slots[i]] += std::copy(values.data() + begin, values.data() + ends[i], to) - to;
    }
  }

  TypeRef type_;
  Arena& arena_;
  std::vector<std::shared_ptr<Arena>> logs_;  ///< Its own, then those that it has absorbed from.
  std::vector<Batch> batches_;
};

}  // namespace

std::unique_ptr<Accumulator> make_accumulator(Keep keep, TypeRef type, const View& view,
                                              Arena& arena) {
  switch (keep) {
    case Keep::kAll: return std::make_unique<Collect>(type, arena);
    case Keep::kCount: return std::make_unique<Count>(arena);
    case Keep::kSum: return std::make_unique<Sum>(arena);
    default: return std::make_unique<Best>(keep, type, view, arena);
  }
}

}  // namespace trawl::exec
