// The report as JSON, and as CSV.

#include <fmt/core.h>

#include <algorithm>

#include "output/listing.h"
#include "output/report/writers.h"
#include "value/text_form.h"

namespace trawl::output {
namespace {

std::string json_list(const std::vector<std::string>& texts) {
  std::string list;
  for (const std::string& text : texts) list.append(list.empty() ? "" : ",") += json_string(text);
  return '[' + list + ']';
}

std::string devices_json(const std::optional<Coverage>& coverage) {
  if (!coverage) return "null";
  return fmt::format(R"({{"total":{},"withData":{},"withoutData":{},"failed":{}}})",
                     coverage->devices(), coverage->with_data, json_list(coverage->without_data),
                     json_list(coverage->failed));
}

void write_object(const CheckResult& check, const Destination& out) {
  out.write(
      fmt::format(R"({{"check":{},"intent":{},"description":{},"severity":"{}",)"
                  R"("verdict":"{}","error":{},"violations":{},"waived":{},"devices":{},"rows":[)",
                  json_string(check.name), json_string(check.intent),
                  json_string(check.description), check.severity, verdict_text(check.verdict),
                  check.error.empty() ? "null" : json_string(check.error), check.violations(),
                  check.waived, devices_json(check.coverage)));
  for (size_t row = 0; row < check.rows.size(); ++row) {
    out.write((row > 0 ? "," : "") + check.rows.json(row));
  }
  out.write("]}");
}

}  // namespace

void write_json_report(const Report& report, const Destination& out, bool as_lines) {
  if (!as_lines) out.write("[\n");
  for (const CheckResult& check : report.checks) {
    write_object(check, out);
    out.write(as_lines || &check == &report.checks.back() ? "\n" : ",\n");
  }
  if (!as_lines) out.write("]\n");
}

void write_csv_report(const Report& report, const Destination& out) {
  Listing listing({{"check"}, {"severity"}, {"verdict"}, {"outcome"}, {"row"}});
  for (const CheckResult& check : report.checks) {
    const std::string outcome = outcome_text(check);
    for (size_t row = 0; row < std::max<size_t>(check.rows.size(), 1); ++row) {
      listing.add({check.name, check.severity, verdict_text(check.verdict), outcome,
                   row < check.rows.size() ? check.rows.json(row) : ""});
    }
  }
  listing.print(Format::kCsv, out);
}

}  // namespace trawl::output
