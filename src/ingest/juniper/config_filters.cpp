#include "ingest/juniper/config_filters.h"

#include "ingest/config/service_names.h"

namespace trawl::ingest::juniper {
namespace {

using Filters = FilterReader::Filters;

struct Term {
  Reading& reading;
  FilterReader::Term& self;

  PacketMatch& match() const { return self.rule.match; }

  FilterReader::Addresses& addresses(std::string_view condition) const {
    if (condition.starts_with("source")) return self.sources;
    return condition.starts_with("destination") ? self.destinations : self.either_address;
  }
};

using NumberReader = std::optional<uint32_t> (*)(std::string_view);

/// Adds a name, a number or a range such as `1024-2047`.
void add_numbers(Term& term, const Match& m, NumberReader read, std::optional<NumberSet>& numbers) {
  const std::string_view word = m.rest.peek();
  const size_t hyphen = starts_with_digit(word) ? word.find('-') : word.npos;
  const std::optional<uint32_t> first = read(word.substr(0, hyphen));
  const std::optional<uint32_t> last = hyphen == word.npos ? first : read(word.substr(hyphen + 1));
  if (!numbers) numbers.emplace();
  if (first && last) return numbers->add(NumberSet(*first, *last));
  numbers->add(NumberSet(0, read == port_number ? UINT16_MAX : UINT8_MAX));
  term.match().over_approximated = true;
  term.reading.report(m.statement, "this value is not understood, so the term matches any");
}

template <bool kV6>
std::optional<uint32_t> icmp_type(std::string_view word) {
  const std::optional<IcmpMessage> message = icmp_message(word, kV6);
  return message ? std::optional(message->type) : std::nullopt;
}

void widen(Term& term, Match& /*m*/) { term.match().over_approximated = true; }

const Rules<Term>& term_rules() {
  static const Rules<Term> kRules{
      {"from {word} $",
       [](Term& t, Match& m) {
         // A condition by itself, rather than the heading of a block of values.
         if (!m.word().ends_with("address") && !m.word().ends_with("prefix-list")) widen(t, m);
       }},
      {"from {word} {word} except", widen},
      {"from {source-address|destination-address|address} {host}",
       [](Term& t, Match& m) { t.addresses(m.word()).subnets.push_back(m.prefix(1)); }},
      {"from {source-prefix-list|destination-prefix-list|prefix-list} {word}",
       [](Term& t, Match& m) { t.addresses(m.word()).lists.push_back(m.word(1)); }},
      {"from protocol|next-header|payload-protocol",
       [](Term& t, Match& m) { add_numbers(t, m, protocol_number, t.match().protocols); }},
      {"from source-port",
       [](Term& t, Match& m) { add_numbers(t, m, port_number, t.match().source_ports); }},
      {"from destination-port",
       [](Term& t, Match& m) { add_numbers(t, m, port_number, t.match().destination_ports); }},
      {"from port", [](Term& t, Match& m) { add_numbers(t, m, port_number, t.self.either_port); }},
      {"from icmp-type",
       [](Term& t, Match& m) {
         add_numbers(t, m, t.match().v6 ? icmp_type<true> : icmp_type<false>, t.match().icmp_types);
       }},
      {"from {word}", widen},
      {"then discard|reject", [](Term& t, Match&) { t.self.rule.action = "DENY"; }},
      {"then next term", [](Term& t, Match&) { t.self.rule.action = "EVALUATE"; }},
      {"filter", [](Term& t, Match&) { t.self.rule.action = "EVALUATE"; }},
      {"then routing-instance|next-ip|next-ip6|next-interface",
       [](Term& t, Match&) { t.self.rule.action = "PBR"; }},
  };
  return kRules;
}

void read_term(Filters& filters, Match& m) {
  const bool v6 = m.word() == "inet6";
  const auto [place, added] =
      filters.term_numbers.try_emplace({v6, m.word(1), m.word(2)}, filters.terms.size());
  if (added) {
    filters.terms.push_back({.rule = {.acl = std::string(m.word(1)),
                                      .action = "PERMIT",
                                      .description = std::string(m.word(2)),
                                      .match = {.v6 = v6}}});
  }
  Term term{filters.reading, filters.terms[place->second]};
  add_line(term.self.rule.lines, m.line(2));
  term_rules().apply(term, m.tail());
}

void add_to_list(Filters& filters, Match& m) {
  auto& list = filters.prefix_lists.try_emplace(m.word(), std::in_place).first->second;
  if (list && m.has(1)) list->push_back(m.prefix(1));
}

/// Splits each match in two, for a condition that holds of the source or of the destination.
template <class Value>
void add_either(std::vector<PacketMatch>& matches, const std::optional<Value>& value,
                std::optional<Value> PacketMatch::* source,
                std::optional<Value> PacketMatch::* destination) {
  if (!value) return;
  std::vector<PacketMatch> split;
  for (const PacketMatch& match : matches) {
    for (const auto side : {source, destination}) {
      PacketMatch& half = split.emplace_back(match);
      if (half.*side) half.over_approximated = true;
      if (!(half.*side)) half.*side = value;
    }
  }
  matches = std::move(split);
}

}  // namespace

void FilterReader::read(const Statement& statement) {
  static const Rules<Filters> kRules{
      {"firewall [family {inet|inet6}] filter {word} term {word}", read_term},
      {"policy-options prefix-list {word} apply-path|dynamic-db",
       [](Filters& f, Match& m) { f.prefix_lists[m.word()].reset(); }},
      {"policy-options prefix-list {word} [{host}] $", add_to_list},
  };
  if (filters_.reading.scope == Scope::kEverything) kRules.apply(filters_, statement);
}

std::optional<std::vector<IpSubnet>> FilterReader::resolve(const Addresses& addresses,
                                                           PacketMatch& match) const {
  if (addresses.subnets.empty() && addresses.lists.empty()) return std::nullopt;
  std::vector<IpSubnet> subnets = addresses.subnets;
  for (const std::string_view name : addresses.lists) {
    const auto list = filters_.prefix_lists.find(name);
    if (list == filters_.prefix_lists.end() || !list->second) {
      match.over_approximated = true;
      return std::nullopt;
    }
    subnets.insert(subnets.end(), list->second->begin(), list->second->end());
  }
  return subnets;
}

void FilterReader::finish() {
  for (Term& term : filters_.terms) {
    PacketMatch& whole = term.rule.match;
    whole.sources = resolve(term.sources, whole);
    whole.destinations = resolve(term.destinations, whole);
    const auto either_address = resolve(term.either_address, whole);
    std::vector<PacketMatch> matches{whole};
    add_either(matches, either_address, &PacketMatch::sources, &PacketMatch::destinations);
    add_either(matches, term.either_port, &PacketMatch::source_ports,
               &PacketMatch::destination_ports);
    for (PacketMatch& match : matches) {
      filters_.reading.model.acl_rules.emplace_back(term.rule).match = std::move(match);
    }
  }
}

}  // namespace trawl::ingest::juniper
