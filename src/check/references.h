#pragma once

#include <vector>

#include "check/modules.h"

namespace trawl::check {

/// Which declarations name which, to find recursion.
class References {
 public:
  void add(const Definition& from, const Definition& to, Place place);

  /// Reports each cycle that can be reached from `starts`, and says whether there is one.
  bool report_cycles(std::span<const Definition* const> starts, const Reporter& reporter) const;

 private:
  struct Reference {
    const Definition* to;
    Place place;
  };

  std::unordered_map<const Definition*, std::vector<Reference>> from_;
};

/// `place` is where `definition` comes back to itself.
void report_recursion(const Definition& definition, Place place, const Reporter& reporter);

}  // namespace trawl::check
