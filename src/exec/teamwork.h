#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "exec/stream.h"

// The two ways in which a node shares its work out between threads.

namespace trawl::exec {

/// An arena for each thread, which it makes if it turns up.
struct alignas(kCacheLine) MemberArena : std::optional<Arena> {};
using MemberArenas = std::vector<MemberArena>;

/// How many threads may run a pipeline for the rows of `base`.
size_t threads_for(const Pipeline& pipeline, const Frame& base);

/// Gives up to `members` threads what each needs for a Stream: a frame like `base`, whose values
/// live as long as those of `base`, and the tickets. A lone member gets `base` and no tickets.
void run_together(Frame& base, size_t members,
                  const std::function<void(size_t member, Frame& base, TicketCounter*)>& task);

/// Does jobs number 0 up to `jobs`, on up to `members` threads. Member 0 is the caller.
void share_out(Worker& worker, size_t members, size_t jobs,
               const std::function<void(size_t job, size_t member, Worker&)>& task);

}  // namespace trawl::exec
