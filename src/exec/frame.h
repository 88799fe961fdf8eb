#pragma once

#include <string_view>

#include "exec/column.h"
#include "exec/node.h"
#include "plan/plan.h"

namespace trawl::exec {

class Worker;

/// How the rows of a loop's batch descend from its input: input row i gave the positions from
/// `bounds[i]` up to `bounds[i + 1]`, and the batch starts at position `first`.
struct Expansion {
  const Word* bounds = nullptr;
  Word first = 0;
  uint32_t first_source = 0;  ///< The input row that gave the batch's first row,
  uint32_t last_source = 0;   ///< and the one that gave its last.
};

/// A variable's values where it is bound, and how they spread over the rows that read it.
struct Origin {
  Column values;  ///< One for each run, or for each row if `runs` is null.
  const Runs* runs = nullptr;
};

/// A batch of bindings: at least one row, each of which descends from a row of the parent frame,
/// in order. A frame holds only the variables bound in it. It fetches outer ones when they are
/// read, so a filter or a loop copies nothing.
///
/// Frames live in arenas and are never destroyed.
class Frame {
 public:
  /// One row, with no variables.
  static Frame& root(Worker& worker, Arena& arena);

  /// This frame, which has one row, and its ancestors, for another worker to go on from. Each
  /// variable that has no value yet gets its own in the copy.
  Frame& copy_for(Worker& worker, Arena& arena) const { return copy_row(0, worker, arena); }

  /// Some of this frame's rows; itself if they are all there.
  Frame& select(Selection rows);

  /// The same rows, for variables that this frame must not see.
  Frame& nest();

  /// A loop's batch, which has an arena of its own.
  Frame& expand(const Expansion& expansion, size_t rows, Arena& arena);

  /// The same, where each of these rows gave one element and the others none.
  Frame& expand(Selection sources, Arena& arena);

  size_t rows() const { return rows_; }
  Arena& arena() const { return *arena_; }
  Worker& worker() const { return *worker_; }
  const View& view() const;

  /// Uninitialized room for a word per row.
  std::span<Word> new_words() const { return {arena_->allocate_aligned<Word>(rows_), rows_}; }

  Vector vector(const Node& node) { return node.evaluate(*this).vector(rows_, *arena_); }
  std::span<const Word> words(const Node& node) {
    return node.evaluate(*this).words(rows_, *arena_);
  }

  void bind(const plan::Variable* variable, Column values);

  /// Each row's value is computed when first read, and then kept.
  void bind_lazily(const plan::Variable* variable, const Node& definition);

  bool binds(const plan::Variable* variable) const { return find(variable) != nullptr; }

  /// This frame or the ancestor where `variable` is bound.
  Frame& owner_of(const plan::Variable* variable);

  Origin origin(const plan::Variable* variable);

  /// How this frame's rows descend from those of an ancestor, or of itself.
  const Runs& runs_from(const Frame& ancestor);

  /// The same, as the ancestor's row for each row.
  std::span<const uint32_t> sources_in(const Frame& ancestor);

  /// Raises `message` on the first row that is null. Returns the least and greatest word.
  WordRange require_present(Column values, std::string_view message, Place place);

  /// Throws a RunError that names the device which `row` is about.
  [[noreturn, gnu::cold]] void raise(size_t row, Place place, std::string_view message);

 private:
  struct Binding;
  struct KnownRuns;

  Frame(Frame* parent, size_t rows, Worker& worker, Arena& arena)
      : parent_(parent), rows_(rows), worker_(&worker), arena_(&arena) {}

  Frame& child(size_t rows, Arena& arena);
  Frame& copy_row(uint32_t row, Worker& worker, Arena& arena) const;
  Binding* find(const plan::Variable* variable) const;
  void force(Binding& binding, Selection rows);
  Runs trace_rows(const Frame& ancestor);
  uint32_t parent_row(uint32_t row) const;
  Runs runs_from_parent();
  Runs runs_through_parent(const Runs& above);
  Word device_of(size_t row);

  Frame* parent_;
  size_t rows_;
  Worker* worker_;
  Arena* arena_;
  // With neither, the rows are the parent's.
  const uint32_t* selection_ = nullptr;
  Expansion expansion_;
  Binding* bindings_ = nullptr;
  KnownRuns* known_runs_ = nullptr;
};

}  // namespace trawl::exec
