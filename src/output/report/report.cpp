#include "output/report/report.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/plural.h"
#include "base/terminal_text.h"
#include "output/report/writers.h"

namespace trawl::output {
namespace {

void append_part(std::string& text, std::string_view separator, std::string_view part) {
  if (!text.empty()) text += separator;
  text += part;
}

std::string names_text(const std::vector<std::string>& names, size_t most) {
  std::string text;
  for (size_t i = 0; i < std::min(names.size(), most); ++i) append_part(text, ", ", names[i]);
  return names.size() > most ? fmt::format("{} and {} more", text, names.size() - most) : text;
}

void append_markup(std::string_view line, std::string& out) {
  for (size_t i = 0; i < line.size(); ++i) {
    // XML has no way to write U+FFFE or U+FFFF.
    if (line.substr(i, 3) == "\xef\xbf\xbe" || line.substr(i, 3) == "\xef\xbf\xbf") {
      out += "\xef\xbf\xbd";
      i += 2;
    } else if (std::string_view("&<>\"'").find(line[i]) != std::string_view::npos) {
      out += fmt::format("&#{};", int{line[i]});
    } else {
      out += line[i];
    }
  }
}

}  // namespace

size_t Report::count(Verdict verdict) const {
  return std::ranges::count(checks, verdict, &CheckResult::verdict);
}

void write_report(const Report& report, ReportFormat format, const Destination& destination,
                  size_t most_rows) {
  switch (format) {
    case ReportFormat::kText: return write_text_report(report, destination, most_rows);
    case ReportFormat::kMarkdown: return write_markdown_report(report, destination, most_rows);
    case ReportFormat::kHtml: return write_html_report(report, destination, most_rows);
    case ReportFormat::kCsv: return write_csv_report(report, destination);
    case ReportFormat::kJson: return write_json_report(report, destination, false);
    case ReportFormat::kJsonLines: return write_json_report(report, destination, true);
    case ReportFormat::kJunit: return write_junit_report(report, destination);
    case ReportFormat::kSarif: return write_sarif_report(report, destination);
  }
}

std::string_view verdict_text(Verdict verdict) {
  switch (verdict) {
    case Verdict::kPassed: return "pass";
    case Verdict::kFailed: return "fail";
    case Verdict::kNoData: return "no data";
    case Verdict::kListed: return "report";
    default: return "error";
  }
}

std::string outcome_text(const CheckResult& check) {
  if (check.verdict == Verdict::kBroken) return check.error;
  std::string text;
  if (check.verdict != Verdict::kNoData) {
    text = count_of(check.rows.size(), check.verdict == Verdict::kListed ? "row" : "violation");
  }
  if (check.waived > 0) append_part(text, "; ", fmt::format("{} waived", check.waived));
  if (const auto& coverage = check.coverage) {
    append_part(text, "; ",
                fmt::format("{} of {} had the data", coverage->with_data,
                            count_of(coverage->devices(), "device")));
    if (!coverage->failed.empty()) {
      append_part(text, "; ", count_of(coverage->failed.size(), "failed backup"));
    }
  }
  return text;
}

std::string unjudged_text(const Coverage& coverage, size_t most) {
  std::string text;
  if (!coverage.without_data.empty()) text = "No data: " + names_text(coverage.without_data, most);
  if (!coverage.failed.empty()) {
    append_part(text, ". ", "Failed backups: " + names_text(coverage.failed, most));
  }
  return text;
}

std::string summary_text(const Report& report) {
  using enum Verdict;
  std::string parts;
  for (const auto& [verdict, word] :
       {std::pair(kBroken, "could not run"), std::pair(kFailed, "failed"),
        std::pair(kPassed, "passed"), std::pair(kNoData, "had no data")}) {
    if (const size_t count = report.count(verdict)) {
      append_part(parts, ", ", fmt::format("{} {}", count, word));
    }
  }
  const size_t listed = report.count(kListed);
  std::string text;
  if (!parts.empty()) text = count_of(report.checks.size() - listed, "check") + ": " + parts;
  if (listed > 0) append_part(text, "; ", count_of(listed, "report"));
  return text;
}

std::string left_out_text(const CheckResult& check, size_t most_rows) {
  if (check.rows.size() <= most_rows) return {};
  return fmt::format("and {} more; `--rows all` shows them", check.rows.size() - most_rows);
}

std::string markup_text(std::string_view text) {
  std::string out;
  for (size_t end = 0; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1)) {
    append_markup(harmless(text.substr(0, end)), out);
    out += '\n';
  }
  append_markup(harmless(text), out);
  return out;
}

}  // namespace trawl::output
