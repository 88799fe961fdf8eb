#pragma once

#include <string>

#include "syntax/diagnostic.h"

namespace trawl::syntax {

/// A diagnostic for people to read. Text from the query cannot control a terminal through it.
///
///     error[T012]: Device has no field `nmae`
///      --> audit.nqe:2:10
///     2 | select d.nmae
///       |          ^^^^ did you mean `name`?
std::string render(const Diagnostic& diagnostic, const Sources& sources, bool colour = false);

}  // namespace trawl::syntax
