#include "exec/index.h"

#include <algorithm>
#include <functional>

#include "exec/spill/on_disk.h"
#include "exec/workspace.h"

namespace trawl::exec {
namespace {

/// What a word from an index node points to. It is null for an empty collection.
struct Indexed {
  const Index* index;
  Word collection;
};

class HashIndex final : public Index {
 public:
  HashIndex(const Aggregates& groups, size_t collections, Arena& arena)
      : table_(groups.table), matches_(groups.measures[0]), one_collection_(collections == 1) {
    if (groups.key_ids.empty()) return;
    Word* by_key = arena.allocate<Word>(groups.slots);
    Column::flat(matches_.data()).scatter(groups.key_ids, by_key);
    matches_ = {by_key, groups.slots};
  }

  void find(Vector collections, std::span<const Vector> values, std::span<Word> out,
            Arena& arena) const override {
    auto* keys = arena.allocate<Vector>(values.size() + 1);
    *std::ranges::copy(values, keys).out = collections;
    auto* ids = arena.allocate<uint32_t>(out.size());
    table_->find({keys, values.size() + (one_collection_ ? 0 : 1)}, out.size(), ids, arena);
    const Word none = empty_list();
    for (size_t row = 0; row < out.size(); ++row) {
      out[row] = ids[row] == KeyTable::kMissing ? none : matches_[ids[row]];
    }
  }

 private:
  std::shared_ptr<const KeyTable> table_;
  std::span<const Word> matches_;
  bool one_collection_;
};

/// Finds every element, whatever is sought.
class WholeIndex final : public Index {
 public:
  explicit WholeIndex(std::span<const Word> lists) : lists_(lists) {}

  void find(Vector collections, std::span<const Vector> /*values*/, std::span<Word> out,
            Arena& /*arena*/) const override {
    for (size_t row = 0; row < out.size(); ++row) out[row] = lists_[collections[row]];
  }

 private:
  std::span<const Word> lists_;
};

Word publish(const Index& index, size_t collection, Arena& arena) {
  return box(arena.make<Indexed>(&index, static_cast<Word>(collection)), arena.depth());
}

class HashIndexNode final : public HoldingNode {
 public:
  explicit HashIndexNode(Aggregation aggregation) : aggregation_(std::move(aggregation)) {}

 private:
  Column in_memory(Frame& frame, Arena& arena) const override {
    const StepScope scope(frame.worker(), aggregation_.step);
    const Aggregates groups = aggregate(aggregation_, frame, arena);
    const auto index = std::make_shared<HashIndex>(groups, frame.rows(), arena);
    arena.keep(index);
    if (frame.rows() == 1) {
      return Column::constant(groups.slots == 0 ? kNull : publish(*index, 0, arena));
    }
    const std::span<Word> out = frame.new_words();
    std::ranges::fill(out, kNull);
    for (size_t slot = 0; slot < groups.slots; ++slot) {
      const size_t row = groups.key(slot)[aggregation_.keys.size()];
      if (out[row] == kNull) out[row] = publish(*index, row, arena);
    }
    return Column::flat(out.data());
  }

  Word on_disk(Frame& frame) const override {
    const StepScope scope(frame.worker(), aggregation_.step);
    const std::shared_ptr<const Index> index = index_on_disk(aggregation_, frame);
    frame.arena().keep(index);
    return index == nullptr ? kNull : publish(*index, 0, frame.arena());
  }

  Aggregation aggregation_;
};

/// Builds an index from an aggregation without keys, whose last measure keeps the elements.
class ListIndexNode final : public Node {
 public:
  using Build = std::function<std::shared_ptr<const Index>(const Aggregates&, Arena&)>;

  ListIndexNode(Aggregation aggregation, Build build)
      : aggregation_(std::move(aggregation)), build_(std::move(build)) {}

  Column evaluate(Frame& frame) const override {
    Arena& arena = frame.arena();
    const Arena::DrawingOn any_size(arena, frame.worker().run().memory.passing());
    const StepScope scope(frame.worker(), aggregation_.step);
    const Aggregates lists = aggregate(aggregation_, frame, arena);
    const std::shared_ptr<const Index> index = build_(lists, arena);
    arena.keep(index);
    const std::span<Word> out = frame.new_words();
    for (size_t row = 0; row < out.size(); ++row) {
      out[row] = boxed_items(lists.measures[0][row]).empty() ? kNull : publish(*index, row, arena);
    }
    return Column::flat(out.data());
  }

