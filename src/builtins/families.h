#pragma once

#include <span>
#include <string_view>

#include "builtins/builtin.h"

namespace trawl::builtins {

struct Family {
  std::string_view title;
  std::span<const Builtin> builtins;
};

/// Where a name has overloads in several, they are tried in this order.
std::span<const Family> all_families();

// Each is defined in the file of its name.
Family operators();
Family numbers();
Family any_value();
Family strings();
Family collections();
Family aggregates();
Family addresses();
Family address_sets();
Family times();
Family patterns();
Family regexes();
Family templates();
Family sets();

}  // namespace trawl::builtins
