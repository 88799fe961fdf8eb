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

/// None, unless all the lists are stored in one column.
Selection rows_with_long_lists(std::span<const Word> lists, Frame& frame) {
  const auto [least, greatest] = range_of(lists);
  if (!is_inline(least) || column_of(least) != column_of(greatest)) return {};
  const std::span<Word> begins = frame.new_words();
  const std::span<Word> ends = frame.new_words();
  frame.view().bounds_at(column_of(least), lists, begins.data(), ends.data());
  const std::span<Word> are_long = frame.new_words();
  const auto least_long = static_cast<Word>(long_list(frame.worker()));
  std::ranges::transform(begins, ends, are_long.begin(),
                         [&](Word begin, Word end) { return end - begin >= least_long ? 1 : 0; });
  return rows_equal(are_long, 1, frame.arena());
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
    const Selection rows = rows_with_long_lists(words, frame);
    for (const uint32_t row : rows) known.indexes.try_emplace(words[row], kNull);
    known.searches += rows.size();
    // All long lists or none: a loop over a mixture would have to copy the stored ones.
    const bool hot =
        known.searches >= known.indexes.size() * searches_worth_an_index(frame.worker());
    return hot && !rows.empty() ? narrow(words, rows, known, frame) : lists;
  }

 private:
  struct Lists final : builtins::KernelState {
    explicit Lists(Worker& worker) : arena(worker.run().memory.lasting()) {}

    Arena arena;
    std::unordered_map<Word, Word> indexes;  ///< For each long list searched; null until built.
    size_t searches = 0;
    size_t batches = 0;
  };

  /// `lists`, with those of `rows` replaced by their matches.
  Column narrow(std::span<const Word> lists, Selection rows, Lists& known, Frame& frame) const {
    Frame& hot = frame.select(rows).nest();
    const std::span<Word> indexes = hot.new_words();
    std::ranges::transform(rows, indexes.begin(), [&](uint32_t row) {
      return index_of(lists[row], known, frame.worker());
    });
    hot.bind(&built_, Column::flat(indexes.data()));
    const std::span<Word> out = frame.new_words();
    std::ranges::copy(lists, out.begin());
    lookup_->evaluate(hot).scatter(rows, out.data());
    return Column::flat(out.data());
  }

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
