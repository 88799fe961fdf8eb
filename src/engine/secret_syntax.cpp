#include "engine/secret_syntax.h"

#include <re2/re2.h>

#include <array>
#include <deque>
#include <string>

namespace trawl::engine {
namespace {

/// What may stand between a keyword and its secret: a level, an encoding or an algorithm.
constexpr std::string_view kModifiers =
    R"((?:(?:\d\d?a?|level \d+|enc|encrypted|clear|ascii|ascii-text|hex|hexadecimal|text|local|)"
    R"(remote|password|key|key-string|(?:hmac-)?(?:md5|sha[\w-]*)|scrypt)\s+)*)";

constexpr std::string_view kSecret = R"(("(?:[^"\\]|\\.)*"|\S+))";

/// What comes before a secret and its modifiers.
constexpr auto kLeads = std::to_array<std::string_view>({
    R"(\b(?:passwor?d|passwd|passphrase|phash|\w*secret|wpa-psk|psk|key-string)"
    R"(|key-octet-string)(?:\s*[:=]\s*|\s+))",
    R"(\b(?:authentication|privacy|pre-shared|server|private|api|encryption|config)-key\s+)",
    R"(\b(?:authentication|message-digest)-key \d+ (?:type )?[\w-]+ (?:value )?)",
    R"((?:^|\b(?:tacacs|radius|server-private|server|isakmp|pre-shared-key|set|md5 \d+)\b.*\s)key\s+)",
    R"(\b(?:standby|vrrp|glbp|nhrp)(?: \d+)? (?:peer )?authentication\s+)",
    R"(^authentication (?:text|md5|sha1)\s+)",
    R"(\b(?:authentication|encryption) ipsec spi \d+ \S+ )",
    R"(\bsnmp(?:-server)? (?:mib )?(?:community(?:-map)?|readonly-community|trap-group)\s+)",
    R"(\b(?:r[ow]community6?|community(?:[- ](?:name|string|index|securityname)):?)\s+)",
    R"(\bsnmp-server host \S+ (?:(?:traps|informs|(?:use-|filter-)?vrf \S+|version \S+|)"
    R"(auth|noauth|priv) )*)",
    R"(\bsnmp-server user .*\bauth \S+ )",
    R"(\bsnmp-server user .*\bpriv (?:(?:3?des|aes)\S* )?(?:(?:128|192|256) )?)",
});

/// Secrets that need no lead, or are told by what follows: in each, the one group.
constexpr auto kShapes = std::to_array<std::string_view>({
    R"((\$(?:\d[a-z]?|sha\d*)\$[^\s";]+))",
    R"(^community ("[^"]*"|[^\s;]+)\s*[;{]?$)",
    R"(://[^\s/:@]+:([^\s@]+)@)",
    R"(\bserver \S+ (?:.* )?key (?:0|6|7) (\S+))",
});

const std::deque<RE2>& rules() {
  static const std::deque<RE2> kRules = [] {
    std::deque<RE2> all;
    for (const std::string_view lead : kLeads) {
      all.emplace_back(std::string("(?i)").append(lead).append(kModifiers).append(kSecret));
    }
    for (const std::string_view shape : kShapes) all.emplace_back(std::string(shape));
    return all;
  }();
  return kRules;
}

/// Words of configurations and of prose that follow a lead without being a secret.
bool is_keyword(std::string_view word) {
  static const RE2 kKeywords(
      R"((?i)[\[\]{};:=*]*|chain|key-chain|address|hostname|encryption|encrypt|policy|minimum|min-length|)"
      R"(strength-check|secure-mode|prompt|recovery|type|mode|md5|source-interface|(?:use-)?vrf|)"
      R"(is|are|was|has|of|on|in|for|to|and|or|with|without|that|not|must|should|found|missing)");
  return RE2::FullMatch(word, kKeywords);
}

/// Whether a line only gives the number of a key, as `key 1` and `ntp server x key 1` do.
bool only_numbers_a_key(std::string_view line) {
  static const RE2 kNumbered(
      R"((?:key \d{1,4}\s*[;{]?|(?:.*\bntp (?:server|peer)|server \S+ key \d+)"
      R"((?:;| prefer| version| source| minpoll| iburst|$)).*))");
  return RE2::FullMatch(line, kNumbered);
}

std::string_view unquoted(std::string_view secret) {
  if (secret.size() > 1 && secret.ends_with(';')) secret.remove_suffix(1);
  const bool quoted = secret.size() > 1 && secret.starts_with('"') && secret.ends_with('"');
  return quoted ? secret.substr(1, secret.size() - 2) : secret;
}

}  // namespace

std::vector<std::string_view> find_secrets(std::string_view line) {
  static const RE2 kAnySign(R"((?i)pass|phash|secret|key|psk|auth|communit|snmp|ipsec|\$|://)");
  std::vector<std::string_view> secrets;
  if (!RE2::PartialMatch(line, kAnySign) || only_numbers_a_key(line)) return secrets;
  for (const RE2& rule : rules()) {
    std::array<re2::StringPiece, 2> groups;
    for (size_t from = 0; rule.Match(line, from, line.size(), RE2::UNANCHORED, groups.data(), 2);) {
      const std::string_view found(groups[1].data(), groups[1].size());
      if (!is_keyword(unquoted(found))) secrets.push_back(unquoted(found));
      from = found.data() + found.size() - line.data();
    }
  }
  return secrets;
}

bool is_secret_column(std::string_view name, std::string_view value) {
  static const RE2 kName(
      R"((?i)(?:password|passwd|passphrase|secret|psk|shared.?key|community(?:.?string)?)$)");
  static const RE2 kBgpCommunity(R"(\d+(?::\d+)+|)");
  return RE2::PartialMatch(name, kName) && !RE2::FullMatch(value, kBgpCommunity);
}

}  // namespace trawl::engine
