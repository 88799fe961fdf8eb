#include "semantic/model.h"

#include <algorithm>

#include "value/type.h"

namespace trawl::semantic {

std::string rows_of_extension(std::string_view name) {
  return "network.extensions." + field_name_text(name) + ".value";
}

bool Audience::has(const Role& role) const {
  return !roles || !role || std::ranges::count(*roles, *role) > 0;
}

}  // namespace trawl::semantic
