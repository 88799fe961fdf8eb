#include "plan/guards.h"

#include <algorithm>

#include "base/error.h"
#include "plan/evaluate.h"
#include "plan/nullability.h"
#include "value/compare.h"

namespace trawl::plan {
namespace {

bool same_nulls(const Nulls& a, const Nulls& b) {
  return a.nullable == b.nullable && a.inside == b.inside && a.declared == b.declared &&
         std::ranges::equal(a.parts, b.parts, same_nulls);
}

/// Whether a slot serves with `value` as it did with its own.
bool admits(const Slot& slot, Word value, Arena& scratch) {
  if (slot.pinned) return equal_values(no_snapshot(), slot.type, slot.value, value);
  for (size_t i = 0; i < slot.traits.size(); ++i) {
    const auto trait = static_cast<Trait>(i);
    if (slot.traits[i] && has_trait(slot.value, trait) != has_trait(value, trait)) return false;
  }
  // The analyses always rely on where a literal holds null.
  return slot.token || same_nulls(nulls_of_literal(slot.type, slot.value, scratch),
                                  nulls_of_literal(slot.type, value, scratch));
}

}  // namespace

bool settle(Plan& plan, const Plan& origin) {
  const auto changed = [&](size_t slot) {
    return plan.slots[slot].value != origin.slots[slot].value;
  };
  const auto reads_changed = [&](const Expr* arg) { return changed(arg->index); };
  Evaluator evaluator(plan);
  Arena scratch;
  try {
    // A formula reads only slots before its own.
    for (size_t i = 0; i < plan.slots.size(); ++i) {
      Slot& slot = plan.slots[i];
      if (slot.formula != nullptr && std::ranges::any_of(slot.formula->args, reads_changed)) {
        slot.value = evaluator.evaluate(*slot.formula);
      }
      if (changed(i) && !admits(origin.slots[i], slot.value, scratch)) return false;
    }
  } catch (const Fault&) {
    return false;
  } catch (const Error&) {
    return false;
  }
  return std::ranges::all_of(origin.twins, [&](const std::pair<uint32_t, uint32_t>& twins) {
    const Slot& one = plan.slots[twins.first];
    return equal_values(no_snapshot(), one.type, one.value, plan.slots[twins.second].value);
  });
}

}  // namespace trawl::plan
