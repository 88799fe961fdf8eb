#include "engine/query.h"

#include "base/file_system.h"
#include "engine/cache/plan_cache.h"
#include "engine/derive/outline.h"
#include "engine/library.h"
#include "engine/module_folders.h"
#include "engine/source_catalog.h"
#include "plan/walk.h"

namespace trawl::engine {
namespace {

std::optional<Place> find_network(const plan::Plan& plan, bool apart_from_extensions) {
  std::optional<Place> found;
  const plan::Expr* excused = nullptr;
  plan::any_node(plan, [&](const plan::Expr& expr) {
    if (apart_from_extensions && expr.is(plan::Op::kField) &&
        expr.type->name == "NetworkExtensions")
      excused = expr.args[0];
    if (expr.is(plan::Op::kNetwork) && &expr != excused) found = expr.place;
    return found.has_value();
  });
  return found;
}

/// Compiles a query again if it names sources that are closed.
template <class Compile>
Query opening_sources(QueryText text, const QueryOptions& options, Compile compile) {
  if (base_of(options.catalog) == options.catalog) return compile(std::move(text), options);
  for (QueryOptions wider = options;;) {
    Query query = compile(text, wider);
    const CatalogRef opened = open_sources(wider.catalog, extensions_named(query));
    if (opened == wider.catalog) return query;
    wider.catalog = opened;
  }
}

check::Options check_options(QueryText& text, const QueryOptions& options,
                             const check::ModuleSource& modules) {
  return {.name = std::move(text.name),
          .modules = &modules,
          .arguments_json = options.arguments_json,
          .arguments = options.arguments,
          .shared_arguments = options.shared_arguments,
          .catalog = options.catalog != nullptr ? options.catalog.get() : &data_model()};
}

Compiled optimized(check::Compilation checked, const QueryOptions& options,
                   std::vector<optimizer::Remark>& remarks) {
  Compiled compiled{.diagnostics = std::move(checked.diagnostics),
                    .sources = std::move(checked.sources),
                    .catalog = options.catalog};
  if (checked.plan == nullptr) return compiled;
  compiled.sets_read = find_sets_read(*checked.plan);
  compiled.network_use =
      find_network(*checked.plan, are_only_sources(compiled.sets_read, options.catalog));
  optimizer::Options passes = options.optimizer;
  passes.catalog = options.catalog.get();
  if (options.outlined) {
    passes.on_folded = [&](const plan::Plan& plan) { compiled.outline = outline_of(plan); };
  }
  remarks = optimizer::optimize(*checked.plan, passes);
  compiled.plan = std::move(checked.plan);
  return compiled;
}

/// The options that make another plan of the same text.
std::string variant_of(const QueryOptions& options) {
  std::string variant = std::to_string(options.optimizer.largest_inlined);
  variant += options.outlined ? '+' : '-';
  for (const std::string& pass : options.optimizer.disabled) (variant += pass) += ',';
  if (options.catalog != nullptr) variant += options.catalog->version();
  return variant;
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

Query Query::prepare(QueryText written, const QueryOptions& given) {
  return opening_sources(
      std::move(written), given, [](QueryText text, const QueryOptions& options) {
        const ModuleFolders modules(text, options);
        const check::Options checking = check_options(text, options, modules);
        Query query;
        const auto compile = [&](std::string source, const check::Options& how) {
          return optimized(check::compile(std::move(source), how), options, query.remarks_);
        };
        if (options.plans == nullptr || options.optimizer.explain || options.optimizer.rewrite) {
          query.compiled_ = compile(std::move(text.text), checking);
        } else {
          std::tie(query.compiled_, query.plan_cache_) =
              options.plans->get(std::move(text.text), checking, variant_of(options), compile);
        }
        return query;
      });
}

Query Query::lint(QueryText written, const QueryOptions& given) {
  return opening_sources(
      std::move(written), given, [](QueryText text, const QueryOptions& options) {
        const ModuleFolders modules(text, options);
        check::Options checking = check_options(text, options, modules);
        checking.lint = true;
        auto [plan, diagnostics, sources] = check::compile(std::move(text.text), checking);
        Query query;
        query.compiled_ = {std::move(plan), std::move(diagnostics), std::move(sources)};
        query.compiled_.catalog = options.catalog;
        if (!query.compiled()) return query;
        syntax::Diagnostics all;
        for (const syntax::Diagnostic& warning : query.diagnostics()) all.report(warning);
        for (optimizer::NullHazard& hazard : optimizer::find_null_hazards(query.plan())) {
          all.report({syntax::Code::kMayBeNull, query.sources().span_of(hazard.place),
                      std::move(hazard.message), std::move(hazard.advice)});
        }
        query.compiled_.diagnostics = all.take();
        return query;
      });
}

std::unique_ptr<exec::Run> Query::start(const View& view, RowSink& sink,
                                        const exec::RunOptions& options) const {
  return std::make_unique<exec::Run>(plan(), view, sink, options);
}

syntax::Diagnostic Query::missing_snapshot() const {
  return {syntax::Code::kNoSnapshot, sources().span_of(*network_use()),
          "this query reads `network`, but no snapshot is given",
          "pass `--snapshot PATH`, or try it with `--demo`"};
}

syntax::Diagnostic Query::diagnose(const exec::RunError& error) const {
  return {syntax::Code::kRunFailed, sources().span_of(error.place), error.what(),
          error.device.empty() ? "" : "on device " + error.device};
}

}  // namespace trawl::engine
