#pragma once

#include "builtins/oui_table.h"
#include "engine/explain.h"
#include "engine/scan/split_query.h"
#include "engine/snapshots.h"
#include "engine/workspace.h"
#include "python/failure.h"
#include "python/shape.h"

namespace trawl::python {

/// An open snapshot, with all that queries on it share. Safe on any thread.
struct Network {
  /// If the origin is not given there is no snapshot, and queries cannot read `network`.
  Network(const engine::Origin& origin, const ingest::Options& options,
          const std::vector<std::string>& oui_files);

  ingest::Opened opened;
  engine::Workspace workspace;
  std::optional<builtins::OuiTable> oui;
};

struct Request {
  engine::QueryText text;
  engine::QueryOptions options;
  bool cached = true;
};

struct Limits {
  size_t threads = 0;
  std::optional<size_t> memory;
  std::optional<double> seconds;
};

/// Throws a Failure if the query does not compile.
std::string explain(Network& network, Request request, const engine::ExplainOptions& options);

/// A run, which goes a wave further each time that it is called. Returns whether there is more.
using Advance = std::function<bool()>;

/// Rows as chunks, some to each string.
using Chunks = std::vector<std::string>;

/// Throws an Error of kind kRun if a result that is kept whole has outgrown `memory`.
void check_result_size(size_t bytes, size_t memory);

/// A compiled query and the data as they were then, so that every run gives the same rows. Safe on
/// any thread. A run that fails at a place in the query throws a Failure.
class Statement {
 public:
  /// Throws a Failure if the query does not compile.
  Statement(std::shared_ptr<Network> network, Request request, const Limits& limits,
            std::optional<engine::ScanOptions> scan);

  const engine::Query& query() const { return *prepared_.query; }
  const Shape& shape() const { return shape_; }
  size_t memory() const;

  /// The same in two processes only if the query, its modules and all that it reads are.
  std::string fingerprint() const;

  /// This, the sink and the signal must outlive the run. A scan keeps `cursor` up to date.
  Advance start(RowSink& sink, const StopSignal& stop, engine::Cursor* cursor = nullptr) const;

  /// All the rows, which may take as much memory again as the run.
  Chunks collect(const StopSignal& stop, engine::Cursor* cursor = nullptr) const;

  // See engine::SplitQuery. The last two are only for a query that can be split.

  bool can_split() const { return split().has_value(); }
  std::string run_part(std::string_view partitions, const StopSignal& stop) const;
  Chunks merge(std::span<const std::string_view> parts, const StopSignal& stop) const;

 private:
  engine::Prepare compiler() const;
  const std::optional<engine::SplitQuery>& split() const;
  exec::RunOptions run_options(const StopSignal& stop) const;

  std::shared_ptr<Network> network_;
  Request request_;
  Limits limits_;
  std::optional<engine::ScanOptions> scan_;
  engine::ScanQuery prepared_;
  engine::Dataset data_;
  Shape shape_;
  mutable std::once_flag splitting_;
  mutable std::optional<engine::SplitQuery> split_;
};

}  // namespace trawl::python
