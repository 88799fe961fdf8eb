#pragma once

#include <initializer_list>
#include <variant>
#include <vector>

#include "output/table.h"

namespace trawl::output {

/// A small table that Trawl itself makes, such as the snapshots of a store. It prints in every
/// format that a query's result does.
class Listing {
 public:
  struct Column {
    std::string_view name;
    TypeKind kind = TypeKind::kString;  ///< Or kInteger, kFloat, kBool or kTimestamp.
  };

  /// An integer serves for a Bool or a Timestamp too.
  using Value = std::variant<std::string_view, int64_t, double>;

  explicit Listing(std::initializer_list<Column> columns);

  void add(std::initializer_list<Value> row);
  void print(Format format, Destination destination) const {
    table_.print(format, std::move(destination));
  }

  /// An array of objects, to go inside other JSON.
  std::string json() const;

 private:
  TypePool types_;
  Arena arena_;
  Table table_;
};

}  // namespace trawl::output
