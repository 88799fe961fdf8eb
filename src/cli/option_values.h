#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "check/compile.h"
#include "engine/update/update_request.h"
#include "output/report/report.h"

/// Each reads the value of one option, or throws an Error of kind kUsage that says what would do.
namespace trawl::cli {

[[noreturn]] void refuse(std::string_view option, std::string_view text, std::string_view wanted);

/// `text` is another name for `table`.
output::Format parse_format(std::string_view text);
output::ReportFormat parse_report_format(std::string_view text);

/// A count, or `all`.
size_t parse_rows(std::string_view text);

check::NamedArgument parse_argument(std::string_view text);
std::string parse_pass(std::string_view text);
size_t parse_threads(std::string_view text);
size_t parse_count(std::string_view text, std::string_view option, int64_t least, int64_t most);

/// Bytes; or with K, M, G or T, each 1024 of the one before, perhaps followed by B or iB.
size_t parse_size(std::string_view text, std::string_view option = "--memory");

/// Seconds; or with ms, s, m or h.
std::chrono::nanoseconds parse_timeout(std::string_view text,
                                       std::string_view option = "--timeout");

/// In seconds, from the same or with d or w; 0 for `never`.
int64_t parse_ttl(std::string_view text);

/// Above 0.
double parse_rate(std::string_view text);

/// From 0.
int64_t parse_count(std::string_view option, std::string_view text);

/// `FIELD` or `FIELD=VALUE`.
engine::Operation parse_operation(engine::Operation::Kind kind, std::string_view text);

/// A bare `--profile` comes as "true", and follows the format of the rows.
bool parse_profile_as_json(std::string_view text, output::Format rows);

}  // namespace trawl::cli
