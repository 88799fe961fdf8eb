#pragma once

#include "ingest/model/interface.h"

namespace trawl::ingest {

/// The packets that a rule matches. A field that is not set matches anything.
struct PacketMatch {
  bool v6 = false;
  std::optional<std::vector<IpSubnet>> sources;
  std::optional<std::vector<IpSubnet>> destinations;
  std::optional<NumberSet> protocols;
  std::optional<NumberSet> source_ports;
  std::optional<NumberSet> destination_ports;
  std::optional<NumberSet> icmp_types;
  std::optional<NumberSet> icmp_codes;
  bool over_approximated = false;  ///< Whether the rule has conditions that these leave out.
};

struct AclRule {
  std::string acl;
  SourceLines lines;
  Constant action;  ///< Of AclAction.
  std::string description;
  PacketMatch match;
};

}  // namespace trawl::ingest
