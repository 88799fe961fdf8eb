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
    const Detour detour(worker);
    word_ = value_->evaluate(Frame::root(worker, arena_.emplace(worker.run().memory.values())))[0];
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

/// Decides whether looking for repeats pays, by timing a few batches each way now and then.
class Patience final : public builtins::KernelState {
 public:
  struct Batch {
    size_t rows;
    size_t different;
  };

  bool looks() const { return looks_; }

  /// Whether to time this batch, and then call `judge`.
  bool timing(size_t rows) {
    if (rows < kEnoughToJudge) return false;
    if (rest_ == 0) return true;
    if (--rest_ == 0) looks_ = true;
    return rest_ == 0;
  }

  void judge(const Batch& batch, Clock::duration time) {
    const double cost =
        std::chrono::duration<double, std::nano>(time).count() / static_cast<double>(batch.rows);
    double& best = looks_ ? looking_ : not_looking_;
    best = trials_ == 0 ? cost : std::min(best, cost);
    if (++trials_ < kTrials) return;
    trials_ = 0;
    // Without the repeats to spare it, even a trial could take very long.
    const bool clear = batch.different * 16 < batch.rows ||
                       (looking_ > kDear && batch.different * 4 < batch.rows * 3);
    if (looks_ && !clear) {
      looks_ = false;
      return;
    }
    looks_ = looks_ || looking_ < not_looking_;
    rest_ = kRest;
  }

 private:
  static constexpr size_t kEnoughToJudge = 64;
  static constexpr size_t kTrials = 3;
  static constexpr size_t kRest = 200;
  static constexpr double kDear = 50;

  bool looks_ = true;
  size_t trials_ = 0;
  size_t rest_ = 0;
  double looking_ = 0;  ///< Nanoseconds for a row, like the next.
  double not_looking_ = 0;
};

class OncePerInput final : public Node {
 public:
  OncePerInput(Nodes inputs, const plan::Variable* anchor, NodePtr value, size_t state)
      : inputs_(std::move(inputs)), anchor_(anchor), value_(std::move(value)), state_(state) {}

  Column evaluate(Frame& frame) const override {
    auto& state = frame.worker().state(state_);
    if (state == nullptr) state = std::make_unique<Patience>();
    auto& patience = static_cast<Patience&>(*state);
    if (frame.rows() < 2) return value_->evaluate(frame);
    if (!patience.timing(frame.rows())) {
      return patience.looks() ? evaluate_once_each(frame) : value_->evaluate(frame);
    }
    const Clock::time_point start = Clock::now();
    Patience::Batch batch{frame.rows(), frame.rows()};
    const Column values =
        patience.looks() ? evaluate_once_each(frame, &batch) : value_->evaluate(frame);
    patience.judge(batch, Clock::now() - start);
    return values;
  }

 private:
  Column evaluate_once_each(Frame& frame, Patience::Batch* batch = nullptr) const {
    const std::optional<Repeats> repeats = look_for_repeats(frame);
    if (!repeats || repeats->firsts.size() == frame.rows()) return value_->evaluate(frame);
    if (batch != nullptr) batch->different = repeats->firsts.size();
    const Column values = value_->evaluate(frame.select(repeats->firsts));
    if (values.is_constant()) return values;
    const std::span<const Word> words = values.words(repeats->firsts.size(), frame.arena());
    if (const auto [least, greatest] = range_of(words); least == greatest) {
      return Column::constant(least);
    }
    const std::span<Word> out = frame.new_words();
    gather(words.data(), repeats->ids, out.data());
    return Column::flat(out.data());
  }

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
