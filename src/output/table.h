#pragma once

#include <memory>
#include <string>
#include <vector>

#include "output/sink.h"

namespace trawl::output {

/// Rows held in memory. No value is stored in a snapshot, so all are read with `no_snapshot()`.
class Table {
 public:
  Table() : Table(scalar_type(TypeKind::kNothing)) {}
  explicit Table(TypeRef row_type) : row_type_(row_type), columns_(row_type->fields.size()) {}

  TypeRef row_type() const { return row_type_; }
  const std::vector<Field>& fields() const { return row_type_->fields; }
  size_t size() const { return size_; }
  Word at(size_t row, size_t column) const { return columns_[column][row]; }

  /// Takes a word for each field.
  void add(std::span<const Word> row);

  /// Holds a share of what the type or the values live in.
  void keep(std::shared_ptr<const void> owner) { owners_.push_back(std::move(owner)); }

  void print(Format format, Destination destination, size_t most_rows = SIZE_MAX) const;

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
