#pragma once

#include <functional>
#include <optional>

#include "value/catalog.h"
#include "value/view.h"

/// What the optimizer and the executor know of a source that can do some of a query's work. None of
/// it is SQL: the source puts a Selection into its own language.
namespace trawl::remote {

/// What a source can do with the meaning that it has in NQE. Every one can leave columns out, and
/// filter on those that are comparable.
struct Features {
  bool joins = false;
  bool expressions = false;  ///< Choices, conditions as values, and values that may be null.
  bool arithmetic = false;   ///< On Integers of 64 bits, failing on overflow.
  bool text_search = false;
  bool lists = false;  ///< Tests against a list, and so against the keys of a join.
  bool groups = false;
  bool sorts = false;
  bool limits = false;
};

/// An expression that the source evaluates. Null is as in NQE: equal to itself, and least.
struct Term {
  enum Kind : uint8_t {
    // Values.
    kColumn,      ///< table, index.
    kValue,       ///< index: one of those that the request is given when it runs.
    kArithmetic,  ///< left, right; op.
    kChoice,      ///< condition, then, else.
    kTruth,       ///< A condition, as a Bool.

    // Conditions. Those from kTrue on may be negated.
    kCompare,  ///< left, right; op is `==`, `!=`, `<` or `<=`.
    kAnd,      ///< Any number of conditions.
    kOr,
    kTrue,  ///< A Bool that is not null.
    kPresent,
    kIn,        ///< A value, and a list whose nulls do not count.
    kContains,  ///< Two Strings that are not null.
    kStartsWith,
  };

  Kind kind = kValue;
  std::vector<Term> args;
  TypeKind type = TypeKind::kBool;
  bool nullable = false;
  bool negated = false;
  std::string_view op;
  size_t table = 0;
  size_t index = 0;
};

enum class Aggregate : uint8_t { kNone, kCount, kSum, kMin, kMax };

/// A join is not narrowed by more keys than this.
inline constexpr size_t kMostKeys = 10'000;

class Table;

/// What is asked of a source: the rows of nested loops over some of its tables.
struct Selection {
  struct Output {
    Term term;
    Aggregate aggregate = Aggregate::kNone;
  };
  struct SortKey {
    Term term;
    bool descending = false;
  };

  std::vector<const Table*> tables;
  std::vector<Term> conditions;
  /// A kIn that a row must pass unless its value is null, or the list is longer than kMostKeys.
  std::optional<Term> keys;
  std::vector<Output> outputs;
  /// Whether rows that agree in the outputs without an aggregate become one. If there are no such
  /// outputs, there is exactly one row.
  bool grouped = false;
  std::vector<SortKey> sort;  ///< Not for groups.
  bool ordered = true;        ///< Whether ties, and groups, must come in the order of the loops.
  std::optional<Term> limit;

  std::vector<TypeRef> values;
  TypeRef row = nullptr;  ///< A field for each output.
};

/// Is called now and then while a source works, and stops it by throwing.
using Poll = std::function<void()>;

/// Gives a boxed list of rows, on any thread. Throws an Error that names the source.
using Fetch = std::function<Word(Arena&, const Poll&)>;

/// A Selection, ready to send. A plan holds it as the literal of a pattern that captures its rows.
class Request : public Matcher {
 public:
  /// The result needs neither the view nor the values.
  virtual Fetch bind(const View& view, const Word* values) const = 0;
};

class Table {
 public:
  virtual ~Table() = default;

  /// Its tables must all have this one's source. They and its types must outlive the request.
  virtual std::shared_ptr<const Request> request(const Selection& selection) const = 0;

  /// Every column of every row.
  Selection everything() const {
    Selection all{.tables = {this}, .row = row};
    for (size_t i = 0; i < row->fields.size(); ++i)
      all.outputs.push_back({{.kind = Term::kColumn, .index = i}});
    return all;
  }

  const void* source = nullptr;  ///< The same for tables that one request may read.
  Features features;
  TypeRef row = nullptr;
  /// For each column, whether the source compares and orders its values as Trawl does.
  std::vector<bool> comparable;
  bool ordered = false;  ///< Whether its rows have an order.
};

/// A catalog in which some extensions are remote.
class Tables : public Catalog {
 public:
  /// Null for any other extension.
  virtual const Table* remote_table(std::string_view extension) const = 0;
};

}  // namespace trawl::remote
