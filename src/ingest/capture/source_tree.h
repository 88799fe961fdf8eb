#pragma once

#include <memory>
#include <span>

#include "base/embedded_file.h"
#include "base/file_system.h"
#include "base/stop_signal.h"
#include "ingest/report.h"

namespace trawl::ingest {

struct SourceFile {
  std::string path;  ///< From the top of the tree, with `/` between its parts.
  uint64_t size = 0;
};

/// Files that may hold device data, wherever they are kept.
class SourceTree {
 public:
  virtual ~SourceTree() = default;

  /// Up to `limit` bytes from the start of a file. Safe on any thread. Throws an Error.
  virtual std::string read(const SourceFile& file, size_t limit) const = 0;

  /// What messages call a file.
  std::string label(const SourceFile& file) const { return join_path(root, file.path); }

  std::string root;
  bool is_one_file = false;       ///< Whether the user named its only file.
  std::vector<SourceFile> files;  ///< In a fixed order.
  std::vector<Note> left_out;     ///< What is not among them, and why.
};

/// Why no tree holds a file or folder of this name; empty if it may.
std::string_view reason_to_leave_out(std::string_view name);

/// A file, or all that lies in and under a folder, apart from what is hidden.
std::unique_ptr<SourceTree> tree_on_disk(const std::string& path, const FileSystem& files,
                                         const StopSignal& stop);

/// Files that are built into the program, all of whose paths start with `root` and a slash.
std::unique_ptr<SourceTree> embedded_tree(std::string_view root,
                                          std::span<const EmbeddedFile> files);

}  // namespace trawl::ingest
