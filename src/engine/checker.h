#pragma once

#include <functional>

#include "engine/query_files.h"
#include "engine/secret_mask.h"
#include "engine/waivers.h"
#include "output/report/report.h"

namespace trawl::engine {

struct CheckOptions {
  QueryOptions query;
  exec::RunOptions run;
  bool show_secrets = false;
  /// Told of each warning and error that has a place in a query.
  std::function<void(const syntax::Diagnostic&, const Query&)> diagnose;
};

/// Runs queries as checks (docs/checks.md). One that is broken never stops the next.
class Checker {
 public:
  /// `snapshot` may be null, and must otherwise outlive this.
  Checker(const View* snapshot, CheckOptions options);

  /// A module without a query is passed over, if it was only found in a folder.
  void add(const QueryFile& file);
  void add(const QueryText& text);

  output::Report& report() { return report_; }

  /// What kind of failure each broken check had.
  const std::vector<Error::Kind>& failures() const { return failures_; }

 private:
  void attempt(const QueryFile& file, const std::function<QueryText()>& read);
  bool examine(const QueryFile& file, const QueryText& text, output::CheckResult& result);
  void run(const QueryText& text, const std::shared_ptr<const Query>& query,
           const QueryOptions& options, output::CheckResult& result);
  std::string masked(std::string_view text) const;

  const View* snapshot_;
  CheckOptions options_;
  SecretMask mask_;
  Waivers waivers_;
  output::Report report_;
  std::vector<Error::Kind> failures_;
};

/// What a check's first doc comment says of it.
void describe_check(const Query& query, output::CheckResult& result);

}  // namespace trawl::engine
