#include "engine/difference.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "value/compare.h"

namespace trawl::engine {
namespace {

using output::Table;

std::strong_ordering compare_rows(std::span<const uint32_t> columns, const Table& a, size_t i,
                                  const Table& b, size_t j) {
  for (const uint32_t column : columns) {
    const auto order =
        compare_values(no_snapshot(), a.fields()[column].type, a.at(i, column), b.at(j, column));
    if (order != 0) return order;
  }
  return std::strong_ordering::equal;
}

std::vector<size_t> sorted_rows(const Table& table, std::span<const uint32_t> key) {
  std::vector<size_t> rows(table.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::sort(rows,
                    [&](size_t i, size_t j) { return compare_rows(key, table, i, table, j) < 0; });
  return rows;
}

/// How many leftmost columns tell a table's rows apart; one more than it has if all do not.
size_t telling_columns(const Table& table, std::span<const uint32_t> all) {
  const std::vector<size_t> rows = sorted_rows(table, all);
  size_t count = 1;
  for (size_t i = 1; i < rows.size(); ++i) {
    while (count <= all.size() &&
           compare_rows(all.first(count), table, rows[i - 1], table, rows[i]) == 0) {
      ++count;
    }
  }
  return count;
}

/// What a made table's type and new values live in.
struct Storage {
  TypePool types;
  Arena arena;
};

}  // namespace

std::vector<uint32_t> Difference::leftmost_key(const Table& before, const Table& after) {
  std::vector<uint32_t> key(before.fields().size());
  std::iota(key.begin(), key.end(), 0);
  const size_t count = std::max(telling_columns(before, key), telling_columns(after, key));
  key.resize(count <= key.size() ? count : 0);
  return key;
}

Difference::Difference(const Table& before, const Table& after, std::vector<uint32_t> key)
    : before_(before), after_(after) {
  for (uint32_t column = 0; column < before.fields().size(); ++column) {
    if (std::ranges::count(key, column) == 0) others_.push_back(column);
  }
  if (key.empty()) key.swap(others_);
  const std::vector<size_t> olds = sorted_rows(before, key);
  const std::vector<size_t> news = sorted_rows(after, key);
  for (size_t i = 0, j = 0; i < olds.size() || j < news.size();) {
    const auto order = i == olds.size()   ? std::strong_ordering::greater
                       : j == news.size() ? std::strong_ordering::less
                                          : compare_rows(key, before, olds[i], after, news[j]);
    Change change;
    if (order <= 0) change.before = olds[i++];
    if (order >= 0) change.after = news[j++];
    if (order != 0 || compare_rows(others_, before, *change.before, after, *change.after) != 0) {
      changes_.push_back(change);
    }
  }
}

std::string Difference::summary() const {
  const auto count = [&](std::string_view name) {
    return std::ranges::count(changes_, name, &Change::name);
  };
  return fmt::format("{} added, {} removed, {} changed", count("added"), count("removed"),
                     count("changed"));
}

bool Difference::differs(const Change& change, size_t column) const {
  return change.before && change.after &&
         !equal_values(no_snapshot(), after_.fields()[column].type,
                       before_.at(*change.before, column), after_.at(*change.after, column));
}

std::string Difference::unused_name(std::string name) const {
  while (after_.row_type()->find(name)) name.insert(0, 1, '_');
  return name;
}

Table Difference::with_old_values() const {
  const auto storage = std::make_shared<Storage>();
  std::vector<Field> fields{{unused_name("change"), scalar_type(TypeKind::kString)}};
  fields.insert(fields.end(), after_.fields().begin(), after_.fields().end());
  if (!others_.empty()) {
    std::vector<Field> old_fields;
    old_fields.reserve(others_.size());
    for (const uint32_t column : others_) old_fields.push_back(before_.fields()[column]);
    fields.push_back({unused_name("before"), storage->types.record(std::move(old_fields))});
  }
  std::vector<Word> row(fields.size());
  Table table(storage->types.record(std::move(fields)));
  table.keep(storage);
  for (const Change& change : changes_) {
    row.back() = kNull;
    row[0] = make_bytes(storage->arena, change.name());
    for (size_t i = 0; i < after_.fields().size(); ++i) {
      row[i + 1] = change.after ? after_.at(*change.after, i) : before_.at(*change.before, i);
    }
    if (change.before && change.after) {
      const NewWords old = allocate_record(storage->arena, others_.size());
      for (size_t i = 0; i < others_.size(); ++i)
        old.parts[i] = before_.at(*change.before, others_[i]);
      row.back() = old.word;
    }
    table.add(row);
  }
  return table;
}

Table Difference::with_arrows() const {
  const auto storage = std::make_shared<Storage>();
  const TypeRef text = scalar_type(TypeKind::kString);
  std::vector<Field> fields{{unused_name("change"), text}};
  for (const Field& field : after_.fields()) fields.push_back({field.name, text});
  Table table(storage->types.record(std::move(fields)));
  table.keep(storage);
  for (const Change& change : changes_) {
    std::vector<Word> row{make_bytes(storage->arena, change.name())};
    for (size_t i = 0; i < after_.fields().size(); ++i) {
      std::string cell = differs(change, i) ? before_.text(*change.before, i) + " → " : "";
      cell += change.after ? after_.text(*change.after, i) : before_.text(*change.before, i);
      row.push_back(make_bytes(storage->arena, cell));
    }
    table.add(row);
  }
  return table;
}

}  // namespace trawl::engine
