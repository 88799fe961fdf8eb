#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::cisco {

/// What an interface is where its own block does not say, which differs between platforms.
class InterfaceDefaults {
 public:
  explicit InterfaceDefaults(Reading& into) : reading(into) {}

  /// A top-level line that changes a default, such as `system default switchport`.
  void read(const Statement& statement);

  /// The `interface defaults` of EOS.
  void read_block(const Statement& block);

  /// Completes the model's interfaces, once all their blocks are read.
  void apply();

  Reading& reading;

 private:
  bool ports_are_switched() const;
  bool routed_ports_are_shut() const;
  void settle_layer(Interface& interface, bool ports_switched) const;
  bool is_shut(const Interface& interface, bool routed_ports_shut) const;

  std::optional<bool> switched_;
  bool switched_ports_shut_ = false;
  bool all_ports_shut_ = false;
  std::optional<int64_t> port_mtu_;
  std::optional<int64_t> routed_mtu_;
};

}  // namespace trawl::ingest::cisco
