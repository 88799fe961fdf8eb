#include "engine/secret_syntax.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <deque>
#include <string>

#include "base/blanks.h"

namespace trawl::engine {
namespace {

/// What may stand between a keyword and its secret: a level, an encoding or an algorithm.
constexpr std::string_view kModifiers =
    R"((?:(?:\d\d?a?|level \d+|enc|encrypted|clear|ascii|ascii-text|hex|hexadecimal|text|local|)"
    R"(remote|password|key|key-string|(?:hmac-|cmac-)?(?:md5|sha[\w-]*|aes[\w-]*)|scrypt|cipher|)"
    R"(simple|plain|plaintext|ciphertext|irreversible-cipher|pass-phrase|hashed|3des|cisco-type-7)\s+)*)";

constexpr std::string_view kSecret = R"(("(?:[^"\\]|\\.)*"|'[^']*'\B|\S+))";

/// What comes before a secret and its modifiers.
constexpr auto kLeads = std::to_array<std::string_view>({
    R"(\b(?:\w*passwor?d\d?|\w*passwd\d?|\w*pwd|pass-?phrase|phash|password-hash|\w*secret|wpa-psk|)"
    R"(psk|key-?string|key-octet-string|cak|text-authentication)(?:"?\s*[:=]\s*|\s+))",
    R"(\b(?:auth|authentication|privacy|pre-?shared|shared|server|private|api|encryption|config|)"
    R"(md5|enc|secondary|tertiary)-key\s+)",
    R"(\bset \S+ ENC )",
    R"(\bset-key )",
    R"(\b(?:idtoken|sap pmk|msdp password peer \S+|key \d+ size \d+bit) )",
    R"(\bprofile create .* (?:pap|chap|pap_chap) \S+ )",
    R"(^event manager environment \S*(?:pw|pass|secret|token)\S* )",
    R"(\bauthentication-key \d+ value )",
    R"(\b(?:snmp-)?community-string\s+)",
    R"(\bsnmp-agent community (?:read|write) )",
    R"(\b(?:ip ospf authentication-key|authentication-mode \S+|key-string) \d{1,3} )",
    R"(\bauthentication (?:ietf-md5 key-string|key|text|simple)\s+)",
    R"(\b(?:failover(?: ipsec)?|pac|client \S+|ospf authentication) key\s+)",
    R"(\bntp (?:server|peer) .*\bmd5 )",
    R"(\bsession-key \S+ (?:ah \d+|esp \d+ (?:cipher|authenticator)) )",
    R"(\bsession-key .* authenticator )",
    R"(\bencryption (?:ipsec )?spi \d+ esp .*\b(?:md5|sha1) )",
    R"(\bencryption (?:ipsec )?spi \d+ esp (?:aes-cbc \d+|\S+) )",
    R"(\bsnmp-server host .* community )",
    R"(\b(?:authentication|message-digest)-key \d+ (?:type )?[\w-]+ (?:value )?)",
    R"((?:^|\b(?:tacacs|radius|server-private|server|isakmp|pre-shared-key|set|md5 \d+)\b.*\s)key\s+)",
    R"(\b(?:standby|vrrp|glbp|nhrp)(?: \d+)? (?:peer )?authentication\s+)",
    R"(^authentication (?:text|md5|sha1)\s+)",
    R"(\bauthentication (?:ipsec )?spi \d+ \S+ )",
    R"(\bsnmp-server user .*\bauth \S+ (?:\S+ )?(?:3?des(?:56)?|aes ?\d+) )",
    R"(\bsnmp(?:-server)? (?:mib )?(?:community(?:-map)?|readonly-community|trap-group)\s+)",
    R"(\b(?:r[ow]community6?|community(?:[- ](?:name|string|index|securityname)):?)\s+)",
    R"(\bsnmp-server host \S+ (?:(?:traps|informs|(?:use-|filter-)?vrf \S+|version \S+|)"
    R"(auth|noauth|priv|udp-port \d+|(?:\d+\.){3}\d+|poll|trap|community) )*)",
    R"(\bsnmp-server user .*\bauth \S+ )",
    R"(\bsnmp-server user .*\bpriv (?:(?:3?des|aes)\S* )?(?:(?:128|192|256) )?)",
});

/// Secrets that need no lead, or are told by what follows: in each, the one group.
constexpr auto kShapes = std::to_array<std::string_view>({
    R"((\$(?:\d\d?[a-z]?|sha\d*|y)\$[^\s";]+))",
    R"(^key \w+ [078]a? (\S+))",
    R"(auth=key,(\S+))",
    R"((-AQ==[^\s";<]+))",
    R"(^(?:inactive: |protect: )?(?:community|trap-group) ("[^"]*"|[^\s;]+)\s*(?:[;{]|hash2?\b|$))",
    R"(\bsnmptrap .* (?:community|notify-community) ("[^"]*"|\S+))",
    R"(\b(?:v2c server \S+|security snmp|notify-)\s?community ("[^"]*"|\S+))",
    R"(\bsnmp-server community (\S+) (?i:ro|rw|view|group)\b)",
    R"(\bcom2sec6? .* (\S+)$)",
    R"(\btrap2?sink \S+ (\S+))",
    // What `show key chain`, `show standby`, `show snmp host` and `show snmp community` print.
    R"((?:-- text|Authentication text,? (?:string)?) ?("[^"]*"))",
    R"(^user: (\S+)\s+security model: v[12])",
    R"(^(\S+) {2,}(?:network|vdc)-(?:operator|admin)(?:\s|$))",
    // On IOS these run to the end of the line.
    R"(^(?:(?:enable |neighbor \S+ |username .* )?(?:password|secret)|key-string|key|)"
    R"((?:tacacs|radius)-server (?:.* )?key) 0 (\S.*?)(?: role \S+)?$)",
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

