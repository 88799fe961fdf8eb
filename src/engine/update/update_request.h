#pragma once

#include <optional>
#include <string>
#include <vector>

namespace trawl::engine {

/// One change to a record (docs/sets.md).
struct Operation {
  enum class Kind : uint8_t { kSet, kIncrement, kAppend, kRemove, kTouch, kDelete };

  Kind kind = Kind::kTouch;
  /// A table's column; or else `tags`, `location` or `attributes.NAME`.
  std::string field;
  /// As `read_as_typed` takes it for a column. For the rest it is the text itself.
  std::optional<std::string> value;
};

/// Which records to change, and how.
struct UpdateRequest {
  static constexpr std::string_view kAllSets = "*";

  std::vector<std::string> sets = {"devices"};
  /// An NQE condition on `record`, which is also called `device`, `endpoint` or `row`.
  std::string where;
  std::vector<std::string> keys;  ///< If there are any, only those records.

  std::vector<Operation> operations;
  std::string lua;  ///< Defines `update(record, meta)`, which is called after the operations.
  /// In seconds from each write; 0 for never. Without it, a record keeps its expiry.
  std::optional<int64_t> ttl;

  double records_per_second = 0;  ///< 0 for no cap.

  /// In the form of the HTTP API. Throws an Error of kind kUsage that names the member at fault.
  static UpdateRequest from_json(std::string_view json);
  std::string to_json() const;
};

}  // namespace trawl::engine
