// The report as SARIF 2.1.0: a rule for each check, and a result for each violation.

#include <fmt/core.h>

#include <cctype>

#include "output/report/writers.h"
#include "value/text_form.h"

namespace trawl::output {
namespace {

/// Brackets would make a link of a message's text, and braces a placeholder.
std::string message_json(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (c == '[' || c == ']') plain += '\\';
    plain.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return fmt::format(R"({{"text":{}}})", json_string(plain));
}

std::string uri_of(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = std::isalnum(byte) != 0 || std::string_view("/@-._~").find(c) != path.npos;
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

std::string rule_json(const CheckResult& check) {
  return fmt::format(
      R"({{"id":{},"shortDescription":{},"fullDescription":{},)"
      R"("defaultConfiguration":{{"level":"{}"}},"properties":{{"verdict":"{}","outcome":{}}}}})",
      json_string(check.name), message_json(check.title()),
      message_json(check.description.empty() ? check.title() : check.description), check.severity,
      verdict_text(check.verdict), json_string(outcome_text(check)));
}

/// The place is the check's file, and the device if the row names one.
std::string result_json(const CheckResult& check, size_t row) {
  std::string device;
  if (const auto column = check.rows.row_type()->find("device");
      column && check.rows.at(row, *column) != kNull) {
    device = fmt::format(R"(,"logicalLocations":[{{"name":{},"kind":"resource"}}])",
                         json_string(check.rows.text(row, *column)));
  }
  return fmt::format(R"({{"ruleId":{},"level":"{}","message":{},"locations":[{{"physicalLocation":)"
                     R"({{"artifactLocation":{{"uri":"{}"}},"region":{{"startLine":1}}}}{}}}],)"
                     R"("properties":{{"row":{}}}}})",
                     json_string(check.name), check.severity,
                     message_json(check.title() + ": " + check.rows.text(row)), uri_of(check.name),
                     device, check.rows.json(row));
}

/// Empty if the check ran, on every device.
std::string notification_json(const CheckResult& check) {
  const bool broken = check.verdict == Verdict::kBroken;
  if (!broken && (!check.coverage || check.coverage->is_complete())) return {};
  return fmt::format(R"({{"level":"{}","associatedRule":{{"id":{}}},"message":{}}})",
                     broken ? "error" : "warning", json_string(check.name),
                     message_json(broken ? check.error : unjudged_text(*check.coverage)));
}

}  // namespace

void write_sarif_report(const Report& report, const Destination& out) {
  bool first = true;
  const auto open_array = [&](std::string_view text) {
    out.write(text);
    first = true;
  };
  const auto add = [&](const std::string& item) {
    if (!item.empty()) out.write((std::exchange(first, false) ? "\n" : ",\n") + item);
  };
  open_array(R"({"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0",)"
             R"("runs":[{"tool":{"driver":{"name":"Trawl","rules":[)");
  for (const CheckResult& check : report.checks) add(rule_json(check));
  open_array(fmt::format(R"(]}}}},"invocations":[{{"executionSuccessful":{},)"
                         R"("toolExecutionNotifications":[)",
                         report.count(Verdict::kBroken) == 0));
  for (const CheckResult& check : report.checks) add(notification_json(check));
  open_array(R"(]}],"results":[)");
  for (const CheckResult& check : report.checks) {
    for (size_t row = 0; row < check.violations(); ++row) add(result_json(check, row));
  }
  out.write("]}]}\n");
}

}  // namespace trawl::output
