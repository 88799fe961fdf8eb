#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::cisco {

/// Gathers access lists and object groups, in any order, and reads them when it has them all.
class AclReader {
 public:
  explicit AclReader(Reading& reading) : reading_(reading) {}

  /// A top-level `access-list` or `object-group`, with or without `ip` before it.
  void add(const Statement& statement) { statements_.push_back(statement); }

  void finish();

 private:
  Reading& reading_;
  std::vector<Statement> statements_;
};

}  // namespace trawl::ingest::cisco
