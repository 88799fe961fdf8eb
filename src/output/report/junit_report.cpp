// The report as JUnit XML: a test case for each check.

#include <fmt/core.h>

#include "base/terminal_text.h"
#include "output/report/writers.h"

namespace trawl::output {
namespace {

void write_rows(const Table& rows, const Destination& out) {
  for (size_t row = 0; row < rows.size(); ++row) {
    out.write(markup_text(harmless(rows.text(row))) + '\n');
  }
}

void write_case(const CheckResult& check, const Destination& out) {
  const std::string outcome = markup_text(outcome_text(check));
  out.write(fmt::format("<testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n",
                        markup_text(check.name), markup_text(check.title()), check.seconds));
  if (check.verdict == Verdict::kFailed) {
    out.write(fmt::format(R"(<failure type="{}" message="{}">)", check.severity, outcome));
    write_rows(check.rows, out);
    out.write("</failure>\n");
  } else if (check.verdict == Verdict::kBroken) {
    out.write(fmt::format("<error message=\"{}\"/>\n", outcome));
  } else if (check.verdict != Verdict::kPassed) {
    out.write(fmt::format("<skipped message=\"{}\"/>\n", outcome));
  }
  out.write(fmt::format("<system-out>{}\n{}\n", outcome,
                        check.coverage ? markup_text(unjudged_text(*check.coverage)) : ""));
  if (check.verdict == Verdict::kListed) write_rows(check.rows, out);
  out.write("</system-out>\n</testcase>\n");
}

}  // namespace

void write_junit_report(const Report& report, const Destination& out) {
  const std::string counts =
      fmt::format(R"(tests="{}" failures="{}" errors="{}")", report.checks.size(),
                  report.count(Verdict::kFailed), report.count(Verdict::kBroken));
  // The schema that Jenkins checks has `skipped` only on a suite.
  out.write(
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n"
                  "<testsuite name=\"trawl check\" {0} skipped=\"{1}\">\n",
                  counts, report.count(Verdict::kNoData) + report.count(Verdict::kListed)));
  for (const CheckResult& check : report.checks) write_case(check, out);
  out.write("</testsuite>\n</testsuites>\n");
}

}  // namespace trawl::output
