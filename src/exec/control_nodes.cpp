#include "exec/control_nodes.h"

#include <fmt/core.h>

#include <algorithm>

#include "exec/frame.h"
#include "exec/stream.h"

namespace trawl::exec {
namespace {

/// Deals the rows of a frame out to branches, and gathers their results.
class Dealer {
 public:
  explicit Dealer(Frame& frame)
      : frame_(frame), left_(frame.worker().run().every_row(frame.rows())), rest_(&frame) {}

  bool done() const { return left_.empty(); }

  /// The rows that no branch has taken yet.
  Frame& rest() {
    if (rest_ == nullptr) rest_ = &frame_.select(left_);
    return *rest_;
  }

  /// Gives some rows of `rest()` to `evaluate(Frame&)`.
  template <class Evaluate>
  void deal(Selection chosen, Evaluate evaluate) {
    if (chosen.empty()) return;
    if (chosen.size() == frame_.rows()) {
      result_ = evaluate(frame_);
      left_ = {};
      return;
    }
    if (out_ == nullptr) {
      out_ = frame_.new_words().data();
      result_ = Column::flat(out_);
    }
    const Selection rows = take(chosen);
    evaluate(frame_.select(rows)).scatter(rows, out_);
  }

  void deal(Selection chosen, const Node& node) {
    deal(chosen, [&](Frame& frame) { return node.evaluate(frame); });
  }

  Selection all_of_rest() const { return frame_.worker().run().every_row(left_.size()); }

  Column result() const { return result_; }

 private:
  /// Removes those of the rows left, and returns them as rows of the whole frame.
  Selection take(Selection chosen) {
    rest_ = nullptr;
    if (chosen.size() == left_.size()) return std::exchange(left_, {});
    auto* taken = frame_.arena().allocate<uint32_t>(chosen.size());
    auto* left = frame_.arena().allocate<uint32_t>(left_.size());
    std::ranges::copy(left_, left);
    for (size_t i = 0; i < chosen.size(); ++i) taken[i] = std::exchange(left[chosen[i]], kTaken);
    size_t count = 0;
    for (size_t i = 0; i < left_.size(); ++i) {
      const uint32_t row = left[i];
      left[count] = row;
      count += row != kTaken ? 1 : 0;
    }
    left_ = {left, count};
    return {taken, chosen.size()};
  }

  static constexpr uint32_t kTaken = UINT32_MAX;

  Frame& frame_;
  Selection left_;
  Frame* rest_;
  Word* out_ = nullptr;
  Column result_;
};

class CasesNode final : public Node {
 public:
  CasesNode(std::vector<Case> cases, NodePtr otherwise)
      : cases_(std::move(cases)), otherwise_(std::move(otherwise)) {}

  Column evaluate(Frame& frame) const override {
    Dealer dealer(frame);
    for (const Case& next : cases_) {
      dealer.deal(rows_where(*next.condition, next.when, next.place, dealer.rest()), *next.result);
      if (dealer.done()) return dealer.result();
    }
    dealer.deal(dealer.all_of_rest(), *otherwise_);
    return dealer.result();
  }

 private:
  std::vector<Case> cases_;
  NodePtr otherwise_;
};

class IsLongNode final : public Node {
 public:
  explicit IsLongNode(NodePtr lists) : lists_(std::move(lists)) {}

  Column evaluate(Frame& frame) const override {
    const size_t most = 4 * frame.worker().run().options.batch_rows;
    const std::span<Word> out = frame.new_words();
    std::ranges::transform(frame.words(*lists_), out.begin(), [&](Word list) {
      return list != kNull && length_of(frame.view(), list) > most ? 1 : 0;
    });
    return Column::flat(out.data());
  }

 private:
  NodePtr lists_;
};

class PresentNode final : public Node {
 public:
  PresentNode(NodePtr value, std::string_view message, Place place)
      : value_(std::move(value)), message_(message), place_(place) {}

  Column evaluate(Frame& frame) const override {
    const Column values = value_->evaluate(frame);
    frame.require_present(values, message_, place_);
    return values;
  }

 private:
  NodePtr value_;
  std::string_view message_;
  Place place_;
};

class WhenNode final : public Node {
 public:
  WhenNode(NodePtr subject, TypeRef type, std::vector<Arm> arms, Place place)
      : subject_(std::move(subject)), variable_{"", type}, arms_(std::move(arms)), place_(place) {}

