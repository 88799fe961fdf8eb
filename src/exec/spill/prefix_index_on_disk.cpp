// A prefix index in a file: the entries in the order of their first addresses, on small pages.
// Memory holds where each page starts, and which prefix lengths it has.
//
// What lies within a subnet is then one stretch of entries. What holds it is found by trying each
// length that occurs, since there is just one subnet of each length that could.

#include <algorithm>
#include <bitset>

#include "base/spill_file.h"
#include "exec/address_block.h"
#include "exec/spill/on_disk.h"
#include "exec/spill/sorted_tapes.h"
#include "value/retain.h"

namespace trawl::exec {
namespace {

enum Cell : size_t { kFirst, kPosition, kKey, kElement, kCells };

constexpr size_t kPageRows = 48;
constexpr int kLongestPrefix = 128;

uint64_t length_bit(int length) { return uint64_t{1} << length % 64; }

class FirstAddressNode final : public Node {
 public:
  FirstAddressNode(NodePtr key, TypeRef type) : key_(std::move(key)), type_(type) {}

  Column evaluate(Frame& frame) const override {
    const std::span<Word> out = frame.new_words();
    std::ranges::transform(frame.words(*key_), out.begin(), [&](Word key) {
      return key == kNull ? kNull : make_address(frame.arena(), as_subnet(type_, key).first());
    });
    return Column::flat(out.data());
  }

 private:
  NodePtr key_;
  TypeRef type_;
};

class DiskPrefixIndex final : public Index {
 public:
  DiskPrefixIndex(RowFormat format, plan::IndexKind kind, TypeRef value_type, RunContext& run)
      : format_(std::move(format)), kind_(kind), value_type_(value_type), run_(run) {}

  void fill(TapeMerger& entries, Arena& lasting) {
    const size_t page_rows = std::min(kPageRows, run_.options.batch_rows);
    TapeWriter writer(format_, file_, lasting, {SIZE_MAX, page_rows});
    size_t count = 0;
    for (auto rows = entries.next(); !rows.empty(); rows = entries.next()) {
      for (const Word* row : rows) {
        if (row[kKey] == kNull) continue;
        if (count++ % page_rows == 0) pages_.push_back({address_of(row[kFirst])});
        const int length = key_of(row).length;
        pages_.back().lengths |= length_bit(length);
        lengths_.set(length);
        writer.add(row);
      }
    }
    tape_ = writer.finish();
  }

  void find(Vector /*collections*/, std::span<const Vector> values, std::span<Word> out,
            Arena& arena) const override {
    Search search{.arena = arena, .scratch = Arena(run_.memory.passing(), kDeepestArena)};
    for (size_t row = 0; row < out.size(); ++row) {
      search.matches.clear();
      if (const Word value = values[0][row]; value != kNull) {
        const IpSubnet sought = as_subnet(value_type_, value);
        kind_ == plan::IndexKind::kContaining ? find_around(sought, search)
                                              : find_within(sought, search);
      }
      std::ranges::sort(search.matches);
      const NewWords list = allocate_list(arena, search.matches.size());
      std::ranges::transform(search.matches, list.parts.begin(), &Match::second);
      out[row] = list.word;
    }
  }

 private:
  struct PageSummary {
    IpAddress first;
    uint64_t lengths = 0;  ///< See `length_bit`.
  };

  /// A position and its element.
  using Match = std::pair<Word, Word>;

  struct Search {
    Arena& arena;
    Arena scratch;
    size_t page = SIZE_MAX;  ///< The one whose cells are in `scratch`.
    std::span<const Word> cells;
    std::vector<Match> matches;
  };

  IpSubnet key_of(const Word* row) const { return as_subnet(format_.types[kKey], row[kKey]); }

  void find_around(const IpSubnet& sought, Search& search) const {
    for (int length = 0; length <= sought.length; ++length) {
      if (!lengths_[length]) continue;
      const IpAddress first = IpSubnet{sought.address, length}.first();
      scan({first, first}, length_bit(length), search, [&](int other) { return other == length; });
    }
  }

  void find_within(const IpSubnet& sought, Search& search) const {
    scan({sought.first(), sought.last()}, UINT64_MAX, search,
         [&](int length) { return length >= sought.length; });
  }

  /// Adds the entries that start within `starts` and have a wanted length, which is in `lengths`.
  template <class Wanted>
  void scan(const AddressBlock& starts, uint64_t lengths, Search& search, Wanted wanted) const {
    const auto later = std::ranges::lower_bound(pages_, starts.first, {}, &PageSummary::first);
    size_t page = std::max<ptrdiff_t>(later - pages_.begin() - 1, 0);
    for (; page < pages_.size() && pages_[page].first <= starts.last; ++page) {
      if ((pages_[page].lengths & lengths) == 0) continue;
      if (std::exchange(search.page, page) != page) {
        search.cells = tape_.read_page(page, format_, search.scratch);
      }
      for (size_t at = 0; at < search.cells.size(); at += kCells) {
        const Word* row = &search.cells[at];
        const IpAddress first = address_of(row[kFirst]);
        if (!starts.holds({first, first}) || !wanted(key_of(row).length)) continue;
        search.matches.emplace_back(row[kPosition],
                                    retain(format_.types[kElement], row[kElement], search.arena));
      }
    }
  }

  RowFormat format_;
  plan::IndexKind kind_;
  TypeRef value_type_;
  RunContext& run_;
  SpillFile file_;
  Tape tape_;
  std::vector<PageSummary> pages_;
  std::bitset<kLongestPrefix + 1> lengths_;
};

}  // namespace

std::shared_ptr<const Index> prefix_index_on_disk(Aggregation aggregation, plan::IndexKind kind,
                                                  TypeRef value_type, Frame& base) {
  const TypeRef key_type = aggregation.measures[0].type;
  for (Branch& branch : aggregation.pipeline.branches) {
    branch.outputs.insert(branch.outputs.begin(),
                          std::make_shared<FirstAddressNode>(branch.outputs[0], key_type));
  }
  const RowFormat format{{scalar_type(TypeKind::kIpAddress), scalar_type(TypeKind::kInteger),
                          key_type, aggregation.measures[1].type},
                         {false}};
  const Spill spill(aggregation, base);
  std::vector<Tape> tapes = sorted_tapes(spill, format, SIZE_MAX);
  if (tapes.empty()) return nullptr;
  spill.merge_until_few(tapes, format);
  TapeMerger entries = spill.read(tapes, format, base.worker());
  const auto index =
      std::make_shared<DiskPrefixIndex>(format, kind, value_type, base.worker().run());
  index->fill(entries, spill.lasting(0));
  return index;
}

}  // namespace trawl::exec
