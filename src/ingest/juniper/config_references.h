#pragma once

#include <array>

#include "ingest/config/rules.h"

namespace trawl::ingest::juniper {

/// Notices that `set` commands, which have no closing line, stop too soon. Junos commits nothing
/// that names a policy, filter or VLAN that it lacks, and prints those after their uses.
class MissingSections {
 public:
  explicit MissingSections(Reading& into) : reading(into) {}

  void read(const Statement& statement);

  /// Reports the first use of a kind of thing of which none at all is defined.
  void finish() const;

  Reading& reading;

 private:
  enum Kind : uint8_t { kPolicy, kFilter, kVlan, kKinds };

  template <Kind kKind>
  static void use(MissingSections& self, Match& match);
  template <Kind kKind>
  static void define(MissingSections& self, Match& /*match*/);

  std::array<Token, kKinds> first_uses_;
  std::array<bool, kKinds> defined_{};
};

}  // namespace trawl::ingest::juniper
