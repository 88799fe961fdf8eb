#include "plan/nullability.h"

#include <algorithm>

#include "builtins/signature.h"

namespace trawl::plan {
namespace {

using Inside = Nulls::Inside;
using builtins::TypePattern;

size_t part_count(TypeRef type) {
  if (type->is(TypeKind::kRecord)) return type->fields.size();
  return type->element != nullptr || type->is(TypeKind::kOneOf) ? 1 : 0;
}

template <class Make>
Nulls by_part(size_t count, Arena& arena, Make make) {
  auto* parts = arena.allocate<Nulls>(count);
  for (size_t i = 0; i < count; ++i) parts[i] = make(i);
  return {false, Inside::kByPart, nullptr, {parts, count}};
}

bool declared_solid(TypeRef type, TypeRef within) {
  if (type == nullptr || type == within) return true;
  if (type->element != nullptr)
    return !type->nullable_elements && declared_solid(type->element, within);
  return std::ranges::all_of(type->fields, [&](const Field& field) {
    return !field.nullable && declared_solid(field.type, type);
  });
}

/// What the names in a signature stand for in one call.
class Bindings {
 public:
  explicit Bindings(Arena& arena) : arena_(arena) {}

  void match(const TypePattern& pattern, const Nulls& nulls) {
    if (!pattern.parts.empty()) {
      for (size_t i = 0; i < pattern.parts.size(); ++i) match(pattern.parts[i], nulls.part(i));
    } else if (Nulls* known = find(pattern.name)) {
      *known = either(*known, nulls, arena_);
    } else {
      named_.emplace_back(pattern.name, nulls);
    }
  }

  Nulls result(const TypePattern& pattern, TypeRef type) {
    return inside(pattern, type).or_null(pattern.nullable);
  }

 private:
  Nulls inside(const TypePattern& pattern, TypeRef type) {
    if (!pattern.parts.empty()) {
      return by_part(pattern.parts.size(), arena_, [&](size_t i) {
        return result(pattern.parts[i],
                      type->element != nullptr ? type->element : type->fields[i].type);
      });
    }
    const Nulls* known = find(pattern.name);
    if (pattern.name.size() == 1) return known != nullptr ? *known : Nulls::unknown();
    return known != nullptr ? known->present() : Nulls::as_declared(type);
  }

  Nulls* find(std::string_view name) {
    const auto found = std::ranges::find(named_, name, &std::pair<std::string_view, Nulls>::first);
    return found == named_.end() ? nullptr : &found->second;
  }

  Arena& arena_;
  std::vector<std::pair<std::string_view, Nulls>> named_;
};

}  // namespace

Nulls Nulls::of_parts(std::span<const Nulls> parts, Arena& arena) {
  return by_part(parts.size(), arena, [&](size_t i) { return parts[i]; });
}

Nulls Nulls::part(size_t index) const {
  switch (inside) {
    case Inside::kNowhere: return {};
    case Inside::kAnywhere: return unknown();
    case Inside::kByPart: return parts[index];
    case Inside::kAsDeclared: break;
  }
  if (declared->element != nullptr)
    return as_declared(declared->element).or_null(declared->nullable_elements);
  if (declared->is(TypeKind::kRecord)) {
    return as_declared(declared->fields[index].type).or_null(declared->fields[index].nullable);
  }
  // What a OneOf carries is there, but its type depends on the alternative.
  return {false, declared_solid(declared, nullptr) ? Inside::kNowhere : Inside::kAnywhere};
}

bool Nulls::solid() const {
  if (inside == Inside::kAsDeclared) return declared_solid(declared, nullptr);
  return inside != Inside::kAnywhere &&
         std::ranges::all_of(parts, [](const Nulls& one) { return !one.nullable && one.solid(); });
}

Nulls either(const Nulls& a, const Nulls& b, Arena& arena) {
  const bool same =
      a.inside == b.inside && a.declared == b.declared && a.parts.data() == b.parts.data();
  if (same || a.inside == Inside::kAnywhere || b.inside == Inside::kNowhere) {
    return a.or_null(b.nullable);
  }
  if (b.inside == Inside::kAnywhere || a.inside == Inside::kNowhere) return b.or_null(a.nullable);
  const auto count = [](const Nulls& n) {
    return n.declared ? part_count(n.declared) : n.parts.size();
  };
  // They differ only where one is of the elements of `[]`, which has no parts.
  if (count(a) != count(b)) return (count(a) == 0 ? b : a).or_null(a.nullable || b.nullable);
  return by_part(count(a), arena, [&](size_t i) { return either(a.part(i), b.part(i), arena); })
      .or_null(a.nullable || b.nullable);
}

Nulls nulls_of_literal(TypeRef type, Word value, Arena& arena) {
  if (value == kNull) return {true};
  if (type->is(TypeKind::kRecord)) {
    return by_part(type->fields.size(), arena, [&](size_t i) {
      return nulls_of_literal(type->fields[i].type, boxed_fields(value)[i], arena);
    });
  }
  if (type->is_collection()) {
    Nulls elements;
    for (const Word item : boxed_items(value)) {
      elements = either(elements, nulls_of_literal(type->element, item, arena), arena);
    }
    return Nulls::of_collection(elements, arena);
  }
  if (type->element != nullptr) return Nulls::as_declared(type);
  return {false,
          type->is(TypeKind::kOneOf) && is_boxed(value) ? Inside::kAnywhere : Inside::kNowhere};
}

Nulls nulls_converted(const Nulls& nulls, TypeRef from, TypeRef to, Arena& arena) {
  if (same_layout(from, to)) return nulls;
  return by_part(part_count(to), arena,
                 [&](size_t i) {
                   if (to->element != nullptr) {
                     return nulls_converted(nulls.part(0), from->element, to->element, arena);
                   }
                   const size_t source = *from->find(to->fields[i].name);
                   return nulls_converted(nulls.part(source), from->fields[source].type,
                                          to->fields[i].type, arena);
                 })
      .or_null(nulls.nullable);
}

Nulls nulls_of_result(const Expr& call, std::span<const Nulls> arguments, Arena& arena) {
  const builtins::Signature& signature = builtins::signature_of(*call.builtin);
  if (part_count(call.type) == 0 && signature.result.name.size() > 1)
    return {signature.result.nullable};
  // The captures of lines that a diff finds missing are null, whatever the pattern's type says.
  if (call.builtin->name().starts_with("blockDiff")) {
    return by_part(call.type->fields.size(), arena,
                   [](size_t) { return Nulls::unknown().present(); });
  }
  Bindings bindings(arena);
  for (size_t i = 0; i < arguments.size(); ++i) {
    const builtins::Parameter& parameter = signature.parameters[i];
    bindings.match(parameter.type, parameter.key_function ? arguments[i].part(0) : arguments[i]);
  }
  return bindings.result(signature.result, call.type);
}

}  // namespace trawl::plan
