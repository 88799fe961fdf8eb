#include "optimizer/fuse_lists.h"

#include <optional>
#include <unordered_set>

#include "optimizer/producers.h"
#include "optimizer/qualifiers.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::optimizer {
namespace {

using plan::Reduction;

std::optional<Reduction> reduction_of(const Expr& call) {
  if (!call.is(Op::kBuiltin) || !call.args[0]->type->is_collection()) return std::nullopt;
  if (call.calls("length") || call.calls("isEmpty")) return Reduction::kCount;
  if (call.calls("min")) return Reduction::kMin;
  if (call.calls("max")) return Reduction::kMax;
  // Other sums depend on the order of their terms.
  if (call.calls("sum") && call.type->is(TypeKind::kInteger)) return Reduction::kSum;
  return std::nullopt;
}

class Fuser {
 public:
  explicit Fuser(PassContext& context)
      : context_(context), plan_(context.plan), definitions_(plan_), scopes_(plan_) {}

  /// The query first, so that a constant is still whole when it moves to its one use.
  void run() {
    stream(*plan_.main, 0);
    visit(*plan_.main, 0);
    std::vector<plan::Body> bodies = plan::bodies(plan_);
    for (size_t i = bodies.size() - 1; i-- > 0;) {
      if (!moved_.contains(bodies[i].expr)) visit(*bodies[i].expr, bodies[i].loops());
    }
  }

 private:
  void visit(Expr& expr, int loops) {
    if (expr.is(Op::kBuiltin)) fuse_call(expr, loops);
    if (expr.is(Op::kLimit)) stream(*expr.args[0], loops);
    if (expr.is(Op::kComprehension)) fuse_loops(expr, loops);
    // Backwards too, for the sake of a `let`.
    std::vector<std::pair<Expr*, int>> parts;
    plan::for_each_part(expr, loops,
                        [&](Expr& part, int around) { parts.emplace_back(&part, around); });
    for (size_t i = parts.size(); i-- > 0;) {
      const auto [part, around] = parts[i];
      if (part->is(Op::kBind) && moved_.contains(part->args[0])) {
        std::erase(expr.args, part);
      } else if (i == 0 && expr.is(Op::kLet) && moved_.contains(part)) {
        plan::become(expr, expr.args[1]);
      } else {
        visit(*part, around);
      }
    }
  }

  /// Brings a producer to the place where its elements are read, in a form that yields them.
  void stream(Expr& collection, int loops) {
    if (!definitions_.produces(collection)) return;
    plan::become(collection, &plain_collection(collection));
    if (const Expr* value = definitions_.sole_use_of(collection)) {
      context_.fired(collection, "{} is made where it is used", collection);
      moved_.insert(value);
      plan::become(collection, value);
      scopes_.add(collection, loops);
      stream(collection, loops);
    } else if (collection.is(Op::kLet)) {
      stream(*collection.args[1], loops);
    } else if (collection.calls("+")) {
      chain(collection, loops);
    } else if (collection.calls("limit") || collection.calls("distinct")) {
      fuse_call(collection, loops);
    }
  }

  void chain(Expr& sum, int loops) {
    context_.fired(sum, "the sides of {} are read in turn", sum);
    std::vector<Expr*> links;
    for (Expr* side : sum.args) {
      stream(*side, loops);
      if (side->is(Op::kChain)) {
        links.insert(links.end(), side->args.begin(), side->args.end());
      } else {
        links.push_back(side);
      }
    }
    plan::become(sum, plan::Builder(plan_, sum.place).node(Op::kChain, sum.type, std::move(links)));
  }

