#include "exec/frame.h"

#include <algorithm>
#include <numeric>

#include "base/vectorize.h"
#include "exec/run.h"
#include "exec/worker.h"

namespace trawl::exec {
namespace {

/// Below this many rows to a run, going row by row is quicker than searching for each run's end.
constexpr size_t kShortRun = 32;

/// With from so many to so many selected rows to a run, it is quickest to count them.
constexpr size_t kFewestCounted = 8;
constexpr size_t kMostCounted = 256;

/// A selection of one row in so many is traced row by row.
constexpr size_t kFewRows = 128;

/// The first index from `from` on whose number is at least `wanted`. Quick when it is near.
size_t gallop(std::span<const uint32_t> numbers, size_t from, uint32_t wanted) {
  size_t step = 1;
  while (from + step <= numbers.size() && numbers[from + step - 1] < wanted) {
    from += step;
    step *= 2;
  }
  const auto rest = numbers.subspan(from, std::min(step - 1, numbers.size() - from));
  return from + (std::ranges::lower_bound(rest, wanted) - rest.begin());
}

/// Collects runs, leaving out the empty ones.
class RunsBuilder {
 public:
  RunsBuilder(size_t most, Arena& arena)
      : sources_(arena.allocate<uint32_t>(most + 1)), ends_(arena.allocate<uint32_t>(most + 1)) {}

  void add(uint32_t source, uint32_t end) {
    sources_[count_] = source;
    ends_[count_] = end;
    count_ += end > last_end_ ? 1 : 0;
    last_end_ = end;
  }

  /// Adds the row before `end`, to the last run if that has the same source.
  void extend(uint32_t source, uint32_t end) {
    count_ += source != last_source_ ? 1 : 0;
    sources_[count_ - 1] = last_source_ = source;
    ends_[count_ - 1] = last_end_ = end;
  }

  Runs finish() const { return {{sources_, count_}, count_ == last_end_ ? nullptr : ends_}; }

