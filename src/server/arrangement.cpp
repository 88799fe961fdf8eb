#include "server/arrangement.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <numeric>

#include "output/layouts.h"
#include "server/rejection.h"
#include "value/compare.h"
#include "value/json_reader.h"
#include "value/text_form.h"

namespace trawl::server {
namespace {

using output::Table;

/// Arranging so few rows costs less than remembering how.
constexpr size_t kFewRows = 100;

size_t column_named(const Table& table, const std::string& name) {
  if (const std::optional<size_t> column = table.row_type()->find(name)) return *column;
  throw Rejection(Rejection::kBadRequest, fmt::format("The result has no column `{}`.", name));
}

/// A bound is always text, so may stand for a JSON string or be JSON itself.
Word read_bound(const std::string& text, const Field& column, Arena& arena) {
  JsonReader reader(JsonReader::Rules::kArgument);
  for (const std::string& json : {json_string(text), text}) {
    try {
      if (const Word word = reader.read(json, column.type, arena); word != kNull) return word;
    } catch (const JsonMismatch&) {
      continue;
    }
  }
  throw Rejection(Rejection::kBadRequest,
                  fmt::format("The bound `{}` does not fit the column `{}`, whose type is {}.",
                              text, column.name, to_string(column.type)));
}

void keep_containing(const Table& table, size_t column, const std::string& text, RowOrder& rows) {
  RE2::Options options(RE2::Quiet);
  options.set_literal(true);
  options.set_case_sensitive(false);
  const RE2 wanted(text, options);
  const TypeRef type = table.fields()[column].type;
  std::erase_if(rows, [&](uint32_t row) {
    const Word cell = table.at(row, column);
    const std::string_view shown = cell == kNull ? "" : output::csv_text(no_snapshot(), type, cell);
    return !RE2::PartialMatch({shown.data(), shown.size()}, wanted);
  });
}

void keep_between(const Table& table, size_t column, const ColumnFilter& filter, RowOrder& rows) {
  const Field& field = table.fields()[column];
  Arena arena;
  const Word lower = filter.lower ? read_bound(*filter.lower, field, arena) : kNull;
  const Word upper = filter.upper ? read_bound(*filter.upper, field, arena) : kNull;
  const auto is_less = [&](Word a, Word b) {
    return compare_values(no_snapshot(), field.type, a, b) < 0;
  };
  std::erase_if(rows, [&](uint32_t row) {
    const Word cell = table.at(row, column);
    return cell == kNull || is_less(cell, lower) || (upper != kNull && is_less(upper, cell));
  });
}

/// One column's part in an order.
struct Criterion {
  size_t column;
  TypeRef type;
  bool descending;

  std::strong_ordering compare(Word a, Word b) const {
    if (descending) std::swap(a, b);
    if (a == b || (type->orders_as_words() && !is_boxed(a) && !is_boxed(b))) return a <=> b;
    return compare_values(no_snapshot(), type, a, b);
  }
};

void sort_rows(const Table& table, const std::vector<SortKey>& keys, RowOrder& rows) {
  std::vector<Criterion> criteria;
  for (const SortKey& key : keys) {
    const size_t column = column_named(table, key.column);
    criteria.push_back({column, table.fields()[column].type, key.descending});
  }
  // The first key goes with its row, since it decides most comparisons.
  std::vector<std::pair<Word, uint32_t>> keyed;
  keyed.reserve(rows.size());
  for (const uint32_t row : rows) keyed.emplace_back(table.at(row, criteria[0].column), row);
  std::ranges::stable_sort(keyed, [&](const auto& a, const auto& b) {
    auto order = criteria[0].compare(a.first, b.first);
    for (size_t i = 1; order == 0 && i < criteria.size(); ++i) {
      const size_t column = criteria[i].column;
      order = criteria[i].compare(table.at(a.second, column), table.at(b.second, column));
    }
    return order < 0;
  });
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = keyed[i].second;
}

}  // namespace

RowOrder arrange(const Table& table, const Arrangement& arrangement) {
  RowOrder rows(table.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (const ColumnFilter& filter : arrangement.filters) {
    const size_t column = column_named(table, filter.column);
    filter.text ? keep_containing(table, column, *filter.text, rows)
                : keep_between(table, column, filter, rows);
  }
  if (!arrangement.sort_keys.empty()) sort_rows(table, arrangement.sort_keys, rows);
  rows.shrink_to_fit();
  return rows;
}

std::shared_ptr<const RowOrder> RowOrders::get(const TableRef& table, const TableRef& other,
                                               const Arrangement& arrangement,
                                               const std::function<RowOrder()>& make) {
  if (table->size() <= kFewRows && !other) return std::make_shared<const RowOrder>(make());
  const auto matches = [&](const Entry& entry) {
    return entry.table.lock() == table && entry.arrangement == arrangement &&
           (other ? entry.other && entry.other->lock() == other : !entry.other);
  };
  std::unique_lock lock(mutex_);
  if (const auto found = std::ranges::find_if(entries_, matches); found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
    return found->order;
  }
  lock.unlock();
  Entry made{table, std::nullopt, arrangement, std::make_shared<const RowOrder>(make())};
  if (other) made.other = other;
  lock.lock();
  entries_.push_front(made);
  trim();
  return made.order;
}

void RowOrders::trim() {
  size_t orders = 0;
  size_t bytes = 0;
  entries_.remove_if([&](const Entry& entry) {
    if (entry.table.expired() || (entry.other && entry.other->expired())) return true;
    bytes += entry.order->size() * sizeof(uint32_t);
    ++orders;
    return orders > 1 && (orders > kMostOrders || bytes > kMostBytes);
  });
}

}  // namespace trawl::server