 private:
  Aggregation aggregation_;
  Build build_;
};

NodePtr whole_index_node(const Aggregation& keyed) {
  Aggregation elements{keyed.pipeline, {}, {keyed.measures.back()}, keyed.step};
  for (Branch& branch : elements.pipeline.branches) branch.outputs = {branch.outputs.back()};
  return std::make_shared<ListIndexNode>(std::move(elements), [](const Aggregates& lists, Arena&) {
    return std::make_shared<WholeIndex>(lists.measures[0]);
  });
}

class NarrowingIndexNode final : public Node {
 public:
  NarrowingIndexNode(NodePtr keyed, NodePtr whole)
      : keyed_(std::move(keyed)), whole_(std::move(whole)) {}

  Column evaluate(Frame& frame) const override {
    try {
      return keyed_->evaluate(frame);
    } catch (const RunError&) {
      return whole_->evaluate(frame);
    }
  }

 private:
  NodePtr keyed_;
  NodePtr whole_;
};

class LookupNode final : public Node {
 public:
  LookupNode(NodePtr index, Nodes values) : index_(std::move(index)), values_(std::move(values)) {}

  Column evaluate(Frame& frame) const override {
    const Column indexes = index_->evaluate(frame);
    if (indexes.is_constant()) {
      return indexes[0] == kNull ? Column::constant(empty_list()) : look_up(frame, indexes);
    }
    auto* rows = frame.arena().allocate<uint32_t>(frame.rows());
    size_t count = 0;
    for (uint32_t row = 0; row < frame.rows(); ++row) {
      rows[count] = row;
      count += indexes[row] != kNull ? 1 : 0;
    }
    if (count == frame.rows()) return look_up(frame, indexes);
    const std::span<Word> out = frame.new_words();
    std::ranges::fill(out, empty_list());
    if (const Selection some(rows, count); count > 0) {
      look_up(frame.select(some), indexes.take(some, frame.arena())).scatter(some, out.data());
    }
    return Column::flat(out.data());
  }

 private:
  Column look_up(Frame& frame, Column indexes) const {
    Arena& arena = frame.arena();
    const std::span<Vector> values(arena.allocate<Vector>(values_.size()), values_.size());
    for (size_t i = 0; i < values.size(); ++i) values[i] = frame.vector(*values_[i]);
    const std::span<Word> out = frame.new_words();
    if (indexes.is_constant()) {
      const Indexed& only = *unbox<Indexed>(indexes[0]);
      only.index->find(Vector::constant(&only.collection), values, out, arena);
      return Column::flat(out.data());
    }
    // Rows whose collections were indexed together are adjacent, and are looked up together.
    const std::span<Word> collections = frame.new_words();
    for (size_t first = 0, last = 0; first < out.size(); first = last) {
      const Index* index = unbox<Indexed>(indexes[first])->index;
      for (; last < out.size() && unbox<Indexed>(indexes[last])->index == index; ++last) {
        collections[last] = unbox<Indexed>(indexes[last])->collection;
      }
      index->find(Vector::flat(&collections[first]), values, out.subspan(first, last - first),
                  arena);
      for (Vector& value : values) {
        if (!value.is_constant()) value = Vector::flat(value.data() + (last - first));
      }
    }
    return Column::flat(out.data());
  }

  NodePtr index_;
  Nodes values_;
};

}  // namespace

NodePtr index_node(Aggregation aggregation, plan::IndexKind kind, TypeRef value_type,
                   bool narrowing) {
  const NodePtr whole = narrowing ? whole_index_node(aggregation) : nullptr;
  NodePtr keyed;
  if (kind == plan::IndexKind::kEqual) {
    keyed = std::make_shared<HashIndexNode>(std::move(aggregation));
  } else {
    const TypeRef key_type = aggregation.measures[0].type;
    keyed = std::make_shared<ListIndexNode>(
        std::move(aggregation), [=](const Aggregates& lists, Arena& arena) {
          return make_prefix_index(lists, kind, key_type, value_type, arena);
        });
  }
  return narrowing ? std::make_shared<NarrowingIndexNode>(keyed, whole) : keyed;
}

NodePtr lookup_node(NodePtr index, Nodes values) {
  return std::make_shared<LookupNode>(std::move(index), std::move(values));
}

}  // namespace trawl::exec
