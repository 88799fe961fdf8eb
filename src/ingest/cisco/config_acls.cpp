#include "ingest/cisco/config_acls.h"

#include <algorithm>

#include "ingest/cisco/config_packet_match.h"

namespace trawl::ingest::cisco {
namespace {

struct AccessList {
  std::string_view name;
  bool v6 = false;
  std::multimap<uint64_t, AclRule> rules;  ///< By sequence number.
  uint64_t last_sequence = 0;
  std::string_view remark;  ///< The one just read, which describes the next rule.
};

struct Lists {
  Reading& reading;
  ObjectGroups groups;
  std::vector<AccessList> all;
  std::map<std::pair<bool, std::string_view>, size_t> by_name;

  AccessList& named(bool v6, std::string_view name) {
    const auto [place, added] = by_name.try_emplace({v6, name}, all.size());
    return added ? all.emplace_back(AccessList{name, v6}) : all[place->second];
  }
};

/// A rule without a number goes at the end.
uint64_t take_sequence(AccessList& list, Words& words) {
  constexpr uint64_t kStep = 10;
  words.take("seq|sequence");
  const std::optional<uint32_t> given = words.take_number();
  const uint64_t sequence = given ? *given : list.last_sequence + kStep;
  if (words.peek() != "remark") list.last_sequence = std::max(list.last_sequence, sequence);
  return sequence;
}

void read_entry(Lists& lists, AccessList& list, const Statement& entry) {
  Words words = entry.words;
  if (!starts_with_digit(words.peek()) &&
      !is_one_of(words.peek(), "permit|deny|remark|evaluate|dynamic|seq|sequence")) {
    return;
  }
  const uint64_t sequence = take_sequence(list, words);
  if (words.take("remark")) {
    list.remark = words.text();
    return;
  }
  const bool dynamic = words.peek() == "dynamic";
  while (dynamic && !words.empty() && !is_one_of(words.peek(), "permit|deny")) words.take();
  const std::string_view verb = words.take();
  std::vector<PacketMatch> matches;
  if (verb == "evaluate") matches.push_back({.v6 = list.v6, .over_approximated = true});
  if (is_one_of(verb, "permit|deny")) matches = read_packet_matches(words, list.v6, lists.groups);
  if (matches.empty())
    return lists.reading.report(entry, "this access-list entry is not understood");
  const Constant refusal = verb == "deny" ? "DENY" : "EVALUATE";
  for (PacketMatch& match : matches) {
    match.over_approximated = match.over_approximated || dynamic;
    list.rules.emplace(sequence, AclRule{.acl = std::string(list.name),
                                         .lines = {entry.line},
                                         .action = verb == "permit" ? "PERMIT" : refusal,
                                         .description = std::string(list.remark),
                                         .match = std::move(match)});
  }
  list.remark = {};
}

void read_list(Lists& lists, Match& m) {
  AccessList& list = lists.named(m.word() == "ipv6", m.word(1));
  read_entry(lists, list, m.tail());
  m.statement.for_each_child([&](const Statement& entry) { read_entry(lists, list, entry); });
}

/// Other numbers are for MAC addresses and older protocols.
bool is_for_ip(std::string_view name) {
  const Token token{name};
  const uint32_t number = Words({&token, 1}).take_number().value_or(0);
  return number < 200 || number >= 1300;
}

}  // namespace

void AclReader::finish() {
  static const Rules<Lists> kRules{
      {"[ip|ipv4|ipv6] access-list resequence|logging|log-update|persistent|helper|role-based|"
       "match-local-traffic|compiled|rate-limit|dynamic-extended|maximum|icmp-off"},
      {"{ip|ipv4|ipv6} access-list [standard|extended] {word}", read_list},
      {"[{ip}] access-list {word}",
       [](Lists& lists, Match& m) {
         if (is_for_ip(m.word(1))) read_list(lists, m);
       }},
  };
  Lists lists{reading_};
  for (const Statement& statement : statements_) {
    if (statement.words.peek() != "object-group") continue;
    Words words = statement.words;
    words.take();
    words.take("network|service|port|ip|ipv6|v6-network|v6-service");
    if (!words.peek(1).empty()) words.take("address|port|ipv4|ipv6");
    lists.groups[words.peek()] = statement;
  }
  for (const Statement& statement : statements_) kRules.apply(lists, statement);
  for (AccessList& list : lists.all) {
    for (auto& [sequence, rule] : list.rules) reading_.model.acl_rules.push_back(std::move(rule));
  }
}

}  // namespace trawl::ingest::cisco
