#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Tidies up after the checker and the other passes. It does no work that a user would notice.
///
///   let y = x ... y.f              =>   x.f
///   let r = {a: f(x)} ... r.a      =>   let a = f(x) ... a
///   length(let a = e in c)         =>   let a = e in length(c)
///   where (let a = e in p)         =>   let a = e where p
///
/// It also takes a conversion into the record or comprehension that it applies to.
void simplify(PassContext& context);

}  // namespace trawl::optimizer
