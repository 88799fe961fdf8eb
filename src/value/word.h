#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/arena.h"

namespace trawl {

/// Every value is one 64-bit word, whose meaning depends on its static type.
///
/// A word is *inline* or *boxed*. A boxed word has 0x80 in its top byte, then the depth of its
/// arena, then a 48-bit pointer. Null is the boxed null pointer, and so the least word of all.
///
/// | Type                         | Inline                       | Boxed                        |
/// |------------------------------|------------------------------|------------------------------|
/// | Bool, Date, Timestamp, MAC   | 0 or 1, days, seconds, bits  |                              |
/// | Integer, Duration            | the number                   | 8 bytes, if it looks boxed   |
/// | Float                        | its magnitude's bits, signed |                              |
/// | IpAddress                    | IPv4                         | IPv6, as 16 bytes            |
/// | IpSubnet                     | IPv4: length << 32, address  | IPv6: length, then 16 bytes  |
/// | String, Json                 | bytes in a sorted dictionary | bytes                        |
/// | Set                          |                              | bytes: see address_set.h     |
/// | enum, OneOf                  | the alternative's index      | words: index, carried value  |
/// | record                       | a stored row                 | words: origin, then fields   |
/// | List, Bag                    | a stored row                 | a BoxedList                  |
/// | MatchBlocks                  |                              | a List of its text's pieces  |
/// | Regex, Pattern, PatternBlocks|                              | a Matcher                    |
///
/// Above the records in this table, two words that are inline or null compare as integers exactly
/// as their values do. Most of the executor's speed comes from that.
using Word = int64_t;

inline constexpr Word kNull = INT64_MIN;

/// Words up to this one are null or boxed.
inline constexpr Word kLastBoxed = kNull + ((Word{1} << 56) - 1);

/// Arenas this deep or deeper are not told apart.
inline constexpr unsigned kDeepestArena = 255;

constexpr bool is_inline(Word word) { return word > kLastBoxed; }
constexpr bool is_boxed(Word word) { return word != kNull && !is_inline(word); }
constexpr unsigned depth_of(Word boxed) { return (static_cast<uint64_t>(boxed) >> 48) & 0xff; }

/// `depth` is that of the arena which holds `object`; 0 for static and memory-mapped objects.
inline Word box(const void* object, unsigned depth) {
  const Word level = depth < kDeepestArena ? depth : kDeepestArena;
  return kNull | level << 48 | reinterpret_cast<Word>(object);
}

template <class T>
const T* unbox(Word word) {
  return reinterpret_cast<const T*>(word & ((Word{1} << 48) - 1));
}

// Bytes -------------------------------------------------------------------------------------------

/// Bytes follow a 4-byte header, which need not be aligned: their count, and this flag. The flag
/// promises text that `is_plain_text` accepts; without it nothing is known. Arena::kPadding bytes
/// past their end may be read.
inline constexpr uint32_t kPlainText = uint32_t{1} << 31;
inline constexpr size_t kLongestBytes = kPlainText - 1;

/// Whether every output format can write `text` as it is, and each byte is a character: printable
/// ASCII without `"`, `,` or `\`, that does not start with `=`, `+`, `-`, `@` or a space.
bool is_plain_text(std::string_view text);

inline uint32_t header_of(Word word) {
  uint32_t header = 0;
  std::memcpy(&header, unbox<char>(word), sizeof header);
  return header;
}

inline std::string_view bytes_of(Word word) {
  return {unbox<char>(word) + sizeof(uint32_t), header_of(word) & ~kPlainText};
}

inline bool known_plain(Word word) { return (header_of(word) & kPlainText) != 0; }

struct NewBytes {
  Word word;
  char* data;  ///< For the caller to fill.
};

[[noreturn, gnu::cold]] void fail_too_long();

inline NewBytes allocate_bytes(Arena& arena, size_t size, bool plain = false) {
  if (size > kLongestBytes) fail_too_long();
  const uint32_t header = static_cast<uint32_t>(size) | (plain ? kPlainText : 0);
  char* memory = arena.allocate<char>(sizeof header + size);
  std::memcpy(memory, &header, sizeof header);
  return {box(memory, arena.depth()), memory + sizeof header};
}

inline Word make_bytes(Arena& arena, std::string_view bytes, bool plain = false) {
  const NewBytes made = allocate_bytes(arena, bytes.size(), plain);
  bytes.copy(made.data, bytes.size());
  return made.word;
}

// Numbers -----------------------------------------------------------------------------------------

inline Word make_integer(Arena& arena, int64_t number) {
  if (is_inline(number)) [[likely]] {
    return number;
  }
  return make_bytes(arena, {reinterpret_cast<const char*>(&number), sizeof number});
}

inline int64_t integer_of(Word word) {
  if (!is_inline(word)) [[unlikely]] {
    std::memcpy(&word, bytes_of(word).data(), sizeof word);
  }
  return word;
}

/// `number` must be finite. There is one zero.
constexpr Word make_float(double number) {
  const auto bits = std::bit_cast<int64_t>(number);
  return bits < 0 ? -(bits & INT64_MAX) : bits;
}

constexpr double float_of(Word word) {
  return std::bit_cast<double>(word < 0 ? -word | kNull : word);
}

// Stored rows -------------------------------------------------------------------------------------

/// Names a place in a snapshot, such as `devices.interfaces.mtu`. See View.
using ColumnId = uint32_t;

/// A record or list that stays in the store. The next row's word is this one plus one.
constexpr Word stored_row(ColumnId column, uint32_t row) { return Word{column} << 32 | row; }
constexpr ColumnId column_of(Word stored) { return static_cast<ColumnId>(stored >> 32); }
constexpr uint32_t row_of(Word stored) { return static_cast<uint32_t>(stored); }

// Records, lists and alternatives -----------------------------------------------------------------
// To read a record or list that may be stored, use `field_of` and `elements_of` in view.h.

struct NewWords {
  Word word;
  std::span<Word> parts;  ///< For the caller to fill.
};

/// `origin` is the stored record that this one is a narrowed copy of, if any.
inline NewWords allocate_record(Arena& arena, size_t fields, Word origin = kNull) {
  Word* words = arena.allocate<Word>(fields + 1);
  words[0] = origin;
  return {box(words, arena.depth()), {words + 1, fields}};
}

/// Records side by side, for the caller to fill a field at a time.
struct NewRecords {
  Word* words;
  size_t stride;

