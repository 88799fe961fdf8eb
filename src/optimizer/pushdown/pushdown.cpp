#include "optimizer/pushdown/pushdown.h"

#include "optimizer/producers.h"
#include "optimizer/pushdown/remote_loop.h"
#include "optimizer/qualifiers.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::optimizer {
namespace {

constexpr auto kCount = static_cast<uint32_t>(plan::Reduction::kCount);

class Pusher {
 public:
  explicit Pusher(PassContext& context) : context_(context), plan_(context.plan), reads_(context) {}

  void run() {
    if (!reads_.are_possible()) return;
    for (const plan::Body& body : plan::bodies(plan_)) visit(*body.expr);
  }

 private:
  void visit(Expr& expr, Expr* consumer = nullptr) {
    if (expr.is(Op::kComprehension)) return visit_comprehension(expr, consumer);
    if (expr.calls("length") && reads_.table_of(*expr.args[0]) != nullptr)
      expr = {Op::kReduce, expr.type, expr.place, expr.args, kCount};
    if (expr.is(Op::kReduce) || expr.is(Op::kLimit)) return visit_consumer(expr);
    reads_.note(expr);
    const size_t outer = scope_.size();
    for (Expr* arg : expr.args) {
      visit(*arg);
      if (expr.is(Op::kLet) && arg == expr.args[0]) scope_.push_back(&expr);
    }
    scope_.resize(outer);
  }

  void visit_consumer(Expr& consumer) {
    if (reads_.table_of(*consumer.args[0]) != nullptr)
      consumer.args[0] = loop_over(*consumer.args[0]);
    if (consumer.is(Op::kReduce) && consumer.index == kCount) forget_rows(*consumer.args[0]);
    if (consumer.is(Op::kLimit)) visit(*consumer.args[1]);
    visit(plain_collection(*consumer.args[0]), &consumer);
  }

  Expr* loop_over(Expr& table) {
    plan::Builder build(plan_, table.place);
    const Variable* row = plan_.variable("row", table.type->element);
    return build.comprehension({build.binding(Op::kForeach, row, &table)}, build.use(row));
  }

  /// Remote rows that are only counted need no columns.
  void forget_rows(Expr& counted) {
    Expr& list = counted.is(Op::kLimit) ? *counted.args[0] : counted;
    if (!list.is(Op::kComprehension) || plan::is_distinct(list)) return;
    Expr*& value = plan::select_of(list).args[0];
    if (!value->is(Op::kVariable) || std::ranges::none_of(list.args, [&](const Expr* part) {
          return part->variable == value->variable && is_remote_loop(*part);
        })) {
      return;
    }
    value = plan::Builder(plan_, value->place).boolean(true);
    counted.type = list.type = plan_.types.list(value->type);
  }

  bool is_remote_loop(const Expr& part) const {
    return part.is(Op::kForeach) && reads_.table_of(*part.args[0]) != nullptr;
  }

  void visit_comprehension(Expr& comprehension, Expr* consumer) {
    const size_t outer = scope_.size();
    for (const Expr* part : comprehension.args) reads_.note(*part);
    for (size_t at = 0; at < comprehension.args.size(); ++at) {
      Expr& part = *comprehension.args[at];
      if (is_remote_loop(part)) {
        split_conjunctions(plan_, comprehension);
        at = std::ranges::find(comprehension.args, &part) - comprehension.args.begin();
        Expr& call = RemoteLoop(context_, reads_, comprehension, at, consumer, scope_).push();
        // Its values may read remote tables too.
        auto here = std::exchange(scope_, {});
        visit(call);
        scope_ = std::move(here);
      }
      visit(part);
      part.is(Op::kGroup) ? scope_.resize(outer) : scope_.push_back(&part);
    }
    scope_.resize(outer);
  }

  PassContext& context_;
  Plan& plan_;
  RemoteReads reads_;
  std::vector<const Expr*> scope_;  ///< The loops, `let`s and filters that are in force.
};

}  // namespace

void push_down(PassContext& context) { Pusher(context).run(); }

}  // namespace trawl::optimizer
