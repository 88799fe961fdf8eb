#pragma once

#include <span>

#include "optimizer/pushdown/remote_reads.h"

namespace trawl::optimizer {

/// A list of the different values that `key` can have under `scope`, which holds the loops, `let`s
/// and filters that are in force, outermost first. It ends one past remote::kMostKeys.
///
/// Null unless that list can be made beforehand, without an error and without a request of its own.
Expr* list_keys(Plan& plan, const RemoteReads& reads, std::span<const Expr* const> scope,
                const Expr& key);

}  // namespace trawl::optimizer