  Column evaluate(Frame& outer) const override {
    Frame& frame = outer.nest();
    frame.bind(&variable_, subject_->evaluate(outer));
    Dealer dealer(frame);
    for (const Arm& arm : arms_) {
      const Selection chosen = arm.alternative == plan::kOtherwise
                                   ? dealer.all_of_rest()
                                   : rows_with(arm.alternative, dealer.rest());
      dealer.deal(chosen, [&](Frame& rows) { return run_arm(arm, rows); });
      if (dealer.done()) return dealer.result();
    }
    const Word unmatched = subjects(dealer.rest())[0];
    dealer.rest().raise(
        0, place_,
        fmt::format(
            "no arm matches {}; add one, or `otherwise`",
            unmatched == kNull ? "null" : variable_.type->fields[alternative_of(unmatched)].name));
  }

 private:
  std::span<const Word> subjects(Frame& frame) const {
    return frame.origin(&variable_).values.words(frame.rows(), frame.arena());
  }

  Selection rows_with(uint32_t alternative, Frame& frame) const {
    const std::span<const Word> words = subjects(frame);
    if (none_boxed(words)) return rows_equal(words, alternative, frame.arena());
    const std::span<Word> indexes = frame.new_words();
    std::ranges::transform(words, indexes.begin(), [](Word word) {
      return is_boxed(word) ? static_cast<Word>(alternative_of(word)) : word;
    });
    return rows_equal(indexes, alternative, frame.arena());
  }

  Column run_arm(const Arm& arm, Frame& frame) const {
    if (arm.carried != nullptr) {
      const std::span<Word> carried = frame.new_words();
      std::ranges::transform(subjects(frame), carried.begin(), carried_by);
      frame.bind(arm.carried, Column::flat(carried.data()));
    }
    return arm.result->evaluate(frame);
  }

  NodePtr subject_;
  plan::Variable variable_;
  std::vector<Arm> arms_;
  Place place_;
};

class LetNode final : public Node {
 public:
  LetNode(const plan::Variable* variable, NodePtr value, NodePtr body)
      : variable_(variable), value_(std::move(value)), body_(std::move(body)) {}

  Column evaluate(Frame& frame) const override {
    frame.bind_lazily(variable_, *value_);
    return body_->evaluate(frame);
  }

 private:
  const plan::Variable* variable_;
  NodePtr value_;
  NodePtr body_;
};

class CallNode final : public Node {
 public:
  CallNode(std::vector<const plan::Variable*> parameters, Nodes arguments, NodePtr body)
      : parameters_(std::move(parameters)),
        arguments_(std::move(arguments)),
        body_(std::move(body)) {}

  Column evaluate(Frame& caller) const override {
    caller.worker().poll();
    Frame& frame = caller.nest();
    for (size_t i = 0; i < parameters_.size(); ++i) {
      frame.bind(parameters_[i], arguments_[i]->evaluate(caller));
    }
    return body_->evaluate(frame);
  }

 private:
  std::vector<const plan::Variable*> parameters_;
  Nodes arguments_;
  NodePtr body_;
};

class StepNode final : public Node {
 public:
  StepNode(NodePtr value, StepId step) : value_(std::move(value)), step_(step) {}

  Column evaluate(Frame& frame) const override {
    StepScope scope(frame.worker(), step_);
    scope.count(frame.rows(), frame.rows());
    return value_->evaluate(frame);
  }

 private:
  NodePtr value_;
  StepId step_;
};

}  // namespace

NodePtr cases_node(std::vector<Case> cases, NodePtr otherwise) {
  return std::make_shared<CasesNode>(std::move(cases), std::move(otherwise));
}

NodePtr is_long_node(NodePtr lists) { return std::make_shared<IsLongNode>(std::move(lists)); }

NodePtr present_node(NodePtr value, std::string_view message, Place place) {
  return std::make_shared<PresentNode>(std::move(value), message, place);
}

NodePtr when_node(NodePtr subject, TypeRef type, std::vector<Arm> arms, Place place) {
  return std::make_shared<WhenNode>(std::move(subject), type, std::move(arms), place);
}

NodePtr let_node(const plan::Variable* variable, NodePtr value, NodePtr body) {
  return std::make_shared<LetNode>(variable, std::move(value), std::move(body));
}

NodePtr call_node(std::vector<const plan::Variable*> parameters, Nodes arguments, NodePtr body) {
  return std::make_shared<CallNode>(std::move(parameters), std::move(arguments), std::move(body));
}

NodePtr step_node(NodePtr value, StepId step) {
  return std::make_shared<StepNode>(std::move(value), step);
}

}  // namespace trawl::exec
