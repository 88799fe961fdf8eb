#pragma once

#include <span>
#include <string>
#include <string_view>

#include "value/type.h"

namespace trawl {

/// All that compiling a query may know about the data: its types, never its values.
class Catalog {
 public:
  virtual ~Catalog() = default;

  /// The type of `network`.
  virtual TypeRef network() const = 0;

  /// The record, enum or OneOf of that name; otherwise null.
  virtual TypeRef find_type(std::string_view name) const = 0;

  virtual std::span<const TypeRef> named_types() const = 0;

  /// The paths that have an index, as in `devices.interfaces.mtu`. A view may still lack one.
  virtual std::span<const std::string> indexes() const { return {}; }

  /// The same for two catalogs only if every query compiles alike with both.
  virtual std::string_view version() const { return {}; }
};

/// The data model of network.schema. It and its types last as long as the program.
const Catalog& data_model();

}  // namespace trawl
