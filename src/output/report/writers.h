#pragma once

#include "output/report/report.h"

namespace trawl::output {

// A writer for each ReportFormat.

void write_text_report(const Report& report, const Destination& out, size_t most_rows);
void write_markdown_report(const Report& report, const Destination& out, size_t most_rows);
void write_html_report(const Report& report, const Destination& out, size_t most_rows);
void write_csv_report(const Report& report, const Destination& out);
void write_json_report(const Report& report, const Destination& out, bool as_lines);
void write_junit_report(const Report& report, const Destination& out);
void write_sarif_report(const Report& report, const Destination& out);

// The wording that they share.

/// `pass`, `fail`, `no data`, `error` or `report`.
std::string_view verdict_text(Verdict verdict);

/// As in "2 violations; 5 of 6 devices had the data; 1 failed backup".
std::string outcome_text(const CheckResult& check);

/// Names the devices that were not judged, up to `most` of each kind.
std::string unjudged_text(const Coverage& coverage, size_t most = SIZE_MAX);

/// As in "30 checks: 2 failed, 28 passed".
std::string summary_text(const Report& report);

/// Says how many of a check's rows are past `most_rows`; empty if none is.
std::string left_out_text(const CheckResult& check, size_t most_rows);

/// `text` as character data or an attribute's value, in XML or HTML. Line ends stay.
std::string markup_text(std::string_view text);

}  // namespace trawl::output
