#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "value/type.h"
#include "value/word.h"

namespace trawl {

struct ColumnInfo {
  TypeRef type = nullptr;
  uint32_t rows = 0;
  bool has_nulls = false;
  /// Whether reading row r always gives `stored_row(column, r)`, so that there is no need to.
  bool only_references = false;
  /// Whether its rows, or those of a field, are large enough to be worth reading a few at a time.
  bool bulky = false;
};

/// The strings of a dictionary from `first` up to, but without, `last`.
struct TextRange {
  Word first = 0;
  Word last = 0;
};

/// Values in the language's order, in which null is least.
struct ValueRange {
  Word low = kNull;
  std::optional<Word> high;
  bool without_low = false;
  bool without_high = false;
};

/// What is known of a record of a set (docs/sets.md), apart from its fields.
struct RecordFacts {
  std::string_view set;
  std::string_view key;
  int64_t generation = 0;
  int64_t updated = 0;             ///< In milliseconds since 1970.
  std::optional<int64_t> expires;  ///< Likewise.
};

/// All that a running query may read. Every function is safe on any thread, and throws an Error of
/// kind kInput if the data is damaged.
///
/// Each place in the data model is a column. The fields of a record column have the same rows as
/// it. A list column gives each of its rows a range of rows of its element column, in order and
/// without gaps. Reading a column of records or lists gives `stored_row` words, or null.
///
/// All inline strings come from one sorted dictionary, so they compare as words across columns.
/// Boxed results are either made in the caller's arena, or last as long as the view.
class View {
 public:
  virtual ~View() = default;

  /// The stored record that `network` stands for.
  virtual Word network() const = 0;

  virtual ColumnInfo info(ColumnId column) const = 0;

  /// `field` counts through Type::fields, then on through Type::hidden.
  virtual ColumnId field_column(ColumnId record, size_t field) const = 0;
  virtual ColumnId element_column(ColumnId list) const = 0;

  /// The record that a stored row is a field of, or the list that it is an element of. Null above
  /// `network`.
  virtual Word parent(Word stored) const = 0;

  /// Reads as many rows as `out` holds, from row `first`.
  virtual void read_run(ColumnId column, uint32_t first, std::span<Word> out,
                        Arena& arena) const = 0;

  /// Reads row `row_of(word)` for each word of `rows`, in any order. `out` may be `rows.data()`.
  virtual void read_at(ColumnId column, std::span<const Word> rows, Word* out,
                       Arena& arena) const = 0;

  /// The elements of list row `first + i` are the element rows from `out[i]` up to `out[i + 1]`.
  /// A null list has none.
  virtual void bounds_run(ColumnId list, uint32_t first, std::span<Word> out) const = 0;

  /// The same for row `row_of(word)` of each word of `rows`.
  virtual void bounds_at(ColumnId list, std::span<const Word> rows, Word* begins,
                         Word* ends) const = 0;

  /// The inline word for `text`, if the dictionary has it.
  virtual std::optional<Word> find_text(std::string_view text) const = 0;

  /// The inline strings that start with `prefix`. If none does, an empty range where they would be.
  virtual TextRange texts_starting(std::string_view prefix) const = 0;

  /// The rows of a scalar column whose values lie in any of the ranges, in any order. Nothing if
  /// the column has no index, or if there are more than `most`.
  virtual std::optional<std::vector<uint32_t>> find_rows(ColumnId /*column*/,
                                                         std::span<const ValueRange> /*ranges*/,
                                                         size_t /*most*/) const {
    return std::nullopt;
  }

  /// Nothing unless `stored` is a record of a set. The texts last as long as the view.
  virtual std::optional<RecordFacts> facts(Word /*stored*/) const { return std::nullopt; }
};

/// The view of a query that does not read `network`: an empty dictionary and no columns.
const View& no_snapshot();

// One value at a time, stored or boxed. None takes null.

Word field_of(const View& view, Word record, size_t field, Arena& arena);
size_t length_of(const View& view, Word list);
Word element_at(const View& view, Word list, size_t index, Arena& arena);
std::span<const Word> elements_of(const View& view, Word list, Arena& arena);

/// The column that a path such as `devices.interfaces.mtu` leads to from `network`. Lists are
/// stepped into, at the end too. Nothing if there is no such field.
std::optional<ColumnId> find_column(const View& view, std::string_view path);

/// The stored record of the named type that `stored` is or lies within; otherwise null.
Word enclosing(const View& view, Word stored, std::string_view type_name);

}  // namespace trawl
