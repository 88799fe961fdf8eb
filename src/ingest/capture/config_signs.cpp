#include "ingest/capture/config_signs.h"

#include <re2/re2.h>

#include <array>

#include "base/blanks.h"

namespace trawl::ingest {
namespace {

/// A longer text is taken for more than an error message.
constexpr size_t kLongestErrorText = 4096;

/// Whether a text has anything but comments and the lines that announce a configuration.
bool has_content(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = trim(take_line(text));
    const bool filler = line.empty() || line.starts_with('!') || line.starts_with('#') ||
                        line.starts_with("Building configuration") ||
                        line.starts_with("Current configuration");
    if (!filler) return true;
  }
  return false;
}

}  // namespace

bool looks_like_config(std::string_view text) {
  static const RE2 kConfigLine(
      R"((?m)^(?:(?:hostname|switchname|sysname) \S+ *$|version \d|frr version |ASA Version |)"
      R"(interface \S+(?: [\d/.:]+)? *$|router (?:bgp|ospf|isis|eigrp|rip)\b|vlan \d+ *$|)"
      R"((?:ip|ipv6) (?:route|access-list|prefix-list) |(?:ntp server|snmp-server|logging host) |)"
      R"(set (?:version|system|interfaces|protocols|groups|deviceconfig|network|security) |)"
      R"(config (?:system|firewall|router) |/?configure\b|iface \S+ inet|/(?:ip|interface) \w|)"
      R"(nv set \w|- set: *$|[a-z][^\n"]* \{ *$))");
  return RE2::PartialMatch(text, kConfigLine);
}

std::string configured_hostname(std::string_view config) {
  static const std::array<RE2, 6> kForms = {
      R"((?m)^(?:hostname|switchname|sysname) +"?([^\s";]+))",
      R"((?m)^set (?:system host-name|deviceconfig system hostname) +['"]?([^\s'";]+))",
      R"((?m)^ {4}host-name +"?([^\s";]+))",
      R"((?m)^\s+(?:set hostname|host-?name) +"?([^\s";]+))",
      R"((?m)^(?:\s+system(?: \{)?\s+|/configure (?:\{ )?system )name +"([^\n"]+))",
      R"((?m)^(?:nv set system hostname|net add hostname| {6}hostname:) +['"]?([^\s'"]+))",
  };
  std::string name;
  for (const RE2& form : kForms) {
    if (RE2::PartialMatch(config, form, &name)) break;
  }
  return name;
}

std::vector<std::string_view> split_joined_configs(std::string_view text) {
  if (text.find("\nhostname ", text.find("\nend")) == text.npos) return {text};
  static const RE2 kEnd(R"(\nend[ \t]*\n)");
  std::vector<std::string_view> configs;
  std::string host;
  while (!text.empty()) {
    re2::StringPiece rest(text.data(), text.size());
    const size_t after = RE2::FindAndConsume(&rest, kEnd) ? rest.size() : 0;
    const std::string_view piece = text.substr(0, text.size() - after);
    text.remove_prefix(piece.size());
    std::string name = configured_hostname(piece);
    if (configs.empty() || (!host.empty() && !name.empty() && name != host)) {
      configs.push_back(piece);
    } else {
      configs.back() = {configs.back().begin(), piece.end()};
    }
    if (!name.empty()) host = std::move(name);
  }
  return configs;
}

std::optional<BackupFailure> backup_failure(std::string_view text) {
  struct ErrorText {
    std::string_view error;
    RE2 pattern;
  };
  if (!has_content(text)) return BackupFailure{"MISSING_FILE", "the backup is empty"};
  if (text.size() > kLongestErrorText || looks_like_config(text)) return std::nullopt;
  static const std::array<ErrorText, 7> kErrors = {{
      {"AUTHORIZATION_FAILED", R"((?i)authori[sz]ation failed|not authori[sz]ed)"},
      {"AUTHENTICATION_FAILED",
       R"((?i)authentication fail|login (?:invalid|incorrect|failed)|access denied|)"
       R"(permission denied \(|bad (?:password|secret)|(?m:^(?:username|password|login): *$))"},
      {"CONNECTION_REFUSED", R"((?i)connection refused)"},
      {"CONNECTION_TIMEOUT", R"((?i)timed out|timeout reached|timeout::error)"},
      {"NETWORK_UNREACHABLE", R"((?i)no route to host|(?:network|host) (?:is )?unreachable)"},
      {"CONFIG_COLLECTION_UNAUTHORIZED",
       R"((?i)invalid (?:input|command)|permission denied|unknown command|syntax error)"},
      {"UNKNOWN",
       R"((?im)^\s*(?:%|error\b|ssh: |traceback |<html|<!doctype html)|connection (?:closed|reset))"},
  }};
  for (const ErrorText& known : kErrors) {
    if (RE2::PartialMatch(text, known.pattern)) {
      return BackupFailure{known.error, "the backup holds an error message, not a configuration"};
    }
  }
  return std::nullopt;
}

}  // namespace trawl::ingest
