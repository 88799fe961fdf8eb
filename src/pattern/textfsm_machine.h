#pragma once

#include "pattern/textfsm_template.h"

namespace trawl::pattern {

/// The boxed list of the rows that a template finds in a text, which is valid UTF-8. Throws a Fault
/// on the action `Error`.
Word run_template(const FsmTemplate& machine, std::string_view text, PythonRegex::Match& match,
                  Arena& arena);

}  // namespace trawl::pattern
