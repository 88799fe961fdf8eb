#pragma once

#include <map>

#include "semantic/sql.h"

/// The business model (docs/model.md).
namespace trawl::semantic {

/// An index of Model::columns.
using ColumnId = size_t;

struct PhysicalTable {
  std::string name;
  std::string declarations;  ///< NQE that `rows` needs before it.
  std::string rows;          ///< An NQE expression.
  std::string place;         ///< In the model's file.
};

/// NQE for the rows of a table, a source or a step.
std::string rows_of_extension(std::string_view name);

enum class Rule : uint8_t { kSum, kCount, kMin, kMax, kAverage, kCountDistinct };

/// By Rule.
inline constexpr std::string_view kRuleNames[] = {"sum", "count", "min",
                                                  "max", "avg",   "count_distinct"};

/// The levels of every calendar.
enum Period : uint8_t { kYear, kQuarter, kMonth, kDay, kSnapshot };

struct Column {
  enum class Kind : uint8_t { kAttribute, kMeasure, kDerived };

  std::string name;  ///< Such as `Site.Region`.
  Kind kind = Kind::kAttribute;
  size_t table = 0;        ///< An index of Model::tables.
  size_t level = 0;        ///< Of an attribute.
  Rule rule = Rule::kSum;  ///< Of a measure.
  Expr formula;            ///< Of a derived measure.
};

/// One way to get the rows of a logical table.
struct Source {
  size_t table = 0;                  ///< An index of Model::physical.
  std::map<ColumnId, Expr> columns;  ///< Over the columns of that table.
  std::optional<Expr> filter;
  std::optional<size_t> history;  ///< The calendar whose time is that of each snapshot.
  std::string place;
};

/// A dimension, which has levels, or else a fact.
struct LogicalTable {
  struct Level {
    ColumnId key = 0;
    double size = 1;  ///< Roughly how many members it has.
  };

  std::string name;
  std::vector<Level> levels;  ///< From the coarsest.
  bool is_calendar = false;
  std::vector<Source> sources;
};

/// Whose view of the model it is; none for one that hides nothing.
using Role = std::optional<std::string>;

struct Audience {
  std::optional<std::vector<std::string>> roles;  ///< None for everybody.

  bool has(const Role& role) const;
};

struct SubjectArea {
  struct Item {
    std::string table;
    std::string name;
    ColumnId column = 0;
    Audience audience;

    std::string full_name() const { return table + '.' + name; }
  };

  std::string name;
  Audience audience;
  std::vector<Item> items;
  std::map<std::string, Expr> row_filters;  ///< By role.
};

struct Model {
  std::vector<PhysicalTable> physical;
  std::vector<LogicalTable> tables;
  std::vector<Column> columns;
  std::vector<SubjectArea> areas;

  bool is_in_calendar(ColumnId column) const { return tables[columns[column].table].is_calendar; }
};

/// The built-in model of the network, and all that the file at `path` adds unless that is empty.
/// Throws an Error that names the place.
Model read_model(const std::string& path);

}  // namespace trawl::semantic
