#pragma once

#include <functional>

#include "engine/update/update_request.h"
#include "engine/workspace.h"
#include "output/table.h"
#include "state/updates.h"

// An update selects its records once, and writes their keys to the store's journal. It then changes
// them in batches, each in one transaction with the count of those visited. So it can be killed at
// any point and finished by any process, even by two at once, and changes each record exactly once.

namespace trawl::engine {

/// Who asks for an update, and what they can see.
struct Updater {
  std::string name;  ///< Empty for the command line.
  std::shared_ptr<const store::Snapshot> snapshot;
  Dataset data;  ///< Of that snapshot, restricted to their rights.
  bool raw_text = true;
  exec::RunOptions run;
};

/// Checks a request, selects its records and enters it in the journal. Throws an Error, of kind
/// kUsage if the request is wrong; nothing has changed then.
state::UpdateStatus begin_update(Workspace& workspace, const UpdateRequest& request,
                                 const Updater& updater);

/// What it would change, a row for each field: `set`, `key`, `field`, `before` and `after`.
output::Table preview_update(Workspace& workspace, const UpdateRequest& request,
                             const Updater& updater);

/// Is told where an update stands after each batch, and when the next is due. It waits until then,
/// or for longer, and returns false to leave the rest for later.
using Pace = std::function<bool(const state::UpdateStatus&, std::chrono::steady_clock::time_point)>;

/// Works on an update until it ends, is aborted, or `pace` leaves it. A record that cannot be
/// changed fails the update. An Error of the store is thrown, and leaves it to be continued.
state::UpdateStatus continue_update(Workspace& workspace, int64_t id, const Pace& pace);

/// Returns whether it was running. The records that it has changed stay so.
bool abort_update(Workspace& workspace, int64_t id);

}  // namespace trawl::engine