/// Lines that hold a secret only beneath a certain other line.
struct Block {
  RE2 heading;
  RE2 line;  ///< Its one group is the secret.
};

const std::array<Block, 3>& blocks() {
  static const std::array<Block, 3> kBlocks = {{
      {R"(config (?:system|switch-controller|wireless-controller) snmp[ -]community)",
       R"(set name ("[^"]*"|\S+))"},
      {R"((?:tacacs|radius) server \S+)", R"(key (\d+))"},
      {R"((?:hsrp|vrrp) \d+(?: \S+)*)", R"(authentication (\S+))"},
  }};
  return kBlocks;
}

/// Words of configurations and of prose that follow a lead without being a secret.
bool is_keyword(std::string_view word) {
  static const RE2 kKeywords(
      R"((?i)[\[\]{};:=*]*|chain|key-chain|address|hostname|encryption|encrypt|policy|minimum|min-length|)"
      R"(strength-check|secure-mode|prompt|recovery|type|mode|md5|source-interface|(?:use-)?vrf|)"
      R"(ro|rw|--|peer|is|are|was|has|of|on|in|for|to|and|or|with|without|that|not|must|should|found|missing)");
  return RE2::FullMatch(word, kKeywords);
}

/// Whether a line only gives the number of a key, as `key 1` and `ntp server x key 1` do.
bool only_numbers_a_key(std::string_view line) {
  static const RE2 kNumbered(
      R"((?:key \d{1,4}\s*[;{]?|(?:.*\bntp (?:server|peer)|server \S+ key \d+)"
      R"((?:;| prefer| version| source| minpoll| iburst|$)).*))");
  return RE2::FullMatch(line, kNumbered);
}

/// On IOS, a secret in the clear runs to the end of its line. Empty unless it has several words.
std::string_view secret_phrase(std::string_view line) {
  static const RE2 kPhrase(R"((?:(?:enable |neighbor \S+ |username .* )?password|key-string|)"
                           R"((?:(?:tacacs|radius)-server (?:.* )?)?key) (([^\s"]\S* )(\S+).*))");
  static const RE2 kModifier(std::string(kModifiers) + "|level |config-key ");
  static const RE2 kOption(
      R"(\d+|[{;]|(?:nt-)?encrypted|pbkdf2|role|privilege|hash2?|timeout|retransmit)");
  re2::StringPiece phrase;
  std::string first;
  std::string second;
  const bool found = RE2::FullMatch(line, kPhrase, &phrase, &first, &second) &&
                     !RE2::FullMatch(first, kModifier) && !is_keyword(trim(first)) &&
                     !RE2::FullMatch(second, kOption);
  return found ? std::string_view(phrase.data(), phrase.size()) : std::string_view();
}

std::string_view unquoted(std::string_view secret) {
  if (secret.size() > 1 && secret.ends_with(';')) secret.remove_suffix(1);
  const bool quoted = secret.size() > 1 && secret.starts_with('"') && secret.ends_with('"');
  return quoted ? secret.substr(1, secret.size() - 2) : secret;
}

}  // namespace

std::vector<std::string_view> find_secrets(std::string_view line) {
  static const RE2 kAnySign(
      R"((?i)pass|pwd|phash|secret|key|psk|auth|communit|snmp|spi |\$|://|)"
      R"(cak |enc |-AQ==|com2sec|token|pmk |_pw|ap |-operator|-admin|model: v|trap-group|sink |md5 )");
  std::vector<std::string_view> secrets;
  if (!RE2::PartialMatch(line, kAnySign) || only_numbers_a_key(line)) return secrets;
  if (const std::string_view phrase = secret_phrase(line); !phrase.empty())
    secrets.push_back(phrase);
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

bool heads_secrets(std::string_view line) {
  return std::ranges::any_of(
      blocks(), [&](const Block& block) { return RE2::FullMatch(line, block.heading); });
}

std::string_view secret_beneath(std::string_view heading, std::string_view line) {
  for (const Block& block : blocks()) {
    re2::StringPiece found;
    if (RE2::FullMatch(line, block.line, &found) && RE2::FullMatch(heading, block.heading)) {
      return unquoted({found.data(), found.size()});
    }
  }
  return {};
}

bool is_secret_column(std::string_view name, std::string_view value) {
  static const RE2 kName(
      R"((?i)(?:password|passwd|passphrase|secret|psk|shared.?key|community(?:.?string)?)$)");
  static const RE2 kBgpCommunity(R"(\d+(?::\d+)+|)");
  return RE2::PartialMatch(name, kName) && !RE2::FullMatch(value, kBgpCommunity);
}

}  // namespace trawl::engine
