#pragma once

#include <memory>
#include <string>
#include <vector>

#include "output/sink.h"

namespace trawl::output {

/// The same string, as a box that lasts as long as the dictionary which `stored` is in.
inline Word boxed_bytes(Word stored) { return box(unbox<char>(stored), 0); }

/// Rows held in memory. No record or list is stored in a snapshot, so all values are read with
/// `no_snapshot()`.
class Table {
 public:
  Table() : Table(scalar_type(TypeKind::kNothing)) {}
  explicit Table(TypeRef row_type) : row_type_(row_type), columns_(row_type->fields.size()) {}

  TypeRef row_type() const { return row_type_; }
  const std::vector<Field>& fields() const { return row_type_->fields; }
  size_t size() const { return size_; }

  /// A cell, which compares rightly with those of any table.
  Word at(size_t row, size_t column) const {
    const Word word = columns_[column][row];
    return is_inline(word) && fields()[column].type->is(TypeKind::kString) ? boxed_bytes(word)
                                                                           : word;
  }

  /// Its strings may be words of a snapshot's dictionary. Those are quicker to compare, but only
  /// with others of that snapshot.
  std::span<const Word> column(size_t index) const { return columns_[index]; }

  /// Takes a word for each field.
  void add(std::span<const Word> row);

  /// Takes `rows` words for the first field, then as many for the next, and so on.
  void add_columns(const Word* words, size_t rows);

  /// Holds a share of what the type or the values live in.
  void keep(std::shared_ptr<const void> owner) { owners_.push_back(std::move(owner)); }

  /// Roughly the memory that it holds, apart from what it keeps.
  size_t bytes() const;

  void print(Format format, Destination destination, size_t most_rows = SIZE_MAX) const;

  /// Gives so many rows from `first` to a sink that has begun.
  void write_rows(RowSink& sink, size_t first, size_t count) const;

  /// A cell as people read it.
  std::string text(size_t row, size_t column) const;

  /// A row as in `device: r1, mtu: 1500`, without its null cells.
  std::string text(size_t row) const;

  /// A row as a JSON object.
  std::string json(size_t row) const;

 private:
  std::vector<std::shared_ptr<const void>> owners_;
  TypeRef row_type_;
  std::vector<std::vector<Word>> columns_;
  size_t size_ = 0;
};

}  // namespace trawl::output