  Word& field(size_t record, size_t index) const { return words[record * stride + 1 + index]; }
};

/// One for each word of `out`.
inline NewRecords allocate_records(Arena& arena, size_t fields, std::span<Word> out) {
  const NewRecords made{arena.allocate<Word>(out.size() * (fields + 1)), fields + 1};
  const Word first = box(made.words, arena.depth());
  for (size_t i = 0; i < out.size(); ++i) {
    made.words[i * made.stride] = kNull;
    out[i] = first + static_cast<Word>(i * made.stride * sizeof(Word));
  }
  return made;
}

inline const Word* boxed_fields(Word record) { return unbox<Word>(record) + 1; }

/// The stored row that a record is, or was narrowed from; otherwise null.
inline Word origin_of(Word record) { return is_boxed(record) ? *unbox<Word>(record) : record; }

struct BoxedList {
  const Word* items;
  size_t size;
};

/// Shares `items`, which must live as long as the arena.
inline Word make_list(Arena& arena, std::span<const Word> items) {
  return box(arena.make<BoxedList>(items.data(), items.size()), arena.depth());
}

inline NewWords allocate_list(Arena& arena, size_t size) {
  const std::span<Word> items(arena.allocate<Word>(size), size);
  return {make_list(arena, items), items};
}

inline std::span<const Word> boxed_items(Word list) {
  return {unbox<BoxedList>(list)->items, unbox<BoxedList>(list)->size};
}

inline Word empty_list() {
  static constexpr BoxedList kEmpty{};
  return box(&kEmpty, 0);
}

/// An alternative that carries a value. One that does not is just its index.
inline Word make_alternative(Arena& arena, size_t index, Word carried) {
  Word* words = arena.allocate<Word>(2);
  words[0] = static_cast<Word>(index);
  words[1] = carried;
  return box(words, arena.depth());
}

inline size_t alternative_of(Word word) { return is_inline(word) ? word : *unbox<Word>(word); }
inline Word carried_by(Word word) { return unbox<Word>(word)[1]; }

// Matchers ----------------------------------------------------------------------------------------

struct Type;

/// A compiled regex or pattern. Immutable, and shared between threads.
class Matcher : public std::enable_shared_from_this<Matcher> {
 public:
  virtual ~Matcher() = default;

  /// The literal as written, backticks included.
  virtual std::string_view text() const = 0;

  /// How it lays out its captures, which its static type may have in another order. The checker
  /// sets this for a literal, to a type of the plan.
  const Type* layout = nullptr;
};

inline Word make_matcher(Arena& arena, std::shared_ptr<const Matcher> matcher) {
  const Word word = box(matcher.get(), arena.depth());
  arena.keep(std::move(matcher));
  return word;
}

}  // namespace trawl
