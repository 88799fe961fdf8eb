#include "optimizer/share_expressions.h"

#include "base/hash.h"
#include "optimizer/naming.h"
#include "plan/build.h"
#include "plan/likeness.h"
#include "value/compare.h"

namespace trawl::optimizer {
namespace {

/// The hash ignores variables, so copies of one function all meet here. Only the latest are tried.
constexpr size_t kMostCompared = 64;

class Sharer {
 public:
  Sharer(PassContext& context, Naming& naming)
      : context_(context), plan_(context.plan), naming_(naming) {}

  /// Returns a hash that is the same for trees that are alike. Parts are shared before wholes.
  uint64_t visit(Expr& expr, bool streamed) {
    uint64_t hash = own_hash(expr);
    const bool streams = expr.is(Op::kForeach) || expr.is(Op::kLimit) || expr.is(Op::kReduce) ||
                         expr.is(Op::kIndex) || expr.is(Op::kChain);
    for (Expr* part : expr.args) hash = hash_combine(hash * 31, visit(*part, streams));
    naming_.leave(expr);
    if (!streamed && worth_naming(expr)) share(expr, hash);
    return hash;
  }

 private:
  struct Seen {
    Expr* value;
    Expr* name = nullptr;  ///< Once it has one.
  };

  uint64_t own_hash(const Expr& expr) const {
    const uint64_t hash =
        hash_combine(static_cast<uint64_t>(expr.op), reinterpret_cast<uintptr_t>(expr.builtin));
    if (!expr.is(Op::kLiteral)) return hash_combine(hash, expr.index);
    const plan::Slot& slot = plan_.slots[expr.index];
    return slot.type->is_collection() ? hash
                                      : hash ^ hash_value(no_snapshot(), slot.type, slot.value);
  }

  void share(Expr& expr, uint64_t hash) {
    std::vector<Seen>& alike = seen_[hash];
    for (Seen& seen : std::span(alike).last(std::min(alike.size(), kMostCompared))) {
      plan::Likeness likeness(plan_, plan_);
      if (!likeness.same(*seen.value, expr)) continue;
      const Variable* anchor = naming_.scopes().anchor(expr);
      if (!naming_.can_follow(anchor)) return;
      std::ranges::copy(likeness.equal_slots(), std::back_inserter(plan_.twins));
      context_.fired(expr, "{} occurs more than once, and is computed once", expr);
      if (seen.name == nullptr) {
        Expr* first = seen.value;
        seen.value = naming_.name(*first, anchor, "shared");
        seen.name = plan_.make(*first);
      }
      plan::become(expr, seen.name);
      return;
    }
    alike.push_back({&expr});
  }

  PassContext& context_;
  Plan& plan_;
  Naming& naming_;
  std::unordered_map<uint64_t, std::vector<Seen>> seen_;
};

}  // namespace

void share_expressions(PassContext& context) {
  Naming naming(context.plan);
  name_in_bodies(context.plan, naming,
                 [&](Expr& body, int) { Sharer(context, naming).visit(body, false); });
}

}  // namespace trawl::optimizer
