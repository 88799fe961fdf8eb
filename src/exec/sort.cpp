// Sorts by eight bytes at a time: rows are ordered by a word that stands for the start of their
// key, and each stretch of ties is then sorted by what follows, or by the next key. Only records,
// collections and IPv6 are compared as whole values.

#include "exec/sort.h"

#include <algorithm>

#include "base/radix_sort.h"
#include "exec/teamwork.h"
#include "value/compare.h"

namespace trawl::exec {
namespace {

struct Entry {
  Entry() {}  // NOLINT: left uninitialized, so that a vector of them touches no memory.

  uint64_t digits;
  uint32_t row;
};

enum class Digits { kUnread, kWords, kText, kNone };

/// Ties yet to be broken, from byte `offset` of key number `key`. They are in the order of the
/// rows.
struct Tie {
  std::span<Entry> entries;
  size_t key = 0;
  size_t offset = 0;
  Digits digits = Digits::kUnread;  ///< What the entries hold.
};

constexpr size_t kTextDigits = 7;

/// Enough rows to be worth splitting between threads.
constexpr size_t kManyRows = size_t{1} << 14;

/// Seven bytes of text, then one more than how many of them there are. Null is 0.
uint64_t text_digits(Word word, size_t offset) {
  if (word == kNull) return 0;
  const std::string_view text = bytes_of(word).substr(offset, kTextDigits);
  uint64_t digits = 0;
  std::memcpy(&digits, text.data(), sizeof digits);
  const uint64_t kept = ~(~uint64_t{0} >> (8 * text.size()));
  return (__builtin_bswap64(digits) & kept) | (text.size() + 1);
}

constexpr auto kDigitsOf = [](const Entry& entry) { return entry.digits; };

class Sorter {
 public:
  /// The second half of `room` is scratch for the first.
  Sorter(std::span<const SortKey> keys, std::span<Entry> room, size_t wanted, Worker& worker)
      : keys_(keys), rows_(room.size() / 2), wanted_end_(room.data() + wanted), worker_(worker) {}

  /// Breaks the ties of more than `largest_left` rows, and returns the others.
  std::vector<Tie> sort(const Tie& all, size_t largest_left = 0) {
    std::vector<Tie> left;
    ties_.push_back(all);
    for (size_t done = 0; !ties_.empty();) {
      const Tie tie = ties_.back();
      ties_.pop_back();
      done += tie.entries.size();
      if (done >= kManyRows) {
        worker_.poll();
        done = 0;
      }
      tie.entries.size() > largest_left ? refine(tie) : left.push_back(tie);
    }
    return left;
  }

 private:
  Entry* spare_for(const Tie& tie) const { return tie.entries.data() + rows_; }

  Digits choose_digits(const Tie& tie) const {
    const SortKey& key = keys_[tie.key];
    const auto boxed = [&](const Entry& entry) { return is_boxed(key.values[entry.row]); };
    if (key.type->orders_as_words() && tie.offset == 0 &&
        std::ranges::none_of(tie.entries, boxed)) {
      return Digits::kWords;
    }
    return key.type->is(TypeKind::kString) ? Digits::kText : Digits::kNone;
  }

  void read_digits(const Tie& tie) const {
    constexpr size_t kAhead = 16;
    const std::span<const Word> values = keys_[tie.key].values;
    const std::span<Entry> entries = tie.entries;
    const bool text = tie.digits == Digits::kText;
    for (size_t i = 0; i < entries.size(); ++i) {
      if (text && i + kAhead < entries.size()) {
        __builtin_prefetch(unbox<char>(values[entries[i + kAhead].row]));
      }
      const Word word = values[entries[i].row];
      entries[i].digits = flip(tie) ^ (text ? text_digits(word, tie.offset) : word ^ kNull);
    }
  }

  uint64_t flip(const Tie& tie) const { return keys_[tie.key].descending ? ~uint64_t{0} : 0; }

