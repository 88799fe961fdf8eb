#pragma once

#include <memory>
#include <string>
#include <vector>

#include "check/compile.h"
#include "engine/cache_use.h"
#include "engine/compiled.h"
#include "exec/run.h"
#include "optimizer/optimizer.h"

namespace trawl::engine {

class PlanCache;

inline constexpr std::string_view kInnerModule = "@inner";

struct QueryText {
  std::string name;    ///< For messages.
  std::string text;    ///< UTF-8.
  std::string folder;  ///< Where its imports are looked for first; empty for the current one.
  std::string inner;   ///< The text of a module that it may import as kInnerModule.
};

/// Reads a query as users save it, or one of the built-in library. Throws an Error of kind kInput.
QueryText read_query(const std::string& path);
QueryText read_query_from_standard_input();

struct QueryOptions {
  std::vector<std::string> libraries;  ///< Folders of modules.
  /// If set, imports come from this and the built-in library, and no file is read.
  const check::ModuleSource* modules = nullptr;
  std::string arguments_json;
  std::vector<check::NamedArgument> arguments;
  bool shared_arguments = false;  ///< Those that a query does not take are ignored.
  optimizer::Options optimizer;
  std::shared_ptr<const Catalog> catalog;  ///< Null for the plain data model.
  PlanCache* plans = nullptr;  ///< Not used for a query that is to be explained or rewritten.
  bool outlined = false;       ///< Whether to keep an outline, for the result cache.
};

/// A query that has been compiled, well or not.
class Query {
 public:
  /// Checks and optimizes. Mistakes in the query are diagnostics; a wrong option is an Error.
  static Query prepare(QueryText text, const QueryOptions& options);

  /// Only checks, and warns of reads through null too. Accepts a library, and `@query` without
  /// its arguments. The result cannot be run.
  static Query lint(QueryText text, const QueryOptions& options);

  bool compiled() const { return compiled_.plan != nullptr; }
  const std::vector<syntax::Diagnostic>& diagnostics() const { return compiled_.diagnostics; }
  const syntax::Sources& sources() const { return compiled_.sources; }
  CacheUse plan_cache() const { return plan_cache_; }

  // The rest are for a prepared query that compiled.

  const plan::Plan& plan() const { return *compiled_.plan; }

  /// Null unless QueryOptions::outlined was set and the query is of a form that has one.
  const Outline* outline() const { return compiled_.outline.get(); }

  /// Roughly the memory that it holds.
  size_t bytes() const { return compiled_.bytes(); }

  /// Empty unless optimizer::Options::explain was set.
  const std::vector<optimizer::Remark>& remarks() const { return remarks_; }

  /// Where the query reads `network`, if it does. It then needs a snapshot.
  const std::optional<Place>& network_use() const { return compiled_.network_use; }

  const SetsRead& sets_read() const { return compiled_.sets_read; }
  const std::shared_ptr<const Catalog>& catalog() const { return compiled_.catalog; }

  /// What to say if it does, and there is none.
  syntax::Diagnostic missing_snapshot() const;

  /// This, the view and the sink must outlive the run.
  std::unique_ptr<exec::Run> start(const View& view, RowSink& sink,
                                   const exec::RunOptions& options) const;

  /// A failure of a run, with its place in the source and its device.
  syntax::Diagnostic diagnose(const exec::RunError& error) const;

 private:
  Query() = default;

  Compiled compiled_;
  std::vector<optimizer::Remark> remarks_;
  CacheUse plan_cache_ = CacheUse::kOff;
};

}  // namespace trawl::engine
