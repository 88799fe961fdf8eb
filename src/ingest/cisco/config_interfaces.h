#pragma once

#include "ingest/cisco/config_defaults.h"

namespace trawl::ingest::cisco {

/// Gathers the blocks that bear on interfaces, in any order, and reads them when it has them all.
class InterfaceReader {
 public:
  explicit InterfaceReader(Reading& reading) : reading_(reading), defaults_(reading) {}

  /// `block` starts after the word `interface`.
  void add_block(const Statement& block) { blocks_.push_back(block); }

  /// A port profile or template, which interfaces inherit.
  void add_profile(std::string_view name, const Statement& block) { profiles_[name] = block; }

  /// IOS XR's `router hsrp` or `router vrrp`.
  void add_gateway_block(const Statement& block) { gateway_blocks_.push_back(block); }

  InterfaceDefaults& defaults() { return defaults_; }

  void finish();

 private:
  void read_block(const Statement& block);
  void inherit_profiles(Interface& interface, const Statement& block, int depth);
  void read_settings(Interface& interface, const Statement& block);

  Reading& reading_;
  InterfaceDefaults defaults_;
  std::vector<Statement> blocks_;
  std::vector<Statement> gateway_blocks_;
  std::map<std::string_view, Statement> profiles_;
  std::vector<std::pair<Interface*, std::string>> tunnel_sources_;
};

}  // namespace trawl::ingest::cisco
