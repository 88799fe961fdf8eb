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
    const std::span<const Word> words = lists.words(frame.rows(), frame.arena());
    const auto [least, greatest] = range_of(words);
    if (!is_inline(least) || column_of(least) != column_of(greatest)) return lists;
    const std::span<Word> begins = frame.new_words();
    const std::span<Word> ends = frame.new_words();
    frame.view().bounds_at(column_of(least), words, begins.data(), ends.data());

    auto* rows = frame.arena().allocate<uint32_t>(frame.rows());
    Word* indexes = frame.new_words().data();
    size_t count = 0;
    for (uint32_t row = 0; row < frame.rows(); ++row) {
      if (static_cast<size_t>(ends[row] - begins[row]) < long_list(frame.worker())) continue;
      indexes[count] = index_of(words[row], frame.worker());
      if (indexes[count] != kNull) rows[count++] = row;
    }
    if (count == 0) return lists;
    Frame& hot = frame.select({rows, count}).nest();
    hot.bind(&built_, Column::flat(indexes));
    std::ranges::copy(words, begins.begin());
    lookup_->evaluate(hot).scatter({rows, count}, begins.data());
    return Column::flat(begins.data());
  }

 private:
  struct Heat {
    size_t searches = 0;
    Word index = kNull;
  };

  struct Lists final : builtins::KernelState {
    explicit Lists(Worker& worker) : arena(worker.run().memory.spilling()) {}

    Arena arena;
    std::unordered_map<Word, Heat> heat;
  };

  /// Counts a search. Null until there have been enough.
  Word index_of(Word list, Worker& worker) const {
    auto& state = worker.state(state_);
    if (state == nullptr) state = std::make_unique<Lists>(worker);
    auto& known = static_cast<Lists&>(*state);
    Heat& heat = known.heat[list];
    if (++heat.searches == searches_worth_an_index(worker)) {
      Frame& root = Frame::root(worker, known.arena);
      root.bind(list_, Column::constant(list));
      heat.index = index_->evaluate(root)[0];
    }
    return heat.index;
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
