#pragma once

#include <optional>
#include <span>
#include <vector>

#include "builtins/builtin.h"
#include "value/catalog.h"

namespace trawl::check {

/// A builtin's signature, with its variables filled in for one call.
struct Overload {
  const builtins::Builtin* builtin = nullptr;
  std::vector<TypeRef> parameters;
  TypeRef result = nullptr;
  std::optional<size_t> bag_as_list;  ///< An argument that is a Bag where a List is asked for.
  bool mixes_list_and_bag = false;    ///< One variable stands for both.
};

inline bool is_comparison(std::string_view name) { return name.find_first_of("<=>") != name.npos; }

/// The first of `candidates` that takes these arguments. In place of a key function goes the List
/// of its results. `type_argument` is null unless the call has one.
std::optional<Overload> choose_overload(std::span<const builtins::Builtin* const> candidates,
                                        std::span<const TypeRef> arguments, TypeRef type_argument,
                                        const Catalog& catalog, TypePool& types);

}  // namespace trawl::check
