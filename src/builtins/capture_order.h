#pragma once

#include "builtins/builtin.h"

namespace trawl::builtins {

/// Gives results the field order of the call's type. The second argument is a matcher, and each
/// result is its captures, or has them as `data`, or is a list of such records.
void reorder_captures(const Call& call, Word* out);

/// For a kernel that returns captures, which it lays out as their matcher has them. Two matchers
/// of one type may have them in different orders.
template <Kernel Match>
void in_declared_order(const Call& call, Word* out) {
  Match(call, out);
  reorder_captures(call, out);
}

}  // namespace trawl::builtins
