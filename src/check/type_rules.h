#pragma once

#include "value/type.h"

namespace trawl::check {

inline TypeRef error_type() { return scalar_type(TypeKind::kError); }
inline bool is_error(TypeRef type) { return type->is(TypeKind::kError); }

/// Whether a value of this type may stand anywhere: it is Nothing, or a mistake.
inline bool fits_anywhere(TypeRef type) { return is_error(type) || type->is(TypeKind::kNothing); }

/// Ordered from worst to best.
enum class Fit {
  kNo,
  kBagAsList,  ///< Only if a Bag is taken for a List, which deserves a warning.
  kYes,
};

/// Whether `from` is a subtype of `to`.
Fit fit(TypeRef from, TypeRef to);

struct CommonType {
  TypeRef type = nullptr;  ///< Null if there is none.
  bool mixes_list_and_bag = false;
};

/// The type that both can be given. Records keep the field order of `a`.
CommonType common_type(TypeRef a, TypeRef b, TypePool& types);

}  // namespace trawl::check
