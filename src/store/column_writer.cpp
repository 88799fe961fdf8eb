#include "store/column_writer.h"

#include <algorithm>

#include "base/hash.h"

namespace trawl::store {
namespace {

/// Numbers the distinct words of a column in order of arrival, until there are too many.
class WordTable {
 public:
  /// It gives up at once for a column so short that a table could not save space.
  explicit WordTable(uint64_t rows)
      : limit_(std::min<uint64_t>(rows / kLeastRowsPerWord, kLargestTable)),
        slots_(limit_ > 0 ? kSlots : 0) {}

  bool overflowed() const { return limit_ == 0 || words_.size() > limit_; }
  std::span<const Word> words() const { return words_; }

  void add(std::span<const Word> words) {
    for (size_t i = 0; i < words.size() && !overflowed(); ++i) {
      Slot& slot = slot_of(words[i]);
      if (slot.index != kFree) continue;
      slot = {words[i], static_cast<Word>(words_.size())};
      words_.push_back(words[i]);
    }
  }

  /// Replaces each word with its index.
  void look_up(std::span<Word> words) {
    for (Word& word : words) word = slot_of(word).index;
  }

 private:
  static constexpr size_t kLeastRowsPerWord = 16;
  static constexpr size_t kSlots = size_t{kLargestTable} * 8;
  static constexpr Word kFree = -1;

  struct Slot {
    Word word = 0;
    Word index = kFree;
  };

  Slot& slot_of(Word word) {
    for (size_t i = hash_combine(0, word);; ++i) {
      Slot& slot = slots_[i % kSlots];
      if (slot.word == word || slot.index == kFree) return slot;
    }
  }

  size_t limit_;
  std::vector<Slot> slots_;
  std::vector<Word> words_;
};

/// Writes one array, whole blocks at a time but for the last.
class ArrayOutput {
 public:
  ArrayOutput(const Frame& frame, uint64_t rows, Appender& output)
      : file_(output.file()), entry_{.frame = frame, .rows = rows} {
    entry_.offset = output.reserve(entry_.bytes());
  }

  void append(std::span<const Word> words) {
    const size_t block_bytes = size_t{kBlockRows} * entry_.frame.width;
    codes_.resize(words.size() * entry_.frame.width + kCodeSlack);
    encode(entry_.frame, words, codes_.data());
    const std::string_view codes(codes_.data(), codes_.size() - kCodeSlack);
    for (size_t start = 0; start < codes.size(); start += block_bytes) {
      checksums_.push_back(hash_bytes(codes.substr(start, block_bytes)));
    }
    file_.write_at(entry_.offset + written_, codes);
    written_ += codes.size();
  }

  /// Folds the array's content into `digest`.
  ArrayEntry finish(uint64_t& digest) {
    const std::string_view checksums = bytes_in(std::span(checksums_));
    file_.write_at(entry_.offset + written_, checksums);
    for (const uint64_t part :
         {entry_.rows, hash_bytes(bytes_in_one(entry_.frame)), hash_bytes(checksums)}) {
      digest = hash_combine(digest, part);
    }
    return entry_;
  }

 private:
  const File& file_;
  ArrayEntry entry_;
  uint64_t written_ = 0;
  std::string codes_;
  std::vector<uint64_t> checksums_;
};

/// Enums have dense codes already, and must keep them to be renumbered by name.
bool may_have_table(const ColumnSpec& spec) {
  return spec.role == Role::kScalar && !spec.type->is(TypeKind::kOneOf) &&
         !spec.type->is(TypeKind::kBool);
}

}  // namespace

WrittenColumn write_column(const ColumnSpec& spec, const MergedColumn& column, Appender& output,
                           const StopSignal& stop) {
  FrameFinder finder;
  WordTable table(may_have_table(spec) ? column.size() : 0);
  column.scan([&](std::span<Word> words) {
    stop.check();
    finder.add(words);
    table.add(words);
  });
  Frame frame = finder.frame();
  if (spec.role == Role::kOffsets && frame.inline_count > kCountLimit) {
    throw Error(Error::Kind::kInput, "a list has too many elements for a snapshot");
  }

  WrittenColumn written;
  const bool tabled = !table.overflowed() && width_for(table.words().size()) < frame.width;
  if (tabled) {
    ArrayOutput words(frame, table.words().size(), output);
    words.append(table.words());
    written.table = words.finish(written.digest);
    frame = frame_between(0, static_cast<Word>(table.words().size()) - 1);
  }
  ArrayOutput values(frame, column.size(), output);
  if (frame.width > 0) {
    column.scan([&](std::span<Word> words) {
      stop.check();
      if (tabled) table.look_up(words);
      values.append(words);
    });
  }
  written.values = values.finish(written.digest);
  return written;
}

}  // namespace trawl::store
