#pragma once

#include <string_view>

/// What a store's folder holds.
namespace trawl::store {

/// Ends the name of each snapshot's file.
inline constexpr std::string_view kExtension = ".trawl";

/// Starts the name of a file that is being written. Its writer creates it under the folder's lock
/// and keeps it locked; the next import removes any that nobody holds.
inline constexpr std::string_view kTemporaryPrefix = ".trawl-import-";

/// What users change (see src/state). SQLite's side files start with the same name.
inline constexpr std::string_view kStateFile = "state.sqlite";

/// Has a folder for each secondary index.
inline constexpr std::string_view kIndexFolder = "indexes";

/// Whether a folder that holds only such files may still become a store.
inline bool is_bookkeeping(std::string_view name) {
  return name.starts_with(kTemporaryPrefix) || name.starts_with(kStateFile);
}

}  // namespace trawl::store