  void refine(Tie tie) {
    if (tie.entries.data() >= wanted_end_) return;
    if (tie.digits == Digits::kUnread) {
      tie.digits = choose_digits(tie);
      if (tie.digits == Digits::kNone) return sort_by_values(tie);
      read_digits(tie);
    }
    // A pass at a time, so that the buckets can go to other threads, or be dropped under a limit.
    const auto put_off = [&](size_t first, size_t count) {
      ties_.push_back({tie.entries.subspan(first, count), tie.key, tie.offset, tie.digits});
    };
    if (tie.entries.size() >= kManyRows) {
      if (!radix_split(tie.entries, spare_for(tie), kDigitsOf, put_off))
        look_further(tie, tie.entries);
      return;
    }
    radix_sort(tie.entries, spare_for(tie), kDigitsOf);
    for (auto first = tie.entries.begin(); first != tie.entries.end();) {
      const auto last = std::find_if(first, tie.entries.end(), [&](const Entry& entry) {
        return entry.digits != first->digits;
      });
      if (last - first > 1) look_further(tie, {first, last});
      first = last;
    }
  }

  /// `equal` are entries of `tie` that have the same digits.
  void look_further(const Tie& tie, std::span<Entry> equal) {
    if (tie.digits == Digits::kText && ((equal[0].digits ^ flip(tie)) & 0xff) > kTextDigits) {
      ties_.push_back({equal, tie.key, tie.offset + kTextDigits});
    } else if (tie.key + 1 < keys_.size()) {
      ties_.push_back({equal, tie.key + 1});
    }
  }

  void sort_by_values(const Tie& tie) const {
    const View& view = worker_.run().view;
    const auto less = [&](const Entry& a, const Entry& b) {
      for (const SortKey& key : keys_.subspan(tie.key)) {
        const auto order = compare_values(view, key.type, key.values[a.row], key.values[b.row]);
        if (std::is_neq(order)) return std::is_lt(order) != key.descending;
      }
      return a.row < b.row;
    };
    const auto wanted = static_cast<size_t>(wanted_end_ - tie.entries.data());
    if (wanted < tie.entries.size()) {
      std::ranges::partial_sort(tie.entries, tie.entries.begin() + wanted, less);
    } else {
      std::ranges::sort(tie.entries, less);
    }
  }

  std::span<const SortKey> keys_;
  size_t rows_;
  const Entry* wanted_end_;
  Worker& worker_;
  std::vector<Tie> ties_;
};

}  // namespace

std::pmr::vector<uint32_t> sorted_order(std::span<const SortKey> keys, size_t most, Worker& worker,
                                        std::pmr::memory_resource* memory) {
  const size_t rows = keys[0].values.size();
  if (rows > UINT32_MAX) throw Error(Error::Kind::kRun, "more than 4 billion rows to sort");
  std::pmr::vector<uint32_t> order(std::min(rows, most), memory);
  if (order.empty() || rows == 1) return order;
  std::pmr::vector<Entry> room(2 * rows, memory);
  const std::span<Entry> entries = room;
  for (uint32_t row = 0; row < rows; ++row) entries[row].row = row;
  const size_t threads = rows < 2 * kManyRows ? 1 : worker.run().threads;
  const size_t largest_shared = threads == 1 ? 0 : std::max(rows / (2 * threads), kManyRows);
  std::vector<Tie> ties =
      Sorter(keys, entries, order.size(), worker).sort({entries.first(rows)}, largest_shared);
  if (!ties.empty()) {
    std::ranges::sort(ties, std::greater(), [](const Tie& tie) { return tie.entries.size(); });
    share_out(worker, threads, ties.size(), [&](size_t i, size_t /*member*/, Worker& own) {
      Sorter(keys, entries, order.size(), own).sort(ties[i]);
    });
  }
  for (size_t i = 0; i < order.size(); ++i) order[i] = entries[i].row;
  return order;
}

}  // namespace trawl::exec
