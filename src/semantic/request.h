#pragma once

#include "semantic/model.h"

namespace trawl::semantic {

/// AGO or TODATE.
struct Shift {
  size_t calendar = 0;  ///< An index of Model::tables.
  Period period = kYear;
  std::optional<int64_t> ago;  ///< None for TODATE.

  friend bool operator==(const Shift&, const Shift&) = default;
};

struct Measure {
  ColumnId column = 0;
  std::vector<Shift> shifts;  ///< The innermost first.

  friend bool operator==(const Measure&, const Measure&) = default;
};

/// A SELECT in the terms of the logical layer. Each kColumn in it is an attribute.
struct Request {
  struct Item {
    std::string name;
    Expr expr;
  };

  bool distinct = false;
  std::vector<Item> items;
  std::vector<Expr> keys;  ///< What it is grouped by.
  std::vector<Measure> measures;
  std::vector<Expr> filters;       ///< On attributes, before grouping.
  std::vector<Expr> having;        ///< On groups.
  std::vector<Expr> rank_filters;  ///< On groups, once they are ranked.
  std::vector<Expr> order_by;
  std::optional<int64_t> limit;
  int64_t offset = 0;
};

/// Looks up its names, as the role sees them, and adds the role's row filter. Throws a Mistake.
Request bind(const Model& model, const Select& select, const Role& role);

/// Those that `exprs` mention, each once, in the order that they first appear.
std::vector<Expr> attributes_in(std::span<const Expr> exprs);

}  // namespace trawl::semantic
