#include "exec/reuse_nodes.h"

#include <algorithm>
#include <optional>

#include "exec/crew.h"
#include "exec/field_nodes.h"
#include "exec/frame.h"
#include "vector/repeats.h"

namespace trawl::exec {
namespace {

class OncePerRun final : public Node {
 public:
  explicit OncePerRun(NodePtr value) : value_(std::move(value)) {}

  Column evaluate(Frame& frame) const override {
    if (!known_.load(std::memory_order_acquire)) compute(frame.worker());
    return Column::constant(word_);
  }

 private:
  void compute(Worker& worker) const {
    const StepScope waiting = StepScope::idle(worker);
    const std::scoped_lock lock(mutex_);
    if (known_.load(std::memory_order_relaxed)) return;
    // Helpers called in for the loop around would only wait here, and be missed inside.
    const Membership alone(worker, nullptr);
    word_ = value_->evaluate(Frame::root(worker, arena_.emplace(&worker.run().memory)))[0];
    known_.store(true, std::memory_order_release);
  }

  NodePtr value_;
  mutable std::mutex mutex_;
  mutable std::atomic<bool> known_ = false;
  mutable std::optional<Arena> arena_;
  mutable Word word_ = kNull;
};

class OncePerBinding final : public Node {
 public:
  OncePerBinding(const plan::Variable* anchor, NodePtr value)
      : anchor_(anchor), value_(std::move(value)) {}

  Column evaluate(Frame& frame) const override {
    Frame& owner = frame.owner_of(anchor_);
    if (!owner.binds(&variable_)) owner.bind_lazily(&variable_, *value_);
    return read_->evaluate(frame);
  }

 private:
  const plan::Variable* anchor_;
  NodePtr value_;
  plan::Variable variable_{"", scalar_type(TypeKind::kNothing)};
  NodePtr read_ = path_node(&variable_);
};

class OncePerInput final : public Node {
 public:
  OncePerInput(Nodes inputs, const plan::Variable* anchor, NodePtr value, size_t state)
      : inputs_(std::move(inputs)), anchor_(anchor), value_(std::move(value)), state_(state) {}

  Column evaluate(Frame& frame) const override {
    auto& state = frame.worker().state(state_);
    if (state == nullptr) state = std::make_unique<Patience>();
    auto& patience = static_cast<Patience&>(*state);
    if (frame.rows() < 2 || patience.resting()) return value_->evaluate(frame);

    const std::optional<Repeats> repeats = look_for_repeats(frame);
    patience.judge(repeats ? repeats->firsts.size() : frame.rows(), frame.rows());
    if (!repeats || repeats->firsts.size() == frame.rows()) return value_->evaluate(frame);

    const Column values = value_->evaluate(frame.select(repeats->firsts));
    if (values.is_constant()) return values;
    const std::span<Word> out = frame.new_words();
    gather(values.words(repeats->firsts.size(), frame.arena()).data(), repeats->ids, out.data());
    return Column::flat(out.data());
  }

 private:
  /// Rests for longer after each batch in which looking did not pay.
  class Patience final : public builtins::KernelState {
   public:
    bool resting() { return rest_ > 0 && rest_-- > 0; }

    void judge(size_t different, size_t rows) {
      if (rows < kEnoughToJudge) return;
      next_rest_ = different * 4 > rows * 3 ? std::min(next_rest_ * 2 + 1, kLongestRest) : 0;
      rest_ = next_rest_;
    }

   private:
    static constexpr size_t kEnoughToJudge = 32;
    static constexpr size_t kLongestRest = 63;
    size_t rest_ = 0;
    size_t next_rest_ = 0;
  };

  std::optional<Repeats> look_for_repeats(Frame& frame) const {
    const std::span<const Word*> columns(frame.arena().allocate<const Word*>(inputs_.size()),
                                         inputs_.size());
    try {
      for (size_t i = 0; i < columns.size(); ++i) columns[i] = frame.words(*inputs_[i]).data();
    } catch (const RunError&) {
      return std::nullopt;  // The value itself may guard that read, so leave it to raise.
    }
    if (anchor_ != nullptr) {
      return find_repeats(columns, frame.runs_from(frame.owner_of(anchor_)), frame.arena());
    }
    const auto end = static_cast<uint32_t>(frame.rows());
    return find_repeats(columns, {frame.worker().run().every_row(1), &end}, frame.arena());
  }

  Nodes inputs_;
  const plan::Variable* anchor_;
  NodePtr value_;
  size_t state_;
};

}  // namespace

NodePtr once_per_run_node(NodePtr value) { return std::make_shared<OncePerRun>(std::move(value)); }

NodePtr once_per_binding_node(const plan::Variable* anchor, NodePtr value) {
  return std::make_shared<OncePerBinding>(anchor, std::move(value));
}

NodePtr once_per_input_node(Nodes inputs, const plan::Variable* anchor, NodePtr value,
                            size_t state) {
  return std::make_shared<OncePerInput>(std::move(inputs), anchor, std::move(value), state);
}

}  // namespace trawl::exec
