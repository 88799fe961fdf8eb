#include "exec/value_nodes.h"

#include <algorithm>

#include "exec/frame.h"
#include "exec/worker.h"
#include "value/retain.h"

namespace trawl::exec {
namespace {

/// The values of a node's operands. If all are constant, the node works on one row only.
class Operands {
 public:
  Operands(const Nodes& nodes, Frame& frame)
      : vectors_(frame.arena().allocate<Vector>(nodes.size()), nodes.size()) {
    for (size_t i = 0; i < nodes.size(); ++i) vectors_[i] = frame.vector(*nodes[i]);
    const size_t rows = std::ranges::all_of(vectors_, &Vector::is_constant) ? 1 : frame.rows();
    out_ = {frame.arena().allocate_aligned<Word>(rows), rows};
  }

  std::span<const Vector> vectors() const { return vectors_; }
  std::span<Word> out() const { return out_; }
  Column result() const {
    return out_.size() == 1 ? Column::constant(out_[0]) : Column::flat(out_.data());
  }

 private:
  std::span<Vector> vectors_;
  std::span<Word> out_;
};

/// Calls `make(operands, row, frame)` for each row.
template <class Make>
NodePtr row_by_row(Nodes operands, Make make) {
  class RowByRow final : public Node {
   public:
    RowByRow(Nodes nodes, Make function) : nodes_(std::move(nodes)), make_(function) {}

    Column evaluate(Frame& frame) const override {
      const Operands values(nodes_, frame);
      const std::span<Word> out = values.out();
      for (size_t row = 0; row < out.size(); ++row) out[row] = make_(values.vectors(), row, frame);
      return values.result();
    }

   private:
    Nodes nodes_;
    Make make_;
  };
  return std::make_shared<RowByRow>(std::move(operands), make);
}

Word fill(const NewWords& made, std::span<const Vector> operands, size_t row) {
  for (size_t i = 0; i < operands.size(); ++i) made.parts[i] = operands[i][row];
  return made.word;
}

class ConstantNode final : public Node {
 public:
  explicit ConstantNode(Word value) : value_(value) {}
  Column evaluate(Frame& /*frame*/) const override { return Column::constant(value_); }

 private:
  Word value_;
};

class NetworkNode final : public Node {
 public:
  Column evaluate(Frame& frame) const override { return Column::constant(frame.view().network()); }
};

class BuiltinNode final : public Node {
 public:
  explicit BuiltinNode(BuiltinCall call) : call_(std::move(call)) {}

  Column evaluate(Frame& frame) const override {
    const Operands operands(call_.arguments, frame);
    Worker& worker = frame.worker();
    if (call_.builtin->cost == builtins::Cost::kLarge) worker.poll();
    // One value is made whole, so the budget must refuse it even within an aggregation.
    const Arena::DrawingOn strictly(frame.arena(), worker.run().memory.values());
    try {
      call_.builtin->kernel({.arguments = operands.vectors(),
                             .argument_types = call_.argument_types,
                             .result_type = call_.result_type,
                             .rows = operands.out().size(),
                             .view = worker.run().view,
                             .oui = worker.run().options.oui,
                             .arena = frame.arena(),
                             .state = worker.state(call_.state)},
                            operands.out().data());
    } catch (const Fault& fault) {
      frame.raise(fault.row, call_.place, fault.message);
    }
    return operands.result();
  }

 private:
  BuiltinCall call_;
};

}  // namespace

NodePtr constant_node(Word value) { return std::make_shared<ConstantNode>(value); }

NodePtr network_node() { return std::make_shared<NetworkNode>(); }

NodePtr record_node(Nodes fields) {
  return row_by_row(std::move(fields), [](std::span<const Vector> parts, size_t row, Frame& frame) {
    return fill(allocate_record(frame.arena(), parts.size()), parts, row);
  });
}

NodePtr list_node(Nodes elements) {
  return row_by_row(std::move(elements),
                    [](std::span<const Vector> parts, size_t row, Frame& frame) {
                      return fill(allocate_list(frame.arena(), parts.size()), parts, row);
                    });
}

NodePtr alternative_node(size_t index, NodePtr carried) {
  return row_by_row({std::move(carried)},
                    [index](std::span<const Vector> parts, size_t row, Frame& frame) {
                      return make_alternative(frame.arena(), index, parts[0][row]);
                    });
}

NodePtr convert_node(NodePtr value, TypeRef from, TypeRef to) {
  if (same_layout(from, to)) return value;
  return row_by_row({std::move(value)},
                    [from, to](std::span<const Vector> parts, size_t row, Frame& frame) {
                      return convert(frame.view(), from, to, parts[0][row], frame.arena());
                    });
}

NodePtr builtin_node(BuiltinCall call) { return std::make_shared<BuiltinNode>(std::move(call)); }

}  // namespace trawl::exec
