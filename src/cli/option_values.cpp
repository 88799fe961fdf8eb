#include "cli/option_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/decode_text.h"
#include "base/error.h"
#include "base/number_text.h"
#include "optimizer/optimizer.h"

namespace trawl::cli {
namespace {

constexpr int64_t kMostThreads = 1024;

struct Unit {
  std::string_view name;  ///< In lower case.
  double worth;
};

/// A positive number and a unit, in the unit that is worth 1.
std::optional<int64_t> parse_quantity(std::string_view text, std::initializer_list<Unit> units) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  std::string unit;
  for (const unsigned char c : text.substr(digits.size())) {
    if (c != ' ') unit += static_cast<char>(std::tolower(c));
  }
  const std::optional<double> number = parse_decimal(digits);
  const auto* found = std::ranges::find(units, unit, &Unit::name);
  if (!number || found == units.end() || *number * found->worth < 1) return std::nullopt;
  constexpr double kPracticallyEndless = 1e18;
  return static_cast<int64_t>(std::min(*number * found->worth, kPracticallyEndless));
}

}  // namespace

void refuse(std::string_view option, std::string_view text, std::string_view wanted) {
  throw Error(Error::Kind::kUsage, fmt::format("{} takes {}, not `{}`", option, wanted, text));
}

output::Format parse_format(std::string_view text) {
  if (text == "table" || text == "text") return output::Format::kTable;
  if (text == "csv") return output::Format::kCsv;
  if (text == "json") return output::Format::kJson;
  if (text == "jsonl") return output::Format::kJsonLines;
  if (text == "markdown") return output::Format::kMarkdown;
  refuse("--format", text, "table, csv, json, jsonl or markdown");
}

output::ReportFormat parse_report_format(std::string_view text) {
  using enum output::ReportFormat;
  for (const auto& [name, format] : {std::pair("table", kText),
                                     {"text", kText},
                                     {"markdown", kMarkdown},
                                     {"csv", kCsv},
                                     {"json", kJson},
                                     {"jsonl", kJsonLines},
                                     {"junit", kJunit},
                                     {"sarif", kSarif},
                                     {"html", kHtml}}) {
    if (text == name) return format;
  }
  refuse("--format", text, "table, csv, json, jsonl, markdown, junit, sarif or html");
}

size_t parse_rows(std::string_view text) {
  if (text == "all") return SIZE_MAX;
  const std::optional<int64_t> count = parse_integer(text);
  if (!count || *count < 0) refuse("--rows", text, "a number, or all");
  return *count;
}

bool parse_profile_as_json(std::string_view text, output::Format rows) {
  if (text == "true") return rows == output::Format::kJson || rows == output::Format::kJsonLines;
  if (text != "json" && text != "table") refuse("--profile", text, "table or json");
  return text == "json";
}

check::NamedArgument parse_argument(std::string_view text) {
  const size_t sign = text.find('=');
  if (sign == 0 || sign == text.npos) refuse("--param", text, "NAME=VALUE");
  return {std::string(text.substr(0, sign)), decode_text(std::string(text.substr(sign + 1)))};
}

std::string parse_pass(std::string_view text) {
  const std::vector<std::string_view> names = optimizer::pass_names();
  if (text == "all" || std::ranges::count(names, text) > 0) return std::string(text);
  refuse("--disable", text, fmt::format("{} or all", fmt::join(names, ", ")));
}

size_t parse_threads(std::string_view text) {
  return parse_count(text, "--threads", 1, kMostThreads);
}

size_t parse_count(std::string_view text, std::string_view option, int64_t least, int64_t most) {
  const std::optional<int64_t> count = parse_integer(text);
  if (count && *count >= least && *count <= most) return *count;
  refuse(option, text, fmt::format("a number from {} to {}", least, most));
}

size_t parse_size(std::string_view text, std::string_view option) {
  std::string_view bare = text;
  for (const std::string_view ending : {"bB", "iI"}) {
    if (!bare.empty() && ending.find(bare.back()) != ending.npos) bare.remove_suffix(1);
  }
  const auto bytes =
      parse_quantity(bare, {{"", 1}, {"k", 0x1p10}, {"m", 0x1p20}, {"g", 0x1p30}, {"t", 0x1p40}});
  if (!bytes) refuse(option, text, "a size such as 512MB or 2G");
  return *bytes;
}

std::chrono::nanoseconds parse_timeout(std::string_view text, std::string_view option) {
  const auto count = parse_quantity(
      text, {{"", 1e9}, {"ms", 1e6}, {"s", 1e9}, {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}});
  if (!count) refuse(option, text, "a duration such as 500ms, 30s, 5m or 1h");
  return std::chrono::nanoseconds(*count);
}

int64_t parse_ttl(std::string_view text) {
  if (text == "never" || text == "0") return 0;
  const auto seconds = parse_quantity(
      text,
      {{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86'400}, {"w", 604'800}});
  if (!seconds) refuse("--ttl", text, "a duration such as 90s, 12h or 30d, or never");
  return *seconds;
}

double parse_rate(std::string_view text) {
  const std::optional<double> rate = parse_decimal(text);
  if (!rate || *rate <= 0) refuse("--rate", text, "a number above 0");
  return *rate;
}

int64_t parse_count(std::string_view option, std::string_view text) {
  const std::optional<int64_t> count = parse_integer(text);
  if (!count || *count < 0) refuse(option, text, "a whole number");
  return *count;
}

engine::Operation parse_operation(engine::Operation::Kind kind, std::string_view text) {
  const std::string written = decode_text(std::string(text));
  const size_t equals = written.find('=');
  if (equals == std::string::npos) return {kind, written};
  return {kind, written.substr(0, equals), written.substr(equals + 1)};
}

}  // namespace trawl::cli
