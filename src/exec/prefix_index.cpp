// Two subnets are either apart or one holds the other. So when they are sorted by first address,
// widest first, those within a subnet come right after it, and those that hold it lie on a chain of
// parents.

#include <algorithm>

#include "exec/address_block.h"
#include "exec/index.h"

namespace trawl::exec {
namespace {

class PrefixIndex final : public Index {
 public:
  PrefixIndex(const Aggregates& lists, plan::IndexKind kind, TypeRef key_type, TypeRef value_type,
              Arena& arena)
      : kind_(kind),
        value_type_(value_type),
        elements_(lists.measures[1]),
        entries_(arena.memory()) {
    size_t count = 0;
    for (const Word list : lists.measures[0]) count += boxed_items(list).size();
    entries_.reserve(count);
    starts_.reserve(elements_.size() + 1);
    starts_.push_back(0);
    for (const Word list : lists.measures[0]) {
      const std::span<const Word> keys = boxed_items(list);
      for (uint32_t i = 0; i < keys.size(); ++i) {
        if (keys[i] != kNull) entries_.push_back({block_of(key_type, keys[i]), i});
      }
      arrange(std::span(entries_).subspan(starts_.back()));
      starts_.push_back(entries_.size());
    }
  }

  void find(Vector collections, std::span<const Vector> values, std::span<Word> out,
            Arena& arena) const override {
    std::vector<uint32_t> positions;
    for (size_t row = 0; row < out.size(); ++row) {
      const auto collection = static_cast<size_t>(collections[row]);
      const std::span entries(entries_.data() + starts_[collection],
                              entries_.data() + starts_[collection + 1]);
      positions.clear();
      if (values[0][row] != kNull) {
        const AddressBlock block = block_of(value_type_, values[0][row]);
        (kind_ == plan::IndexKind::kContaining ? find_around : find_within)(entries, block,
                                                                            positions);
      }
      std::ranges::sort(positions);
      const NewWords list = allocate_list(arena, positions.size());
      gather(boxed_items(elements_[collection]).data(), positions, list.parts.data());
      out[row] = list.word;
    }
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Entry {
    AddressBlock block;
    uint32_t position;        ///< In its collection.
    uint32_t parent = kNone;  ///< The last entry before it that holds it,
    uint32_t wider = kNone;   ///< and the last that holds it and is not equal to it.
  };

  static void arrange(std::span<Entry> entries) {
    std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
      return a.block.first != b.block.first ? a.block.first < b.block.first
                                            : a.block.last > b.block.last;
    });
    for (uint32_t i = 1; i < entries.size(); ++i) {
      const uint32_t parent = nearest_around(entries, i - 1, entries[i].block);
      const bool equal = parent != kNone && entries[i].block.holds(entries[parent].block);
      entries[i].parent = parent;
      entries[i].wider = equal ? entries[parent].wider : parent;
    }
  }

  static uint32_t nearest_around(std::span<const Entry> entries, uint32_t from,
                                 const AddressBlock& block) {
    while (from != kNone && !entries[from].block.holds(block)) from = entries[from].wider;
    return from;
  }

  static IpAddress first_of(const Entry& entry) { return entry.block.first; }

  static void find_around(std::span<const Entry> entries, const AddressBlock& block,
                          std::vector<uint32_t>& positions) {
    const auto after = std::ranges::upper_bound(entries, block.first, {}, first_of);
    // With nothing before it, this wraps round to kNone.
    const auto last = static_cast<uint32_t>(after - entries.begin() - 1);
    for (uint32_t i = nearest_around(entries, last, block); i != kNone; i = entries[i].parent) {
      positions.push_back(entries[i].position);
    }
  }

  static void find_within(std::span<const Entry> entries, const AddressBlock& block,
                          std::vector<uint32_t>& positions) {
    auto entry = std::ranges::lower_bound(entries, block.first, {}, first_of);
    for (; entry != entries.end() && entry->block.first <= block.last; ++entry) {
      if (block.holds(entry->block)) positions.push_back(entry->position);
    }
  }

  plan::IndexKind kind_;
  TypeRef value_type_;
  std::span<const Word> elements_;
  std::pmr::vector<Entry> entries_;
  std::vector<size_t> starts_;
};

}  // namespace

std::shared_ptr<const Index> make_prefix_index(const Aggregates& lists, plan::IndexKind kind,
                                               TypeRef key_type, TypeRef value_type, Arena& arena) {
  return std::make_shared<PrefixIndex>(lists, kind, key_type, value_type, arena);
}

}  // namespace trawl::exec
