#pragma once

#include "ingest/capture/source_tree.h"

// Archives and git revisions are unpacked into memory, never onto the disk. Each function throws
// an Error of kind kInput for one that is damaged or past a limit.

namespace trawl::ingest {

inline constexpr uint64_t kMostPackedBytes = uint64_t{2} << 30;
inline constexpr size_t kMostPackedEntries = 1'000'000;
inline constexpr size_t kLongestPackedPath = 1024;

/// Going by its extension.
bool is_archive(std::string_view path);
std::unique_ptr<SourceTree> tree_in_archive(const std::string& path, const StopSignal& stop);

bool is_bare_repository(const std::string& path, const FileSystem& files);
bool is_repository(const std::string& path, const FileSystem& files);

/// `revision` is as git spells it, and may name a folder: `HEAD~7:oslo`.
std::unique_ptr<SourceTree> tree_in_repository(const std::string& path, const std::string& revision,
                                               const StopSignal& stop);

}  // namespace trawl::ingest
