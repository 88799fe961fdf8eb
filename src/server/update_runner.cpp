#include "server/update_runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/update/update.h"
#include "server/warning.h"

namespace trawl::server {
namespace {

using Clock = std::chrono::steady_clock;

/// How soon an update that is waiting notices that it has been aborted.
constexpr auto kLongestNap = std::chrono::milliseconds(200);

/// Lets other writers of the state file have their turn.
constexpr auto kPauseBetweenBatches = std::chrono::milliseconds(2);

}  // namespace

void UpdateRunner::require_room() {
  const std::scoped_lock lock(mutex_);
  workers_.remove_if([](const Worker& worker) { return worker.done.load(); });
  if (workers_.size() >= kMostAtOnce) throw engine::Busy("too many updates are running");
}

void UpdateRunner::start(std::shared_ptr<StoreData> data, int64_t id) {
  const std::scoped_lock lock(mutex_);
  Worker& worker = workers_.emplace_back();
  worker.thread =
      std::jthread([this, &worker, data = std::move(data), id](const std::stop_token& stop) {
        exec::yield_to_other_threads();
        try {
          work(*data, id, stop);
        } catch (const std::exception& failure) {
          warn(fmt::format("update {} has stopped until the next start: {}", id, failure.what()));
        }
        worker.done = true;
      });
}

void UpdateRunner::resume(const std::shared_ptr<StoreData>& data) {
  if (!data->workspace.has_state()) return;
  for (const state::UpdateStatus& update : state::Updates(data->workspace.database()).list()) {
    // One from the command line is for whoever gave it to resume.
    if (update.is_running() && !update.owner.empty()) start(data, update.id);
  }
}

void UpdateRunner::work(StoreData& data, int64_t id, const std::stop_token& stop) {
  const state::Updates journal(data.workspace.database());
  const std::optional<state::UpdateStatus> first = journal.find(id);
  int64_t charged = first ? first->visited : 0;
  const auto charge = [&](const state::UpdateStatus& update) {
    return service_.charge(update.owner, update.visited - std::exchange(charged, update.visited));
  };
  charge(engine::continue_update(
      data.workspace, id, [&](const state::UpdateStatus& update, Clock::time_point due) {
        due = std::max({due, charge(update), Clock::now() + kPauseBetweenBatches});
        while (!stop.stop_requested() && Clock::now() < due &&
               journal.find(id).value_or(update).is_running()) {
          std::this_thread::sleep_until(std::min(due, Clock::now() + kLongestNap));
        }
        return !stop.stop_requested();
      }));
  data.refresh();
}

}  // namespace trawl::server
