#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::juniper {

/// Reads firewall filters, and the prefix lists that they refer to.
class FilterReader {
 public:
  explicit FilterReader(Reading& reading) : filters_{reading} {}

  /// A statement that starts with `firewall` or `policy-options`.
  void read(const Statement& statement);

  void finish();

  struct Addresses {
    std::vector<IpSubnet> subnets;
    std::vector<std::string_view> lists;
  };

  struct Term {
    AclRule rule;
    Addresses sources;
    Addresses destinations;
    Addresses either_address;
    std::optional<NumberSet> either_port;
  };

  struct Filters {
    Reading& reading;
    std::vector<Term> terms;
    /// By family, filter and name.
    std::map<std::tuple<bool, std::string_view, std::string_view>, size_t> term_numbers;
    /// Nothing for a list that cannot be written out.
    std::map<std::string_view, std::optional<std::vector<IpSubnet>>> prefix_lists;
  };

 private:
  std::optional<std::vector<IpSubnet>> resolve(const Addresses& addresses,
                                               PacketMatch& match) const;

  Filters filters_;
};

}  // namespace trawl::ingest::juniper
