#pragma once

#include <optional>
#include <string>
#include <vector>

#include "output/table.h"

/// What `trawl check` found, and the forms that it is written in (docs/checks.md).
namespace trawl::output {

enum class Verdict {
  kPassed,
  kFailed,
  kNoData,  ///< No violation, and no device on which there could have been one.
  kBroken,  ///< It could not be read, compiled or run.
  kListed,  ///< A `@report`, whose rows are no violations.
};

/// Which devices a check could judge.
struct Coverage {
  size_t with_data = 0;
  std::vector<std::string> without_data;
  std::vector<std::string> failed;  ///< Their backups did, so they have no data for any check.

  size_t devices() const { return with_data + without_data.size() + failed.size(); }
  bool is_complete() const { return with_data == devices(); }
};

struct CheckResult {
  std::string name;  ///< The path of its file.
  std::string intent;
  std::string description;
  std::string severity;  ///< `error`, `warning` or `note`.
  Verdict verdict = Verdict::kBroken;
  std::string error;                 ///< For kBroken: the first mistake, with its place.
  std::optional<Coverage> coverage;  ///< If it ran, and reads `network`.
  Table rows;                        ///< The violations, or what a report lists.
  size_t waived = 0;                 ///< How many more violations there are, which a waiver covers.
  double seconds = 0;

  size_t violations() const { return verdict == Verdict::kFailed ? rows.size() : 0; }
  const std::string& title() const { return intent.empty() ? name : intent; }
};

struct Report {
  std::string network;  ///< As the user named it.
  bool masked = true;   ///< Whether secrets are.
  std::vector<CheckResult> checks;

  size_t count(Verdict verdict) const;
};

enum class ReportFormat { kText, kMarkdown, kCsv, kJson, kJsonLines, kJunit, kSarif, kHtml };

/// `most_rows` is for each check, in the formats that people read: text, Markdown and HTML.
void write_report(const Report& report, ReportFormat format, const Destination& destination,
                  size_t most_rows = SIZE_MAX);

}  // namespace trawl::output
