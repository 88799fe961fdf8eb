// The report as plain text, and as Markdown.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/blanks.h"
#include "base/terminal_text.h"
#include "output/layouts.h"
#include "output/report/writers.h"

namespace trawl::output {
namespace {

constexpr std::string_view kIndent = "         ";

std::string label_of(Verdict verdict) {
  std::string label(verdict_text(verdict));
  std::ranges::transform(label, label.begin(), [](unsigned char c) { return std::toupper(c); });
  return label;
}

Style style_of(Verdict verdict) {
  if (verdict == Verdict::kFailed || verdict == Verdict::kBroken) return Style::kRed;
  return verdict == Verdict::kNoData ? Style::kYellow : Style::kBlue;
}

void write_indented_rows(const CheckResult& check, const Destination& out, size_t most_rows) {
  const auto indented = [&](std::string_view lines) {
    std::string text;
    while (!lines.empty()) text.append(kIndent).append(take_line(lines)).push_back('\n');
    out.write(text);
  };
  const size_t width = out.terminal_width;
  out.write("\n");
  check.rows.print(Format::kTable,
                   {indented, width > kIndent.size() ? width - kIndent.size() : width, out.colour},
                   most_rows);
  indented(left_out_text(check, most_rows));
  out.write("\n");
}

}  // namespace

void write_text_report(const Report& report, const Destination& out, size_t most_rows) {
  for (const CheckResult& check : report.checks) {
    const std::string label = fmt::format("{:{}}", label_of(check.verdict), kIndent.size());
    const std::string detail =
        (check.intent.empty() ? "" : check.name + ": ") + outcome_text(check);
    out.write(fmt::format("{}{}\n{}{}\n", styled(label, style_of(check.verdict), out.colour),
                          styled(harmless(check.title()), Style::kBold, out.colour), kIndent,
                          styled(harmless(detail), Style::kDim, out.colour)));
    if (check.rows.size() > 0) write_indented_rows(check, out, most_rows);
  }
  out.write(fmt::format("\n{}\n", summary_text(report)));
}

void write_markdown_report(const Report& report, const Destination& out, size_t most_rows) {
  out.write(fmt::format("# Network checks\n\n{}\n\n| Verdict | Check | Outcome |\n|---|---|---|\n",
                        summary_text(report)));
  for (const CheckResult& check : report.checks) {
    out.write(fmt::format("| {} | {} | {} |\n", label_of(check.verdict),
                          markdown_text(check.title()), markdown_text(outcome_text(check))));
  }
  for (const CheckResult& check : report.checks) {
    if (check.rows.size() == 0) continue;
    out.write(fmt::format("\n## {}\n\n", markdown_text(check.title())));
    check.rows.print(Format::kMarkdown, out, most_rows);
    const std::string rest = left_out_text(check, most_rows);
    if (!rest.empty()) out.write(fmt::format("\n{}\n", rest));
  }
}

}  // namespace trawl::output
