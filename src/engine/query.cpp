#include "engine/query.h"

#include "base/file_system.h"
#include "engine/library.h"
#include "engine/module_folders.h"
#include "plan/walk.h"

namespace trawl::engine {
namespace {

std::optional<Place> find_network(const plan::Plan& plan) {
  std::optional<Place> found;
  plan::any_node(plan, [&](const plan::Expr& expr) {
    if (expr.is(plan::Op::kNetwork)) found = expr.place;
    return found.has_value();
  });
  return found;
}

}  // namespace

QueryText read_query(const std::string& path) {
  if (const EmbeddedFile* file = find_in_library(path)) {
    return {library_name(*file), std::string(file->text)};
  }
  return {path, read_source(local_files().open(path)), path.substr(0, path.rfind('/') + 1)};
}

QueryText read_query_from_standard_input() {
  return {"<stdin>", read_source(local_files().standard_input())};
}

Query::Query(QueryText text, const QueryOptions& options, bool lint) {
  const ModuleFolders modules(text, options.libraries);
  compilation_ = check::compile(std::move(text.text), {.name = std::move(text.name),
                                                       .modules = &modules,
                                                       .arguments_json = options.arguments_json,
                                                       .arguments = options.arguments,
                                                       .shared_arguments = options.shared_arguments,
                                                       .lint = lint});
}

Query Query::prepare(QueryText text, const QueryOptions& options) {
  Query query(std::move(text), options, false);
  if (!query.compiled()) return query;
  if (const auto place = find_network(query.plan())) {
    query.network_use_ = query.sources().span_of(*place);
  }
  query.remarks_ = optimizer::optimize(*query.compilation_.plan, options.optimizer);
  return query;
}

Query Query::lint(QueryText text, const QueryOptions& options) {
  Query query(std::move(text), options, true);
  if (!query.compiled()) return query;
  syntax::Diagnostics all;
  for (const syntax::Diagnostic& warning : query.diagnostics()) all.report(warning);
  for (optimizer::NullHazard& hazard : optimizer::find_null_hazards(query.plan())) {
    all.report({syntax::Code::kMayBeNull, query.sources().span_of(hazard.place),
                std::move(hazard.message), std::move(hazard.advice)});
  }
  query.compilation_.diagnostics = all.take();
  return query;
}

std::unique_ptr<exec::Run> Query::start(const View& view, RowSink& sink,
                                        const exec::RunOptions& options) const {
  return std::make_unique<exec::Run>(plan(), view, sink, options);
}

syntax::Diagnostic Query::missing_snapshot() const {
  return {syntax::Code::kNoSnapshot, *network_use_,
          "this query reads `network`, but no snapshot is given",
          "pass `--snapshot PATH`, or try it with `--demo`"};
}

syntax::Diagnostic Query::diagnose(const exec::RunError& error) const {
  return {syntax::Code::kRunFailed, sources().span_of(error.place), error.what(),
          error.device.empty() ? "" : "on device " + error.device};
}

}  // namespace trawl::engine
