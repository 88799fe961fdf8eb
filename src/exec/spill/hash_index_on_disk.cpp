// A hash index in a file. Each partition's keys and matches lie in buckets of a few entries, so a
// lookup is one small read. Memory holds two bytes for each key: where each bucket ends, and a
// Bloom filter that spares most lookups of an absent key their read.

#include <algorithm>
#include <mutex>
#include <numeric>

#include "base/spill_file.h"
#include "exec/spill/on_disk.h"
#include "exec/spill/partitions.h"
#include "value/compare.h"
#include "value/retain.h"
#include "vector/repeats.h"
#include "vector/row_hash.h"

namespace trawl::exec {
namespace {

constexpr size_t kKeysPerBucket = 4;

/// It is followed by the packed keys, and then the packed list of matches.
struct EntryHeader {
  uint32_t check;  ///< The high half of the hash.
  uint32_t bytes;  ///< With the header.
};

struct Bucket {
  uint32_t end = 0;
  uint32_t filter = 0;
};

uint32_t filter_bits(uint64_t hash) { return 1U << (hash >> 32 & 31) | 1U << (hash >> 37 & 31); }

/// The entries of one partition.
struct Shelf {
  uint64_t least_hash = 0;
  uint64_t offset = 0;
  std::span<Bucket> buckets;

  size_t bucket_of(uint64_t hash) const { return (hash & UINT32_MAX) * buckets.size() >> 32; }
};

class DiskHashIndex final : public Index {
 public:
  DiskHashIndex(const Aggregation& aggregation, RunContext& run)
      : keys_(aggregation.keys),
        matches_(pool_.list(aggregation.measures[0].type)),
        run_(run),
        file_(run.memory.file()),
        directory_(run.memory.passing()) {}

  ~DiskHashIndex() override {
    for (const Shelf& shelf : shelves_) file_.discard(shelf.offset, shelf.buckets.back().end);
  }

  bool empty() const { return shelves_.empty(); }

  /// Safe on many threads at once.
  void add(const Aggregates& groups, Arena& lasting) {
    Arena scratch(run_.memory.passing(), kDeepestArena);
    const std::span<const uint64_t> hashes = hash_rows(
        run_.view, keys_, groups.key_columns(0, groups.slots, scratch), groups.slots, scratch);
    Shelf shelf{std::ranges::min(hashes), 0, new_buckets(groups.slots / kKeysPerBucket + 1)};
    ByteBuffer bytes;
    for (const uint32_t slot : in_bucket_order(shelf, hashes, scratch)) {
      pack_entry(groups, slot, hashes[slot], lasting, bytes);
      if (bytes.size() > UINT32_MAX) throw Error(Error::Kind::kRun, "too much to index on disk");
      Bucket& bucket = shelf.buckets[shelf.bucket_of(hashes[slot])];
      bucket = {static_cast<uint32_t>(bytes.size()), bucket.filter | filter_bits(hashes[slot])};
    }
    uint32_t end = 0;
    for (Bucket& bucket : shelf.buckets) bucket.end = end = std::max(end, bucket.end);
    shelf.offset = file_.append(bytes.view());
    const std::scoped_lock lock(mutex_);
    shelves_.insert(shelf_after(shelf.least_hash), shelf);
  }

  void find(Vector /*collections*/, std::span<const Vector> values, std::span<Word> out,
            Arena& arena) const override {
    const std::span<const uint64_t> hashes = hash_rows(run_.view, keys_, values, out.size(), arena);
    const auto end = static_cast<uint32_t>(out.size());
    const auto* hash_words = reinterpret_cast<const Word*>(hashes.data());
    const Repeats repeats = find_repeats({&hash_words, 1}, {run_.every_row(1), &end}, arena);
    Arena scratch(run_.memory.passing(), kDeepestArena);
    for (size_t row = 0; row < out.size(); ++row) {
      const size_t first = repeats.firsts[repeats.ids[row]];
      if (first != row && has_keys(values, row, [&](size_t i) { return values[i][first]; })) {
        out[row] = out[first];
        continue;
      }
      scratch.reset();
      out[row] = search(read_bucket(hashes[row], scratch), hashes[row], values, row, scratch);
      out[row] = retain(matches_, out[row], arena);
    }
  }

