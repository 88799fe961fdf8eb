#pragma once

#include <span>
#include <string_view>

#include "value/view.h"

namespace trawl::builtins {

/// What a field must meet: `field OP value`.
struct IndexTest {
  /// A comparison but `!=`; `in`, for a list or a subnet; or `holds`, for a field that is a subnet.
  std::string_view op;
  TypeRef type;  ///< Of the value.
  Word value;
};

/// Asks the index on `path` for the rows that pass one test, or two comparisons. Gives a sorted
/// list of the stored elements that those rows are or lie within, at every depth.
///
/// Gives null if there is no such index, if a value is null, or if so many rows pass that a scan is
/// quicker.
Word search_index(const View& view, std::string_view path, std::span<const IndexTest> tests,
                  Arena& arena);

}  // namespace trawl::builtins
