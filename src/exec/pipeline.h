#pragma once

#include <optional>
#include <vector>

#include "exec/node.h"
#include "exec/worker.h"

namespace trawl::exec {

/// A compiled qualifier.
struct Stage {
  enum class Kind {
    kElements,  ///< A loop over the collection `value`.
    kNumbers,   ///< A loop from `value` to `last`.
    kFilter,
    kBind,
  };

  Kind kind = Kind::kFilter;
  const plan::Variable* variable = nullptr;
  NodePtr value;
  NodePtr last;
  NodePtr found;  ///< If set, what an index found for a loop over stored rows: see `among`.
  Place place;
  StepId step = 0;
  bool split = false;  ///< Whether threads share out this loop's elements.

  /// Set if the next stage loops over these fields of this loop's variable, which nothing else
  /// reads. Over stored rows the two are then one loop.
  std::vector<size_t> straight_to;

  /// For choosing the loop to split: the stored column that a loop runs over, where that is known
  /// and its rows belong to those of the loop before; and whether a filter costs much.
  std::optional<ColumnId> column;
  bool costly = false;
  /// Whether a loop is over a table of the network or a constant, whatever the rows around it.
  bool standalone = false;

  bool is_loop() const { return kind == Kind::kElements || kind == Kind::kNumbers; }
};

struct Branch {
  std::vector<Stage> stages;
  Nodes outputs;
};

/// Turns each row of a base frame into a sequence of rows of outputs: those of each branch in turn.
struct Pipeline {
  std::vector<Branch> branches;
  /// If set, how many rows each base row may give.
  NodePtr limit;
  Place limit_place;
  /// Whether the consumer is as happy with any rows as with the first ones.
  bool any_order = false;
  /// Whether it reads no outer variable, has no limit, and each branch has one split loop.
  bool parallel = false;
  /// The same, but that it does read outer variables, so each base row needs a run of its own.
  bool parallel_for_one_row = false;
};

/// Each row's limit. Raises if one is null or negative.
std::span<Word> evaluate_limit(const Node& limit, Place place, Frame& frame);

}  // namespace trawl::exec
