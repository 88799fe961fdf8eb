#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/query.h"

namespace trawl::engine {

struct QueryFile {
  std::string path;  ///< `-` is standard input.
  std::string root;  ///< The folder that it was found in or under; empty if the user named it.

  /// Throws an Error of kind kInput.
  QueryText read() const;

  /// `options` with `root` as the first library, so that a folder's queries can share modules.
  QueryOptions with_root(QueryOptions options) const;
};

/// Each path, or for a folder every `.nqe` file in and under it that is not hidden, in order of
/// name. Throws an Error of kind kInput for a folder that has none.
std::vector<QueryFile> list_query_files(std::span<const std::string> paths);

}  // namespace trawl::engine
