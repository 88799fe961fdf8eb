#pragma once

#include "server/api/call.h"

namespace trawl::server {

/// What the API must remember of a job. It travels as the job's label, so lives exactly as long.
struct JobLabel {
  std::string network_id;
  std::string snapshot_id;
  std::string query_id;
  std::string rights;  ///< A digest of those that it ran with.
  bool is_execution = false;
  json::object arrangement;  ///< An execution's `columnFilters` and `sortKeys`.

  static JobLabel of(const engine::Rights& rights, const Snapshot& snapshot,
                     const std::string& query_id);
  static JobLabel of(const engine::JobStatus& job);

  std::string text() const;

  /// An administrator sees every job. Others see their own, while their rights stay the same.
  bool is_visible(const engine::JobStatus& job, const Call& call) const;
};

}  // namespace trawl::server
