#include "exec/index.h"

#include <algorithm>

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

Word publish_from_disk(const std::shared_ptr<const Index>& index, Arena& arena) {
  arena.keep(index);
  return index == nullptr ? kNull : publish(*index, 0, arena);
}

/// For an index of an aggregation without keys.
Column publish_lists(const std::shared_ptr<const Index>& index, const Aggregates& lists,
                     Frame& frame, Arena& arena) {
  arena.keep(index);
  const std::span<Word> out = frame.new_words();
  for (size_t row = 0; row < out.size(); ++row) {
    out[row] = boxed_items(lists.measures[0][row]).empty() ? kNull : publish(*index, row, arena);
  }
  return Column::flat(out.data());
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
    return publish_from_disk(hash_index_on_disk(aggregation_, frame), frame.arena());
  }

  Aggregation aggregation_;
};

class PrefixIndexNode final : public HoldingNode {
 public:
  PrefixIndexNode(Aggregation aggregation, plan::IndexKind kind, TypeRef value_type)
      : aggregation_(std::move(aggregation)), kind_(kind), value_type_(value_type) {}

 private:
  Column in_memory(Frame& frame, Arena& arena) const override {
    const StepScope scope(frame.worker(), aggregation_.step);
    const Aggregates lists = aggregate(aggregation_, frame, arena);
    const TypeRef key_type = aggregation_.measures[0].type;
    return publish_lists(make_prefix_index(lists, kind_, key_type, value_type_, arena), lists,
                         frame, arena);
  }

  Word on_disk(Frame& frame) const override {
    const StepScope scope(frame.worker(), aggregation_.step);
    return publish_from_disk(prefix_index_on_disk(aggregation_, kind_, value_type_, frame),
                             frame.arena());
  }

  Aggregation aggregation_;
  plan::IndexKind kind_;
  TypeRef value_type_;
};

class WholeIndexNode final : public Node {
 public:
  explicit WholeIndexNode(const Aggregation& keyed)
      : elements_{keyed.pipeline, {}, {keyed.measures.back()}, keyed.step} {
    for (Branch& branch : elements_.pipeline.branches) branch.outputs = {branch.outputs.back()};
  }

  Column evaluate(Frame& frame) const override {
    const Aggregates lists = aggregate_in_order(elements_, frame);
    return publish_lists(std::make_shared<WholeIndex>(lists.measures[0]), lists, frame,
                         frame.arena());
  }

 private:
  Aggregation elements_;
};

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
  const NodePtr whole = narrowing ? std::make_shared<WholeIndexNode>(aggregation) : nullptr;
  NodePtr keyed;
  if (kind == plan::IndexKind::kEqual) {
    keyed = std::make_shared<HashIndexNode>(std::move(aggregation));
  } else {
    keyed = std::make_shared<PrefixIndexNode>(std::move(aggregation), kind, value_type);
  }
  return narrowing ? std::make_shared<NarrowingIndexNode>(keyed, whole) : keyed;
}

NodePtr lookup_node(NodePtr index, Nodes values) {
  return std::make_shared<LookupNode>(std::move(index), std::move(values));
}

}  // namespace trawl::exec
