#pragma once

#include <span>

#include "check/reporter.h"

/// The words for a call or an operator that does not type-check.
namespace trawl::check {

Finding wrong_argument_count(std::string_view function, size_t wanted, size_t given, Place place);

/// No builtin called `name` takes these arguments.
Finding no_overload(std::string_view name, std::span<const TypeRef> arguments, Place place);

/// `name` is "[]" or "limit", and was given a Bag.
Finding needs_list(std::string_view name, Place place);

}  // namespace trawl::check
