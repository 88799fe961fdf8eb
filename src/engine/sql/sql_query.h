#pragma once

#include <functional>

#include "base/stop_signal.h"
#include "engine/service.h"
#include "semantic/plan.h"
#include "store/store.h"

namespace trawl::engine {

/// How a front end reaches one network for one caller. What the functions refer to must outlive the
/// queries that use them.
struct SqlAccess {
  std::vector<store::StoredSnapshot> snapshots;  ///< Oldest first. The last is the current one.
  /// Compiles NQE, with the network's tables and sources.
  std::function<std::shared_ptr<const Query>(QueryText)> prepare;
  /// One of `snapshots`, as the caller may see it.
  std::function<Dataset(size_t snapshot, const Query&)> dataset;
  std::string user;
  semantic::Role role;
  std::string label;                                ///< Of each job.
  std::optional<std::chrono::nanoseconds> timeout;  ///< For each step.
  const StopSignal* stop = nullptr;
  /// If set, is told of each NQE query that has run, on the thread that called `run`.
  std::function<void(const Query&, size_t snapshot, const Answer&)> on_answer;
};

/// A request in logical SQL (docs/sql.md), as the NQE queries that answer it.
class SqlQuery {
 public:
  /// Reads no data. Throws a semantic::Mistake, or an Error of kind kUsage if the model is to
  /// blame.
  SqlQuery(const semantic::Model& model, std::string sql, SqlAccess access,
           semantic::Parameters parameters = {});

  /// The names are distinct.
  const std::vector<semantic::ResultColumn>& columns() const { return plan_.columns; }

  /// Runs its steps as the service's long queries, and waits. Throws Busy, or an Error: of kind
  /// kRun if a step fails, kCancelled if it is aborted.
  std::shared_ptr<const output::Table> run(Service& service);

  /// The request, and each step with its source and its NQE; after `run`, with what the result
  /// cache did for it too.
  std::string explain() const;

  /// Of the last run: the least that the result cache did for a step which reads a source.
  CacheUse result_cache() const;

 private:
  class Run;

  std::shared_ptr<const Query> compile(QueryText text, std::string_view place) const;

  std::string sql_;
  SqlAccess access_;
  semantic::Plan plan_;
  std::vector<std::shared_ptr<const Query>> queries_;  ///< For each step that reads a source.
  std::vector<CacheUse> cache_uses_;                   ///< For each step, once it has run.
};

}  // namespace trawl::engine