  void fuse_call(Expr& call, int loops) {
    const bool reads_elements = reduction_of(call) || call.calls("limit") || call.calls("distinct");
    const bool searches = call.calls("any") || call.calls("all");
    if (!(reads_elements || searches) || !definitions_.produces(*call.args[0])) return;
    if (searches) {
      Expr& none = rewrite_search(plan_, call, true);
      scopes_.add(call, loops);
      fuse_call(none, loops);
      return;
    }
    context_.fired(call, "{} builds no list", call);
    Expr* list = call.args[0];
    stream(*list, loops);
    plan::Builder build(plan_, call.place);
    if (call.calls("limit")) {
      plan::become(call, build.node(Op::kLimit, call.type, call.args));
    } else if (call.calls("distinct")) {
      const Variable* element = plan_.variable("element", call.type->element);
      Expr* distinct =
          build.comprehension({build.binding(Op::kForeach, element, list)}, build.use(element));
      distinct->type = call.type;
      plan::select_of(*distinct).index = 1;
      plan::become(call, distinct);
      scopes_.add(call, loops);
    } else {
      const Reduction reduction = *reduction_of(call);
      if (reduction == Reduction::kCount) forget_order(*list);
      const bool test = call.calls("isEmpty");
      Expr* reduced = build.node(Op::kReduce, test ? scalar_type(TypeKind::kInteger) : call.type,
                                 {list}, static_cast<uint32_t>(reduction));
      plan::become(call, test ? build.compare("==", reduced, build.integer(0)) : reduced);
    }
  }

  /// A count needs no sort and, if it stops at one, no `distinct` either.
  void forget_order(Expr& counted) {
    const bool limited = counted.is(Op::kLimit);
    const Expr& list = limited ? *counted.args[0] : counted;
    if (!list.is(Op::kComprehension)) return;
    Expr& select = plan::select_of(list);
    select.args.resize(1);
    if (limited && counted.args[1]->is(Op::kLiteral) &&
        plan_.rely_on(*counted.args[1], plan::Trait::kOne)) {
      select.index = 0;
    }
  }

  void fuse_loops(Expr& comprehension, int loops) {
    for (size_t i = 0; i < comprehension.args.size(); ++i) {
      Expr& part = *comprehension.args[i];
      if (!part.is(Op::kForeach) || !definitions_.produces(*part.args[0])) continue;
      const int around = scopes_.level(part.variable) - 1;
      Expr& source = *part.args[0];
      stream(source, around);
      const bool nested = source.is(Op::kComprehension) || source.is(Op::kLet);
      if (!nested || !can_splice(comprehension, i, around)) continue;
      splice(comprehension.args, i--);
      scopes_.add(comprehension, loops);
    }
  }

  bool can_splice(const Expr& comprehension, size_t position, int around) {
    const Expr& source = *comprehension.args[position]->args[0];
    const bool outermost = first_loop({comprehension.args.data(), position}) == nullptr;
    if (scopes_.level(source) <
        (outermost ? std::min(around, scopes_.level(comprehension)) : around)) {
      return false;
    }
    if (source.is(Op::kLet)) return true;
    if (plan::is_distinct(source) || plan::is_sorted(source)) return false;
    // A group would take in the qualifiers before it.
    return position == 0 || std::ranges::count(source.args, Op::kGroup, &Expr::op) == 0;
  }

  void splice(std::vector<Expr*>& parts, size_t position) {
    const auto at = parts.begin() + static_cast<ptrdiff_t>(position);
    Expr& loop = **at;
    const Expr& source = *loop.args[0];
    if (source.is(Op::kLet)) {
      loop.args[0] = source.args[1];
      parts.insert(
          at,
          plan::Builder(plan_, source.place).binding(Op::kBind, source.variable, source.args[0]));
      return;
    }
    context_.fired(loop, "the list of {} is not built", loop);
    loop.op = Op::kBind;
    loop.args[0] = plan::select_of(source).args[0];
    const auto after = parts.insert(at, source.args.begin(), source.args.end() - 1) +
                       static_cast<ptrdiff_t>(source.args.size());
    // An element that only the next qualifier reads goes there, for the other passes to see.
    if (definitions_.uses().once(loop.variable) && (*after)->is(Op::kWhere) &&
        move_into(**after, loop)) {
      parts.erase(after - 1);
    }
  }

  /// Moves a binding's value to where `expr` reads it, if it does.
  static bool move_into(Expr& expr, const Expr& binding) {
    if (!expr.is(Op::kVariable) || expr.variable != binding.variable) {
      return std::ranges::any_of(expr.args, [&](Expr* arg) { return move_into(*arg, binding); });
    }
    plan::become(expr, binding.args[0]);
    return true;
  }

  PassContext& context_;
  Plan& plan_;
  const Definitions definitions_;
  plan::Scopes scopes_;
  std::unordered_set<const Expr*> moved_;  ///< The values that went to their one use.
};

}  // namespace

void fuse_lists(PassContext& context) { Fuser(context).run(); }

}  // namespace trawl::optimizer
