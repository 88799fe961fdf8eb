#include "exec/teamwork.h"

#include <algorithm>
#include <optional>

#include "exec/crew.h"

namespace trawl::exec {

size_t threads_for(const Pipeline& pipeline, const Frame& base) {
  return pipeline.parallel && base.rows() == 1 ? base.worker().run().threads : 1;
}

void run_together(Frame& base, size_t members,
                  const std::function<void(size_t, Frame&, TicketCounter*)>& task) {
  if (members == 1) return task(0, base, nullptr);
  RunContext& run = base.worker().run();
  const auto arenas = std::make_shared<MemberArenas>(members);
  base.arena().keep(arenas);
  alignas(kCacheLine) TicketCounter tickets = 0;
  Crew::run(base.worker(), members, Clock::now() + run.options.solo_time,
            [&](Crew& crew, size_t member) {
              Worker& worker = member == 0 ? base.worker() : run.new_worker();
              const Membership membership(worker, &crew);
              Arena& arena = (*arenas)[member].emplace(run.memory.values(), base.arena().depth());
              task(member, Frame::root(worker, arena), &tickets);
            });
}

void share_out(Worker& worker, size_t members, size_t jobs,
               const std::function<void(size_t, size_t, Worker&)>& task) {
  std::atomic<size_t> next = 0;
  Crew::run(worker, std::min(members, jobs), Clock::now(), [&](Crew& crew, size_t member) {
    std::optional<Worker> helper;
    Worker& own = member == 0 ? worker : helper.emplace(worker.run());
    const Membership membership(own, &crew);
    for (size_t job = next++; job < jobs; job = next++) {
      own.poll();
      task(job, member, own);
    }
  });
}

}  // namespace trawl::exec
