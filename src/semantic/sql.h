#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"

/// The syntax of logical SQL, which is PostgreSQL's.
namespace trawl::semantic {

inline constexpr size_t kMostSqlBytes = size_t{64} << 10;

/// What is wrong with a request, or with an expression of a model.
class Mistake : public Error {
 public:
  Mistake(const std::string& message, size_t offset)
      : Error(Kind::kUsage, message), offset_(offset) {}

  /// In bytes, from the start of the SQL.
  size_t offset() const { return offset_; }

 private:
  size_t offset_;
};

/// Operators and all special syntax are calls: `and`, `in`, `between`, `case` (conditions and
/// results in turn, then the default), `cast`, `is null`. A term of ORDER BY is `asc` or `desc`,
/// of a value and whether nulls come first. Those of a window follow what it is partitioned by.
struct Expr {
  enum class Kind : uint8_t {
    kNull,
    kBool,
    kInteger,
    kFloat,
    kString,
    kName,  ///< Its parts, joined by dots. The last may be `*`.
    kCall,
    // These take the place of names, once those are looked up.
    kColumn,
    kMeasure,
  };

  Kind kind = Kind::kNull;
  std::string text;
  std::vector<Expr> args;
  size_t at = 0;
  size_t index = 0;  ///< The ColumnId of a column; the place of a measure in its request.

  bool calls(std::string_view name) const { return kind == Kind::kCall && text == name; }
  bool is_order_term() const { return calls("asc") || calls("desc"); }
  bool is_rank() const { return calls("rank") || calls("dense_rank"); }

  /// Whether it, or any part of it, passes the test.
  template <class Test>
  bool has(const Test& test) const {
    if (test(*this)) return true;
    for (const Expr& arg : args) {
      if (arg.has(test)) return true;
    }
    return false;
  }

  /// Wherever they are written.
  bool operator==(const Expr& other) const;
};

[[noreturn]] inline void refuse(const Expr& expr, const std::string& message) {
  throw Mistake(message, expr.at);
}

struct Select {
  struct Item {
    Expr expr;
    std::string alias;
  };

  bool distinct = false;
  std::vector<Item> items;
  std::optional<Expr> from;  ///< A name.
  std::string from_alias;
  std::vector<Expr> conditions;  ///< Of WHERE and HAVING, taken apart at each AND.
  std::vector<Expr> group_by;
  std::vector<Expr> order_by;
  std::optional<int64_t> limit;
  int64_t offset = 0;
};

/// The values of `$1`, `$2` and so on, each of which reads as a string literal or NULL.
using Parameters = std::span<const std::optional<std::string>>;

// Each throws a Mistake.

/// libpg_query's tree of any number of statements, as JSON.
std::string parse_tree(const std::string& sql);
Select parse_select(const std::string& sql, Parameters parameters = {});
Expr parse_expression(const std::string& sql);

/// That of an integer or a string which spells one.
std::optional<int64_t> whole_number(const Expr& literal);

/// As SQL, for people to read.
std::string to_string(const Expr& expr);

}  // namespace trawl::semantic
