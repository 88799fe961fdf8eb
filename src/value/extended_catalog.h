#pragma once

#include <memory>
#include <string>
#include <vector>

#include "value/catalog.h"

namespace trawl {

/// Data from outside the snapshot, which queries read as `network.extensions.NAME.value`.
struct Extension {
  std::string name;
  TypeRef type = nullptr;             ///< Of the value, which is never null.
  std::shared_ptr<const void> owner;  ///< Of the type.
};

/// The data model with these extensions, in this order, and these indexes.
std::shared_ptr<const Catalog> extended_catalog(std::vector<Extension> extensions,
                                                std::vector<std::string> indexes);

}  // namespace trawl
