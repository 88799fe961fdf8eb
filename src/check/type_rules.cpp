#include "check/type_rules.h"

#include <algorithm>

namespace trawl::check {
namespace {

Fit fit_record(TypeRef from, TypeRef to) {
  Fit worst = Fit::kYes;
  for (const Field& wanted : to->fields) {
    const auto found = from->find(wanted.name);
    if (!found) return Fit::kNo;
    worst = std::min(worst, fit(from->fields[*found].type, wanted.type));
  }
  return worst;
}

class Unifier {
 public:
  explicit Unifier(TypePool& types) : types_(types) {}

  /// Gives back `a` itself whenever that will do.
  TypeRef unify(TypeRef a, TypeRef b) {
    if (a == b || is_error(a) || b->is(TypeKind::kNothing)) return a;
    if (fits_anywhere(a) || is_error(b)) return b;
    if (a->is_collection() && b->is_collection()) return collections(a, b);
    if (a->kind != b->kind || a->is(TypeKind::kOneOf)) return nullptr;
    if (a->is(TypeKind::kRecord)) return records(a, b);
    return a->element == nullptr ? a : generic(a, a->kind, unify(a->element, b->element));
  }

  bool mixed() const { return mixed_; }

 private:
  TypeRef generic(TypeRef like, TypeKind kind, TypeRef element) {
    if (element == nullptr) return nullptr;
    return like->is(kind) && like->element == element ? like : types_.generic(kind, element);
  }

  TypeRef collections(TypeRef a, TypeRef b) {
    // The order of `[]` is nobody's concern.
    mixed_ |= a->kind != b->kind && !fits_anywhere(a->element) && !fits_anywhere(b->element);
    return generic(a, a->kind == b->kind ? a->kind : TypeKind::kBag, unify(a->element, b->element));
  }

  TypeRef records(TypeRef a, TypeRef b) {
    if (a->fields.size() != b->fields.size()) return nullptr;
    std::vector<Field> changed;
    for (size_t i = 0; i < a->fields.size(); ++i) {
      const auto other = b->find(a->fields[i].name);
      const TypeRef type = other ? unify(a->fields[i].type, b->fields[*other].type) : nullptr;
      if (type == nullptr) return nullptr;
      if (type == a->fields[i].type) continue;
      if (changed.empty()) changed = a->fields;
      changed[i].type = type;
    }
    return changed.empty() ? a : types_.record(std::move(changed));
  }

  TypePool& types_;
  bool mixed_ = false;
};

}  // namespace

Fit fit(TypeRef from, TypeRef to) {
  if (from == to || fits_anywhere(from) || is_error(to)) return Fit::kYes;
  if (from->is_collection() && to->is_collection()) {
    const bool ordered_anew = from->is(TypeKind::kBag) && to->is(TypeKind::kList);
    return std::min(ordered_anew ? Fit::kBagAsList : Fit::kYes, fit(from->element, to->element));
  }
  if (from->kind != to->kind || from->is(TypeKind::kOneOf)) return Fit::kNo;
  if (from->is(TypeKind::kRecord)) return fit_record(from, to);
  if (from->element == nullptr) return Fit::kYes;
  // A matcher captures what it captures, and no less.
  const bool same =
      fit(from->element, to->element) != Fit::kNo && fit(to->element, from->element) != Fit::kNo;
  return same ? Fit::kYes : Fit::kNo;
}

CommonType common_type(TypeRef a, TypeRef b, TypePool& types) {
  Unifier unifier(types);
  return {unifier.unify(a, b), unifier.mixed()};
}

}  // namespace trawl::check
