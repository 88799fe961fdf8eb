// The report as one page that has no script and loads nothing.

#include <fmt/core.h>

#include <algorithm>

#include "output/report/writers.h"

namespace trawl::output {
namespace {

constexpr size_t kMostNames = 200;

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Network checks</title>
<style>
:root { color-scheme: light dark; --rule: #8884; --faint: #8881; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h1 { margin: 0; }
details { border-top: 1px solid var(--rule); }
details > :not(summary) { margin: 0 0 .8rem 6.6rem; }
summary { padding: .55rem 0; cursor: pointer; }
small { opacity: .7; font-size: 13px; }
summary small { margin-left: .5rem; }
.verdict { display: inline-block; width: 4.8rem; margin-right: .7rem; padding: .15rem 0;
  border-radius: .25rem; color: #fff; background: #57606a; font-size: 11px; font-weight: 700;
  text-align: center; text-transform: uppercase; print-color-adjust: exact; }
[data-verdict=fail], [data-verdict=error] { background: #c2262e; }
[data-verdict=pass] { background: #1a7f37; }
[data-verdict="no data"] { background: #8f6200; }
.rows { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px; }
th, td { padding: .25rem .7rem; border: 1px solid var(--rule); text-align: left; vertical-align: top; }
th { background: var(--faint); }
td { font-family: ui-monospace, monospace; white-space: pre-wrap; }
</style>
<h1>Network checks</h1>
)";

void write_table(const Table& rows, const Destination& out, size_t most_rows) {
  std::string line = "<div class=\"rows\"><table>\n<tr>";
  for (const Field& field : rows.fields()) line += "<th>" + markup_text(field.name) + "</th>";
  out.write(line + "</tr>\n");
  for (size_t row = 0; row < std::min(rows.size(), most_rows); ++row) {
    line = "<tr>";
    for (size_t i = 0; i < rows.fields().size(); ++i) {
      line += "<td>" + (rows.at(row, i) == kNull ? "" : markup_text(rows.text(row, i))) + "</td>";
    }
    out.write(line + "</tr>\n");
  }
  out.write("</table></div>\n");
}

void write_check(const CheckResult& check, const Destination& out, size_t most_rows) {
  const auto aside = [&](const std::string& text) {
    if (!text.empty()) out.write(fmt::format("<p><small>{}</small></p>\n", markup_text(text)));
  };
  out.write(
      fmt::format("<details{0}><summary><span class=\"verdict\" data-verdict=\"{1}\">{1}</span>"
                  "<b>{2}</b> <small>{3}</small></summary>\n",
                  check.verdict == Verdict::kFailed ? " open" : "", verdict_text(check.verdict),
                  markup_text(check.title()), markup_text(outcome_text(check))));
  if (!check.description.empty()) out.write("<p>" + markup_text(check.description) + "</p>\n");
  if (check.rows.size() > 0) write_table(check.rows, out, most_rows);
  aside(left_out_text(check, most_rows));
  if (check.coverage) aside(unjudged_text(*check.coverage, kMostNames));
  aside(check.name + ", severity " + check.severity);
  out.write("</details>\n");
}

}  // namespace

void write_html_report(const Report& report, const Destination& out, size_t most_rows) {
  out.write(kHead);
  out.write(fmt::format("<p>{}<br><small>{}Secrets are {}.</small></p>\n", summary_text(report),
                        report.network.empty() ? "" : markup_text(report.network) + ". ",
                        report.masked ? "masked" : "shown"));
  using enum Verdict;
  for (const Verdict verdict : {kBroken, kFailed, kNoData, kPassed, kListed}) {
    for (const CheckResult& check : report.checks) {
      if (check.verdict == verdict) write_check(check, out, most_rows);
    }
  }
  out.write("</html>\n");
}

}  // namespace trawl::output
