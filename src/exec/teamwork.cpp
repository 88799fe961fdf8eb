#include "exec/teamwork.h"

#include <algorithm>
#include <optional>

#include "exec/crew.h"

namespace trawl::exec {
namespace {

/// Calls `work` with the leader's worker for member 0, and otherwise with a spare one.
template <class Work>
void as_member(Crew& crew, size_t member, Worker& leader, Work work) {
  Worker& worker = member == 0 ? leader : leader.run().new_worker();
  {
    const Membership membership(worker, &crew);
    work(worker);
  }
  if (member != 0) leader.run().retire(worker);
}

}  // namespace

size_t threads_for(const Pipeline& pipeline, const Frame& base) {
  return (pipeline.parallel || pipeline.parallel_for_one_row) && base.rows() == 1
             ? base.worker().run().threads
             : 1;
}

void run_together(Frame& base, size_t members,
                  const std::function<void(size_t, Frame&, TicketCounter*)>& task) {
  if (members == 1) return task(0, base, nullptr);
  RunContext& run = base.worker().run();
  const auto arenas = std::make_shared<MemberArenas>(members);
  base.arena().keep(arenas);
  alignas(kCacheLine) TicketCounter tickets = 0;
  // Each member works on a copy of `base`, so nothing changes it meanwhile.
  Crew::run(base.worker(), members, Clock::now() + run.options.solo_time,
            [&](Crew& crew, size_t member) {
              as_member(crew, member, base.worker(), [&](Worker& worker) {
                Arena& arena = (*arenas)[member].emplace(run.memory.values(), base.arena().depth());
                task(member, base.copy_for(worker, arena), &tickets);
              });
            });
}

void share_out(Worker& worker, size_t members, size_t jobs,
               const std::function<void(size_t, size_t, Worker&)>& task) {
  std::atomic<size_t> next = 0;
  Crew::run(worker, std::min(members, jobs), Clock::now(), [&](Crew& crew, size_t member) {
    as_member(crew, member, worker, [&](Worker& own) {
      for (size_t job = next++; job < jobs; job = next++) {
        own.poll();
        task(job, member, own);
      }
    });
  });
}

}  // namespace trawl::exec
