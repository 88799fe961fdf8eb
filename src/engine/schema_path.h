#pragma once

#include <string>
#include <string_view>

#include "value/catalog.h"

namespace trawl::engine {

/// The part of the data model that `path` leads to. It starts at a type's name, as in `Iface.ipv4`,
/// or at `network`, which may be left out: `devices.interfaces`. Lists are stepped into.
///
/// Throws an Error of kind kUsage, with the nearest name.
Field find_in_schema(std::string_view path, const Catalog& catalog = data_model());

/// A path from `network` as an index is named by it, such as `devices.interfaces.mtu`. Throws an
/// Error of kind kUsage unless it leads to a field that an index can order.
std::string index_path(std::string_view path, const Catalog& catalog);

/// `type` without the lists around it.
TypeRef innermost(TypeRef type);

}  // namespace trawl::engine
