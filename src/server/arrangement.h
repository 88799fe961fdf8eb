#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "output/table.h"

namespace trawl::server {

struct SortKey {
  std::string column;
  bool descending = false;

  friend bool operator==(const SortKey&, const SortKey&) = default;
};

/// Either the cell's text contains `text`, ignoring case, or its value lies within the bounds.
struct ColumnFilter {
  std::string column;
  std::optional<std::string> text;
  std::optional<std::string> lower;
  std::optional<std::string> upper;

  friend bool operator==(const ColumnFilter&, const ColumnFilter&) = default;
};

/// Which rows of a result a caller wants, and in what order.
struct Arrangement {
  std::vector<ColumnFilter> filters;
  std::vector<SortKey> sort_keys;

  bool empty() const { return filters.empty() && sort_keys.empty(); }
  friend bool operator==(const Arrangement&, const Arrangement&) = default;
};

/// Numbers of rows.
using RowOrder = std::vector<uint32_t>;
using TableRef = std::shared_ptr<const output::Table>;

/// Filters, then sorts stably. Throws a Rejection for an unknown column, or a bound of the wrong
/// type, whether or not there are rows.
RowOrder arrange(const output::Table& table, const Arrangement& arrangement);

/// Remembers the orders that were used last, so that paging arranges a result once. It keeps no
/// result alive. Safe on any thread.
class RowOrders {
 public:
  static constexpr size_t kMostOrders = 256;
  static constexpr size_t kMostBytes = size_t{128} << 20;

  /// The order for a result, or for the difference from `table` to `other`; `make` gives it if it
  /// is not known.
  std::shared_ptr<const RowOrder> get(const TableRef& table, const TableRef& other,
                                      const Arrangement& arrangement,
                                      const std::function<RowOrder()>& make);

 private:
  struct Entry {
    std::weak_ptr<const output::Table> table;
    std::optional<std::weak_ptr<const output::Table>> other;
    Arrangement arrangement;
    std::shared_ptr<const RowOrder> order;
  };

  void trim();

  std::mutex mutex_;
  std::list<Entry> entries_;  ///< The most recently used is first.
};

}  // namespace trawl::server
