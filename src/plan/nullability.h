#pragma once

#include <span>

#include "plan/plan.h"

namespace trawl::plan {

/// Where a value may be null: itself, and at any depth within.
///
/// The parts of a record are its fields. A collection has one part, its elements; a OneOf one, what
/// it carries; and a matcher one, its captures.
struct Nulls {
  enum class Inside : uint8_t {
    kNowhere,
    kAnywhere,
    kAsDeclared,  ///< Where Field::nullable says so in `declared`.
    kByPart,
  };

  bool nullable = false;
  Inside inside = Inside::kNowhere;
  TypeRef declared = nullptr;
  std::span<const Nulls> parts;

  static Nulls unknown() { return {true, Inside::kAnywhere}; }
  static Nulls as_declared(TypeRef type) { return {false, Inside::kAsDeclared, type}; }
  static Nulls of_parts(std::span<const Nulls> parts, Arena& arena);
  static Nulls of_collection(Nulls elements, Arena& arena) {
    return of_parts({&elements, 1}, arena);
  }

  Nulls part(size_t index) const;
  Nulls or_null(bool may_be = true) const { return {nullable || may_be, inside, declared, parts}; }
  Nulls present() const { return {false, inside, declared, parts}; }

  /// Whether no part may be null, at any depth.
  bool solid() const;
};

/// For a value that is one or the other.
Nulls either(const Nulls& a, const Nulls& b, Arena& arena);

Nulls nulls_of_literal(TypeRef type, Word value, Arena& arena);

/// After `convert`.
Nulls nulls_converted(const Nulls& nulls, TypeRef from, TypeRef to, Arena& arena);

/// What a builtin's signature says of its result.
Nulls nulls_of_result(const Expr& call, std::span<const Nulls> arguments, Arena& arena);

}  // namespace trawl::plan
