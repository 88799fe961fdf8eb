#include "exec/index.h"

#include <algorithm>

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

class IndexNode final : public Node {
 public:
  IndexNode(Aggregation aggregation, plan::IndexKind kind, TypeRef value_type, bool narrowing)
      : aggregation_(std::move(aggregation)),
        kind_(kind),
        value_type_(value_type),
        narrowing_(narrowing) {}

  Column evaluate(Frame& frame) const override {
    const MaySpill may_spill(frame);
    const StepScope scope(frame.worker(), aggregation_.step);
    Aggregates found;
    try {
      found = aggregate(aggregation_, frame);
    } catch (const RunError&) {
      if (!narrowing_) throw;
      found = aggregate(without_keys(), frame);
      return publish(std::make_shared<WholeIndex>(found.measures[0]), found, frame);
    }
    return publish(kind_ == plan::IndexKind::kEqual
                       ? make_hash_index(found, frame.rows(), frame.arena())
                       : make_prefix_index(found, kind_, aggregation_.measures[0].type, value_type_,
                                           frame.arena()),
                   found, frame);
  }

 private:
  Aggregation without_keys() const {
    Aggregation elements{
        aggregation_.pipeline, {}, {aggregation_.measures.back()}, aggregation_.step};
    for (Branch& branch : elements.pipeline.branches) branch.outputs = {branch.outputs.back()};
    return elements;
  }

  Column publish(const std::shared_ptr<const Index>& index, const Aggregates& found,
                 Frame& frame) const {
    Arena& arena = frame.arena();
    arena.keep(index);
    const std::span<Word> out = frame.new_words();
    std::ranges::fill(out, kNull);
    for (size_t slot = 0; slot < found.slots; ++slot) {
      const size_t row = collection_of(found, slot, frame.rows());
      if (out[row] != kNull || boxed_items(found.measures[0][slot]).empty()) continue;
      out[row] = box(arena.make<Indexed>(index.get(), static_cast<Word>(row)), arena.depth());
    }
    return Column::flat(out.data());
  }

  size_t collection_of(const Aggregates& found, size_t slot, size_t collections) const {
    if (found.table == nullptr) return slot;
    return collections == 1 ? 0 : found.key(slot)[aggregation_.keys.size()];
  }

  Aggregation aggregation_;
  plan::IndexKind kind_;
  TypeRef value_type_;
  bool narrowing_;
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

std::shared_ptr<const Index> make_hash_index(const Aggregates& groups, size_t collections,
                                             Arena& arena) {
  return std::make_shared<HashIndex>(groups, collections, arena);
}

NodePtr index_node(Aggregation aggregation, plan::IndexKind kind, TypeRef value_type,
                   bool narrowing) {
  return std::make_shared<IndexNode>(std::move(aggregation), kind, value_type, narrowing);
}

NodePtr lookup_node(NodePtr index, Nodes values) {
  return std::make_shared<LookupNode>(std::move(index), std::move(values));
}

}  // namespace trawl::exec