 private:
  std::span<Bucket> new_buckets(size_t count) {
    const std::scoped_lock lock(mutex_);
    const std::span<Bucket> buckets(directory_.allocate<Bucket>(count), count);
    std::ranges::fill(buckets, Bucket());
    return buckets;
  }

  static std::span<const uint32_t> in_bucket_order(const Shelf& shelf,
                                                   std::span<const uint64_t> hashes,
                                                   Arena& scratch) {
    std::vector<uint32_t> next(shelf.buckets.size());
    for (const uint64_t hash : hashes) ++next[shelf.bucket_of(hash)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), uint32_t{0});
    auto* slots = scratch.allocate<uint32_t>(hashes.size());
    for (uint32_t i = 0; i < hashes.size(); ++i) slots[next[shelf.bucket_of(hashes[i])]++] = i;
    return {slots, hashes.size()};
  }

  void pack_entry(const Aggregates& groups, size_t slot, uint64_t hash, Arena& lasting,
                  ByteBuffer& out) const {
    const size_t start = out.size();
    out.commit(out.reserve(sizeof(EntryHeader)) + sizeof(EntryHeader));
    for (size_t i = 0; i < keys_.size(); ++i) pack(keys_[i], groups.key(slot)[i], lasting, out);
    pack(matches_, groups.measures[0][slot], lasting, out);
    const EntryHeader header{static_cast<uint32_t>(hash >> 32),
                             static_cast<uint32_t>(out.size() - start)};
    std::memcpy(out.reserve(0) - header.bytes, &header, sizeof header);
  }

  std::vector<Shelf>::const_iterator shelf_after(uint64_t hash) const {
    return std::ranges::upper_bound(shelves_, hash, {}, &Shelf::least_hash);
  }

  /// Empty if no key has that hash.
  std::span<const char> read_bucket(uint64_t hash, Arena& scratch) const {
    const auto after = shelf_after(hash);
    if (after == shelves_.begin()) return {};
    const Shelf& shelf = after[-1];
    const size_t i = shelf.bucket_of(hash);
    if ((filter_bits(hash) & ~shelf.buckets[i].filter) != 0) return {};
    const size_t begin = i == 0 ? 0 : shelf.buckets[i - 1].end;
    const size_t size = shelf.buckets[i].end - begin;
    const std::span<char> bytes(scratch.allocate<char>(size), size);
    file_.read(shelf.offset + begin, bytes);
    return bytes;
  }

  Word search(std::span<const char> entries, uint64_t hash, std::span<const Vector> values,
              size_t row, Arena& scratch) const {
    for (EntryHeader header{}; !entries.empty(); entries = entries.subspan(header.bytes)) {
      std::memcpy(&header, entries.data(), sizeof header);
      const char* at = entries.data() + sizeof header;
      if (header.check == hash >> 32 &&
          has_keys(values, row, [&](size_t i) { return unpack(keys_[i], at, scratch); })) {
        return unpack(matches_, at, scratch);
      }
    }
    return empty_list();
  }

  /// Calls `key(i)` for each key in turn, until one differs from the row's.
  template <class Key>
  bool has_keys(std::span<const Vector> values, size_t row, Key key) const {
    for (size_t i = 0; i < keys_.size(); ++i) {
      if (!equal_values(run_.view, keys_[i], values[i][row], key(i))) return false;
    }
    return true;
  }

  TypePool pool_;
  std::vector<TypeRef> keys_;
  TypeRef matches_;
  RunContext& run_;
  SpillFile& file_;
  std::mutex mutex_;
  Arena directory_;
  std::vector<Shelf> shelves_;  ///< By hash.
};

}  // namespace

std::shared_ptr<const Index> hash_index_on_disk(const Aggregation& aggregation, Frame& base) {
  const auto index = std::make_shared<DiskHashIndex>(aggregation, base.worker().run());
  const Spill spill(aggregation, base);
  aggregate_by_partition(aggregation, spill, [&](size_t member, const Aggregates& groups, Worker&) {
    index->add(groups, spill.lasting(member));
  });
  return index->empty() ? nullptr : index;
}

}  // namespace trawl::exec
