// Sorts by eight bytes at a time: rows are ordered by a word that stands for the start of their
// key, and each stretch of ties is then sorted by what follows, or by the next key. Only records,
// collections and IPv6 are compared as whole values.

#include "exec/sort.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "exec/crew.h"
#include "value/compare.h"

namespace trawl::exec {
namespace {

struct Entry {
  uint64_t digits;
  uint32_t row;
};

/// Ties yet to be broken, from byte `offset` of key number `key`.
struct Tie {
  std::span<Entry> entries;
  size_t key = 0;
  size_t offset = 0;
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

bool by_digits_then_row(const Entry& a, const Entry& b) {
  return (static_cast<__uint128_t>(a.digits) << 32 | a.row) <
         (static_cast<__uint128_t>(b.digits) << 32 | b.row);
}

class Sorter {
 public:
  Sorter(std::span<const SortKey> keys, const Entry* wanted_end, Worker& worker)
      : keys_(keys), wanted_end_(wanted_end), worker_(worker) {}

  void sort(const Tie& all) {
    ties_.push_back(all);
    while (!ties_.empty()) {
      const Tie tie = ties_.back();
      ties_.pop_back();
      if (tie.entries.size() >= kManyRows) worker_.poll();
      refine(tie);
    }
  }

 private:
  enum class Digits { kWords, kText, kNone };

  Digits choose_digits(const Tie& tie) const {
    const SortKey& key = keys_[tie.key];
    const auto boxed = [&](const Entry& entry) { return is_boxed(key.values[entry.row]); };
    if (key.type->orders_as_words() && tie.offset == 0 &&
        std::ranges::none_of(tie.entries, boxed)) {
      return Digits::kWords;
    }
    return key.type->is(TypeKind::kString) ? Digits::kText : Digits::kNone;
  }

  void refine(Tie tie) {
    const SortKey& key = keys_[tie.key];
    const Digits digits = choose_digits(tie);
    if (digits == Digits::kNone) {
      sort_by_values(tie);
      return;
    }
    const uint64_t flip = key.descending ? ~uint64_t{0} : 0;
    for (Entry& entry : tie.entries) {
      const Word word = key.values[entry.row];
      entry.digits =
          flip ^ (digits == Digits::kText ? text_digits(word, tie.offset) : word ^ kNull);
    }
    tie.entries = drop_unwanted(tie.entries);
    sort_by_digits(tie.entries);
    for (auto first = tie.entries.begin(); first != tie.entries.end();) {
      const uint64_t shared = first->digits;
      const auto last = std::find_if(first, tie.entries.end(),
                                     [&](const Entry& entry) { return entry.digits != shared; });
      const bool more_text = digits == Digits::kText && ((shared ^ flip) & 0xff) > kTextDigits;
      if (last - first > 1 && &*first < wanted_end_) {
        if (more_text) {
          ties_.push_back({{first, last}, tie.key, tie.offset + kTextDigits});
        } else if (tie.key + 1 < keys_.size()) {
          ties_.push_back({{first, last}, tie.key + 1});
        }
      }
      first = last;
    }
  }

  /// Under a limit, leaves out the rows that can no longer make it.
  std::span<Entry> drop_unwanted(std::span<Entry> entries) const {
    const auto wanted = static_cast<size_t>(wanted_end_ - entries.data());
    if (wanted >= entries.size()) return entries;
    std::ranges::nth_element(entries, entries.begin() + wanted - 1, {}, &Entry::digits);
    const uint64_t last = entries[wanted - 1].digits;
    const auto end = std::partition(entries.begin() + wanted, entries.end(),
                                    [&](const Entry& entry) { return entry.digits == last; });
    return {entries.begin(), end};
  }

  void sort_by_digits(std::span<Entry> entries) const {
    const auto less = [](const Entry& a, const Entry& b) { return by_digits_then_row(a, b); };
    const auto sort_part = [&](std::span<Entry> part) {
      boost::sort::pdqsort_branchless(part.begin(), part.end(), less);
    };
    const size_t parts = std::min(worker_.run().threads, entries.size() / kManyRows);
    if (parts < 2 || std::ranges::is_sorted(entries, less)) {
      sort_part(entries);
      return;
    }
    const auto start = [&](size_t part) {
      return entries.begin() + entries.size() * std::min(part, parts) / parts;
    };
    std::atomic<size_t> next = 0;
    Crew::run(worker_, parts, Clock::now(), [&](Crew&, size_t) {
      for (size_t part = next++; part < parts; part = next++) {
        sort_part({start(part), start(part + 1)});
      }
    });
    for (size_t width = 1; width < parts; width *= 2) {
      for (size_t part = 0; part + width < parts; part += 2 * width) {
        std::inplace_merge(start(part), start(part + width), start(part + 2 * width), less);
      }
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
  std::pmr::vector<Entry> entries(rows, memory);
  for (uint32_t row = 0; row < rows; ++row) entries[row].row = row;
  Sorter(keys, entries.data() + order.size(), worker).sort({entries});
  for (size_t i = 0; i < order.size(); ++i) order[i] = entries[i].row;
  return order;
}

}  // namespace trawl::exec
