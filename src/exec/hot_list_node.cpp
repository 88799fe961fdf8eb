#include "exec/hot_list_node.h"

#include <algorithm>
#include <unordered_map>

#include "exec/field_nodes.h"
#include "exec/index.h"

namespace trawl::exec {
namespace {

/// In fractions of a batch, so that tests with small batches come here too: how long a list must
/// be, and how many scans of it cost about as much as indexing it.
size_t long_list(const Worker& worker) { return worker.run().options.batch_rows / 32 + 1; }
size_t searches_worth_an_index(const Worker& worker) {
  return worker.run().options.batch_rows / 128 + 2;
}

class HotListNode final : public Node {
 public:
  HotListNode(NodePtr lists, const plan::Variable* list, NodePtr index, NodePtr value, size_t state)
      : lists_(std::move(lists)),
        list_(list),
        index_(std::move(index)),
        lookup_(lookup_node(path_node(&built_), {std::move(value)})),
        state_(state) {}

  Column evaluate(Frame& frame) const override {
    const Column lists = lists_->evaluate(frame);
    Lists& known = lists_of(frame.worker());
    // Most joins have only short lists, so until a long one turns up, a few batches are a sample.
    constexpr size_t kSampled = 8;
    if (known.indexes.empty() && known.batches++ % kSampled != 0) return lists;
    const std::span<const Word> words = lists.words(frame.rows(), frame.arena());
    const auto [least, greatest] = range_of(words);
    if (!is_inline(least) || column_of(least) != column_of(greatest)) return lists;
    const std::span<Word> begins = frame.new_words();
    const std::span<Word> lengths = frame.new_words();
    frame.view().bounds_at(column_of(least), words, begins.data(), lengths.data());

    std::ranges::transform(lengths, begins, lengths.begin(), std::minus());
    if (range_of(lengths).greatest < static_cast<Word>(long_list(frame.worker()))) return lists;
    auto* rows = frame.arena().allocate<uint32_t>(frame.rows());
    size_t count = 0;
    for (uint32_t row = 0, least_long = long_list(frame.worker()); row < frame.rows(); ++row) {
      rows[count] = row;
      count += lengths[row] >= least_long ? 1 : 0;
    }
    for (size_t i = 0; i < count; ++i) known.indexes.try_emplace(words[rows[i]], kNull);
    known.searches += count;
    // All long lists or none: a loop over a mixture would have to copy the stored ones.
    if (known.searches < known.indexes.size() * searches_worth_an_index(frame.worker()))
      return lists;
    Word* indexes = frame.new_words().data();
    for (size_t i = 0; i < count; ++i) indexes[i] = index_of(words[rows[i]], known, frame.worker());
    Frame& hot = frame.select({rows, count}).nest();
    hot.bind(&built_, Column::flat(indexes));
    std::ranges::copy(words, begins.begin());
    lookup_->evaluate(hot).scatter({rows, count}, begins.data());
    return Column::flat(begins.data());
  }

 private:
  struct Lists final : builtins::KernelState {
    explicit Lists(Worker& worker) : arena(worker.run().memory.lasting()) {}

    Arena arena;
    std::unordered_map<Word, Word> indexes;  ///< For each long list searched; null until built.
    size_t searches = 0;
    size_t batches = 0;
  };

  Lists& lists_of(Worker& worker) const {
    auto& state = worker.state(state_);
    if (state == nullptr) state = std::make_unique<Lists>(worker);
    return static_cast<Lists&>(*state);
  }

  Word index_of(Word list, Lists& known, Worker& worker) const {
    Word& index = known.indexes[list];
    if (index == kNull) {
      Frame& root = Frame::root(worker, known.arena);
      root.bind(list_, Column::constant(list));
      index = index_->evaluate(root)[0];
    }
    return index;
  }

  const plan::Variable built_{"", scalar_type(TypeKind::kNothing)};
  NodePtr lists_;
  const plan::Variable* list_;
  NodePtr index_;
  NodePtr lookup_;
  size_t state_;
};

}  // namespace

NodePtr hot_list_node(NodePtr lists, const plan::Variable* list, NodePtr index, NodePtr value,
                      size_t state) {
  return std::make_shared<HotListNode>(std::move(lists), list, std::move(index), std::move(value),
                                       state);
}

}  // namespace trawl::exec
