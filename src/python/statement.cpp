#include "python/statement.h"

#include <fmt/core.h>

#include <thread>

#include "base/hash.h"
#include "engine/cache/identity.h"
#include "engine/cache/plan_cache.h"
#include "python/chunk_sink.h"

namespace trawl::python {
namespace {

/// Never destroyed, since threads may still be at work when Python exits.
engine::PlanCache& plans() {
  static auto* const kPlans = new engine::PlanCache;
  return *kPlans;
}

void require_compiled(const engine::Query& query) {
  if (!query.compiled()) throw Failure(Error::Kind::kUsage, findings_of(query));
}

void sleep_until(engine::Rate::Clock::time_point due, const StopSignal& stop) {
  constexpr auto kNap = std::chrono::milliseconds(20);
  for (auto now = engine::Rate::Clock::now(); now < due; now = engine::Rate::Clock::now()) {
    stop.check();
    std::this_thread::sleep_until(std::min(due, now + kNap));
  }
}

ChunkSink::Take keeping_in(Chunks& kept, size_t memory) {
  return [&kept, memory, bytes = size_t{0}](std::string_view chunks) mutable {
    check_result_size(bytes += chunks.size(), memory);
    kept.emplace_back(chunks);
  };
}

}  // namespace

void check_result_size(size_t bytes, size_t memory) {
  if (bytes <= memory) return;
  throw Error(Error::Kind::kRun,
              fmt::format("the whole result needs more than its {:.1f} MB of memory",
                          static_cast<double>(memory) / 1e6));
}

Network::Network(const engine::Origin& origin, const ingest::Options& options,
                 const std::vector<std::string>& oui_files)
    : opened(origin.is_given() ? engine::open_snapshot(origin, options) : ingest::Opened()),
      workspace(ingest::store_of(origin.location)) {
  if (!oui_files.empty()) oui.emplace();
  for (const std::string& path : oui_files) oui->add_registry(path, local_files().read(path));
}

std::string explain(Network& network, Request request, const engine::ExplainOptions& options) {
  request.options.optimizer.explain = true;
  const engine::Query query = network.workspace.prepare(request.text, request.options);
  require_compiled(query);
  return engine::explain_as_text(query, options);
}

Statement::Statement(std::shared_ptr<Network> network, Request request, const Limits& limits,
                     std::optional<engine::ScanOptions> scan)
    : network_(std::move(network)),
      request_(std::move(request)),
      limits_(limits),
      scan_(std::move(scan)) {
  if (request_.cached) request_.options.plans = &plans();
  prepared_ =
      scan_
          ? engine::ScanQuery::prepare(compiler(), request_.options)
          : engine::ScanQuery{std::make_shared<const engine::Query>(compiler()(request_.options))};
  require_compiled(query());
  if (network_->opened.snapshot != nullptr) {
    data_ = network_->workspace.dataset(network_->opened.snapshot, query());
  } else if (query().network_use()) {
    syntax::Diagnostic missing = query().missing_snapshot();
    missing.advice = "run it on `trawl.open(PATH)` or `trawl.demo()`";
    throw Failure(Error::Kind::kUsage, {{missing, query().sources()}});
  }
  shape_ = shape_of(engine::row_type_of(query()));
}

std::string Statement::fingerprint() const {
  return fmt::format(
      "{:016x}", hash_bytes(TRAWL_VERSION + engine::identity_of(query()) + to_string(shape_.type) +
                            data_.version_for(query().sets_read())));
}

size_t Statement::memory() const {
  static const size_t kDefault = MemoryBudget::default_limit();
  return limits_.memory.value_or(kDefault);
}

Advance Statement::start(RowSink& sink, const StopSignal& stop, engine::Cursor* cursor) const {
  if (!scan_) {
    const std::shared_ptr run =
        query().start(data_.view != nullptr ? *data_.view : no_snapshot(), sink, run_options(stop));
    return [this, run] { return locating_failures(query(), [&] { return run->advance(); }); };
  }
  const auto scan = std::make_shared<engine::Scan>(
      prepared_, data_, network_->opened.snapshot->summary().id, sink, *scan_, run_options(stop));
  return [this, scan, cursor, &stop] {
    sleep_until(scan->due(), stop);
    const bool more = locating_failures(query(), [&] { return scan->advance(); });
    if (cursor != nullptr) *cursor = scan->cursor();
    return more;
  };
}

Chunks Statement::collect(const StopSignal& stop, engine::Cursor* cursor) const {
  Chunks chunks;
  ChunkSink sink(shape_, keeping_in(chunks, memory()));
  for (const Advance advance = start(sink, stop, cursor); advance();) {
  }
  return chunks;
}

std::string Statement::run_part(std::string_view partitions, const StopSignal& stop) const {
  const engine::SplitQuery& parts = split().value();
  return locating_failures(parts.query(), [&] {
    return parts.run_part(data_, engine::Partitions(partitions), run_options(stop));
  });
}

Chunks Statement::merge(std::span<const std::string_view> parts, const StopSignal& stop) const {
  Chunks chunks;
  ChunkSink sink(shape_, keeping_in(chunks, memory()));
  locating_failures(split().value().query(), [&] {
    const output::Table table = split()->merge(data_, parts, run_options(stop));
    table.write_rows(sink, 0, table.size());
  });
  return chunks;
}

engine::Prepare Statement::compiler() const {
  return [this](const engine::QueryOptions& options) {
    return network_->workspace.prepare(request_.text, options);
  };
}

const std::optional<engine::SplitQuery>& Statement::split() const {
  std::call_once(splitting_,
                 [&] { split_ = engine::SplitQuery::prepare(compiler(), request_.options); });
  return split_;
}

exec::RunOptions Statement::run_options(const StopSignal& stop) const {
  exec::RunOptions options{.threads = limits_.threads,
                           .memory = memory(),
                           .stop = &stop,
                           .oui = network_->oui ? &*network_->oui : nullptr};
  if (limits_.seconds) {
    options.timeout = std::chrono::duration_cast<std::chrono::nanoseconds>(
        std::chrono::duration<double>(*limits_.seconds));
  }
  return options;
}

}  // namespace trawl::python
