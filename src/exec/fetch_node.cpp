#include "exec/fetch_node.h"

#include <future>

#include "exec/frame.h"
#include "exec/worker.h"
#include "value/remote.h"

namespace trawl::exec {
namespace {

/// Each takes a thread and a connection.
constexpr size_t kMostSentAhead = 8;

using Literals = std::optional<std::vector<Word>>;

Literals literals_in(const plan::Plan& plan, const plan::Expr& record) {
  if (!record.is(plan::Op::kRecord)) return std::nullopt;
  std::vector<Word> words;
  for (const plan::Expr* field : record.args) {
    if (!field->is(plan::Op::kLiteral)) return std::nullopt;
    words.push_back(plan.slots[field->index].value);
  }
  return words;
}

class FetchNode final : public Node {
 public:
  FetchNode(const remote::Request& request, NodePtr values, Literals literals, const Nodes& all)
      : request_(request), values_(std::move(values)), literals_(std::move(literals)), all_(all) {}
  ~FetchNode() override { abandoned_.raise(); }

  Column evaluate(Frame& frame) const override {
    Worker& worker = frame.worker();
    for (const NodePtr& node : std::span(all_).first(std::min(all_.size(), kMostSentAhead))) {
      const auto& other = static_cast<const FetchNode&>(*node);
      if (other.literals_) other.send(worker.run(), other.literals_->data());
    }
    send(worker.run(), boxed_fields(values_->evaluate(frame)[0]));
    while (rows_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready)
      worker.poll();
    return Column::constant(rows_.get());
  }

 private:
  void send(RunContext& run, const Word* values) const {
    const std::scoped_lock lock(mutex_);
    if (rows_.valid()) return;
    rows_ = std::async(std::launch::async, [this, &run, fetch = request_.bind(run.view, values)] {
      return fetch(arena_.emplace(run.memory.lasting()), [&] {
        abandoned_.check();
        run.memory.shed_if_due();
      });
    });
  }

  const remote::Request& request_;
  NodePtr values_;
  Literals literals_;
  const Nodes& all_;
  StopSignal abandoned_;
  mutable std::mutex mutex_;
  mutable std::optional<Arena> arena_;
  mutable std::shared_future<Word> rows_;  ///< Last, since to destroy it waits for the thread.
};

}  // namespace

NodePtr fetch_node(const plan::Plan& plan, const plan::Expr& call, NodePtr values, Nodes& fetches) {
  const Matcher& request = *unbox<Matcher>(plan.slots[call.args[0]->index].value);
  return fetches.emplace_back(
      std::make_shared<FetchNode>(static_cast<const remote::Request&>(request), std::move(values),
                                  literals_in(plan, *call.args[1]), fetches));
}

}  // namespace trawl::exec