 private:
  uint32_t* sources_;
  uint32_t* ends_;
  size_t count_ = 0;
  uint32_t last_end_ = 0;
  uint32_t last_source_ = UINT32_MAX;
};

/// Finds where each run ends among the selected rows, by counting a block of them at a time.
TRAWL_VECTORIZE void count_selected(const Runs above, Selection selected,
                                    RunsBuilder& out) noexcept {
  constexpr uint32_t kBlock = 32;
  RunsBuilder builder = out;
  uint32_t row = 0;
  for (size_t run = 0; run < above.size(); ++run) {
    const uint32_t end = above.ends[run];
    uint32_t count = kBlock;
    for (; count == kBlock && row + kBlock <= selected.size(); row += count) {
      const uint32_t* block = selected.data() + row;
      count = 0;
      for (size_t i = 0; i < kBlock; ++i) count += block[i] < end ? 1 : 0;
    }
    while (count == kBlock && row < selected.size() && selected[row] < end) ++row;
    builder.add(above.sources[run], row);
  }
  out = builder;
}

/// How many of a loop's `rows` descend from the input rows before `source`.
uint32_t rows_before(const Expansion& expansion, size_t rows, size_t source) {
  return static_cast<uint32_t>(std::min<size_t>(expansion.bounds[source] - expansion.first, rows));
}

}  // namespace

struct Frame::Binding {
  Binding* next;
  const plan::Variable* variable;
  Column values;
  const Node* definition = nullptr;  ///< Set while some rows have no value.
  Word* computed = nullptr;          ///< The values so far, if they came in parts,
  uint8_t* known = nullptr;          ///< and which rows have one.
};

struct Frame::KnownRuns {
  KnownRuns* next;
  const Frame* ancestor;
  Runs runs;
};

Frame& Frame::root(Worker& worker, Arena& arena) {
  return *arena.make<Frame>(Frame(nullptr, 1, worker, arena));
}

Frame& Frame::child(size_t rows, Arena& arena) {
  return *arena.make<Frame>(Frame(this, rows, *worker_, arena));
}

Frame& Frame::copy_row(uint32_t row, Worker& worker, Arena& arena) const {
  Frame& copy = parent_ == nullptr ? root(worker, arena)
                                   : parent_->copy_row(parent_row(row), worker, arena).nest();
  Binding** last = &copy.bindings_;
  for (const Binding* binding = bindings_; binding != nullptr; binding = binding->next) {
    const bool known =
        binding->definition == nullptr || (binding->known != nullptr && binding->known[row] != 0);
    *last = known ? arena.make<Binding>(nullptr, binding->variable,
                                        Column::constant(binding->values[row]))
                  : arena.make<Binding>(nullptr, binding->variable, Column(), binding->definition);
    last = &(*last)->next;
  }
  return copy;
}

Frame& Frame::select(Selection rows) {
  return rows.size() == rows_ ? *this : expand(rows, *arena_);
}

Frame& Frame::expand(Selection sources, Arena& arena) {
  Frame& frame = child(sources.size(), arena);
  if (sources.size() != rows_) frame.selection_ = sources.data();
  return frame;
}

Frame& Frame::nest() { return child(rows_, *arena_); }

Frame& Frame::expand(const Expansion& expansion, size_t rows, Arena& arena) {
  Frame& frame = child(rows, arena);
  frame.expansion_ = expansion;
  return frame;
}

const View& Frame::view() const { return worker_->run().view; }

void Frame::bind(const plan::Variable* variable, Column values) {
  bindings_ = arena_->make<Binding>(bindings_, variable, values);
}

void Frame::bind_lazily(const plan::Variable* variable, const Node& definition) {
  bindings_ = arena_->make<Binding>(bindings_, variable, Column(), &definition);
}

Frame::Binding* Frame::find(const plan::Variable* variable) const {
  Binding* binding = bindings_;
  while (binding != nullptr && binding->variable != variable) binding = binding->next;
  return binding;
}

Frame& Frame::owner_of(const plan::Variable* variable) {
  for (Frame* frame = this; frame != nullptr; frame = frame->parent_) {
    if (frame->binds(variable)) return *frame;
  }
  broken_invariant("every variable to be bound");
}

Origin Frame::origin(const plan::Variable* variable) {
  Frame& owner = owner_of(variable);
  Binding& binding = *owner.find(variable);
  if (binding.definition == nullptr && (&owner == this || binding.values.is_constant())) {
    return {binding.values};
  }
  const Runs& runs = runs_from(owner);
  if (binding.definition != nullptr) owner.force(binding, runs.sources);
  return {binding.values.take(runs.sources, *arena_), &runs};
}

void Frame::force(Binding& binding, Selection rows) {
  if (binding.known == nullptr) {
    if (rows.size() == rows_) {
      binding.values = binding.definition->evaluate(*this);
      binding.definition = nullptr;
      return;
    }
    binding.computed = new_words().data();
    binding.values = Column::flat(binding.computed);
    binding.known = arena_->allocate<uint8_t>(rows_);
    std::fill_n(binding.known, rows_, 0);
  }
  const auto unknown = [&](uint32_t row) { return binding.known[row] == 0; };
  const auto count = static_cast<size_t>(std::ranges::count_if(rows, unknown));
  if (count == 0) return;
  const std::span<uint32_t> missing(arena_->allocate<uint32_t>(count), count);
  std::ranges::copy_if(rows, missing.begin(), unknown);
  binding.definition->evaluate(select(missing)).scatter(missing, binding.computed);
  for (const uint32_t row : missing) binding.known[row] = 1;
}

const Runs& Frame::runs_from(const Frame& ancestor) {
  for (const KnownRuns* known = known_runs_; known != nullptr; known = known->next) {
    if (known->ancestor == &ancestor) return known->runs;
  }
  Runs runs;
  if (&ancestor == this) {
    runs = {worker_->run().every_row(rows_)};
  } else if (selection_ == nullptr && expansion_.bounds == nullptr) {
    runs = parent_->runs_from(ancestor);
  } else if (&ancestor == parent_) {
    runs = runs_from_parent();
  } else if (selection_ != nullptr && rows_ * kFewRows < parent_->rows_) {
    runs = trace_rows(ancestor);
  } else {
    runs = runs_through_parent(parent_->runs_from(ancestor));
  }
  known_runs_ = arena_->make<KnownRuns>(known_runs_, &ancestor, runs);
  return known_runs_->runs;
}

std::span<const uint32_t> Frame::sources_in(const Frame& ancestor) {
  const Runs& runs = runs_from(ancestor);
  if (runs.ends == nullptr) return runs.sources;
  auto* sources = arena_->allocate<uint32_t>(rows_ + kRunOverhang);
  spread(runs.sources.data(), runs, sources);
  return {sources, rows_};
}

uint32_t Frame::parent_row(uint32_t row) const {
  if (selection_ != nullptr) return selection_[row];
  if (expansion_.bounds == nullptr) return row;
  uint32_t source = expansion_.first_source;
  for (uint32_t left = expansion_.last_source - source + 1; left > 1; left -= left / 2) {
    source += expansion_.bounds[source + left / 2] <= expansion_.first + row ? left / 2 : 0;
  }
  return source;
}

/// Follows each row up on its own, which spares the frames between from working out all of theirs.
Runs Frame::trace_rows(const Frame& ancestor) {
  RunsBuilder builder(rows_, *arena_);
  for (uint32_t row = 0; row < rows_; ++row) {
    uint32_t source = row;
    for (const Frame* frame = this; frame != &ancestor; frame = frame->parent_) {
      source = frame->parent_row(source);
    }
    builder.extend(source, row + 1);
  }
  return builder.finish();
}

Runs Frame::runs_from_parent() {
  if (selection_ != nullptr) return {{selection_, rows_}};
  return runs_through_parent({worker_->run().every_row(parent_->rows_)});
}

/// Works from the runs above, of which there are often far fewer than rows.
Runs Frame::runs_through_parent(const Runs& above) {
  if (selection_ != nullptr && above.ends == nullptr) {
    auto* sources = arena_->allocate<uint32_t>(rows_);
    for (size_t row = 0; row < rows_; ++row) sources[row] = above.sources[selection_[row]];
    return {{sources, rows_}};
  }
  RunsBuilder builder(std::min(above.size(), rows_), *arena_);
  if (selection_ == nullptr) {
    const size_t last = above.find(expansion_.last_source);
    const Expansion expansion = expansion_;
    const Runs runs = above;
    for (size_t run = runs.find(expansion.first_source), rows = rows_; run <= last; ++run) {
      builder.add(runs.sources[run], rows_before(expansion, rows, runs.end(run)));
    }
  } else if (above.size() * kFewestCounted <= rows_ && rows_ <= above.size() * kMostCounted) {
    count_selected(above, {selection_, rows_}, builder);
  } else if (std::min(above.size(), rows_) * kShortRun > parent_->rows_) {
    auto* sources = arena_->allocate<uint32_t>(parent_->rows_ + kRunOverhang);
    spread(above.sources.data(), above, sources);
    for (uint32_t row = 0; row < rows_; ++row) builder.extend(sources[selection_[row]], row + 1);
  } else {
    for (size_t row = 0, run = 0; row < rows_; ++run) {
      run = gallop({above.ends, above.size()}, run, selection_[row] + 1);
      row = gallop({selection_, rows_}, row + 1, above.ends[run]);
      builder.add(above.sources[run], static_cast<uint32_t>(row));
    }
  }
  return builder.finish();
}

/// That of the outermost variable which lies in one.
Word Frame::device_of(size_t row) {
  Word device = kNull;
  for (const Frame* frame = this; frame != nullptr; frame = frame->parent_) {
    const Runs& runs = runs_from(*frame);
    const size_t source = runs.sources[runs.find(row)];
    for (const Binding* binding = frame->bindings_; binding != nullptr; binding = binding->next) {
      if (binding->definition != nullptr || !binding->variable->type->is(TypeKind::kRecord)) {
        continue;
      }
      const Word found = enclosing(view(), origin_of(binding->values[source]), "Device");
      if (found != kNull) device = found;
    }
  }
  return device;
}

WordRange Frame::require_present(Column values, std::string_view message, Place place) {
  const std::span<const Word> all = values.words(values.is_constant() ? 1 : rows_, *arena_);
  const WordRange range = range_of(all);
  if (range.least == kNull) raise(std::ranges::find(all, kNull) - all.begin(), place, message);
  return range;
}

void Frame::raise(size_t row, Place place, std::string_view message) {
  std::string name;
  if (const Word device = device_of(row); device != kNull) {
    const size_t field = *view().info(column_of(device)).type->find("name");
    name = bytes_of(field_of(view(), device, field, *arena_));
  }
  throw RunError(std::string(message), place, std::move(name));
}

}  // namespace trawl::exec
