#include "ingest/capture/source_tree.h"

#include <algorithm>
#include <optional>
#include <set>

namespace trawl::ingest {
namespace {

class DiskTree final : public SourceTree {
 public:
  DiskTree(const std::string& path, const FileSystem& system, const StopSignal& stop)
      : system_(system), stop_(stop) {
    const FileStatus status = system.status(path);
    if (status.kind == FileKind::kFolder) {
      root = path;
      folders_seen_.insert(status.identity);
      add_folder("");
      return;
    }
    root = path.substr(0, path.size() - file_name(path).size());
    is_one_file = true;
    if (status.kind != FileKind::kFile) piped_ = system.read(path);
    files.push_back({std::string(file_name(path)), piped_ ? piped_->size() : status.size});
  }

  std::string read(const SourceFile& file, size_t limit) const override {
    return piped_ ? piped_->substr(0, limit) : system_.open(label(file)).read_rest(limit);
  }

 private:
  void add_folder(const std::string& folder) {
    stop_.check();
    for (const std::string& name : system_.list(join_path(root, folder))) {
      const std::string path = join_path(folder, name);
      try {
        add_entry(path);
      } catch (const Error& error) {
        if (error.kind() != Error::Kind::kInput) throw;
        leave_out(path, Note::Kind::kWarning, error.what());
      }
    }
  }

  void add_entry(const std::string& path) {
    if (const std::string_view reason = reason_to_leave_out(file_name(path)); !reason.empty()) {
      return leave_out(path, Note::Kind::kSkipped, std::string(reason));
    }
    const FileStatus status = system_.status(join_path(root, path));
    switch (status.kind) {
      case FileKind::kFile: return files.push_back({path, status.size});
      case FileKind::kMissing: return leave_out(path, Note::Kind::kWarning, "a broken link");
      case FileKind::kOther: return leave_out(path, Note::Kind::kSkipped, "not a regular file");
      case FileKind::kFolder:
        if (folders_seen_.insert(status.identity).second) return add_folder(path);
        return leave_out(path, Note::Kind::kSkipped, "the same folder as one already read");
    }
  }

  void leave_out(const std::string& path, Note::Kind kind, std::string reason) {
    left_out.push_back({.file = join_path(root, path), .kind = kind, .reason = std::move(reason)});
  }

  const FileSystem& system_;
  const StopSignal& stop_;
  std::set<std::pair<uint64_t, uint64_t>> folders_seen_;
  std::optional<std::string> piped_;  ///< A pipe can be read only once.
};

class EmbeddedTree final : public SourceTree {
 public:
  EmbeddedTree(std::string_view top, std::span<const EmbeddedFile> embedded) : embedded_(embedded) {
    root = top;
    for (const EmbeddedFile& file : embedded) {
      files.push_back({std::string(file.path.substr(root.size() + 1)), file.text.size()});
    }
  }

  std::string read(const SourceFile& file, size_t limit) const override {
    const auto found = std::ranges::find(embedded_, label(file), &EmbeddedFile::path);
    return std::string(found->text.substr(0, limit));
  }

 private:
  std::span<const EmbeddedFile> embedded_;
};

}  // namespace

std::string_view reason_to_leave_out(std::string_view name) {
  if (name.starts_with('.')) return "hidden";
  const bool foreign = name == "CVS" || name == "__MACOSX" || name.ends_with(".git");
  return foreign ? "another program's own files" : "";
}

std::unique_ptr<SourceTree> tree_on_disk(const std::string& path, const FileSystem& files,
                                         const StopSignal& stop) {
  return std::make_unique<DiskTree>(path, files, stop);
}

std::unique_ptr<SourceTree> embedded_tree(std::string_view root,
                                          std::span<const EmbeddedFile> files) {
  return std::make_unique<EmbeddedTree>(root, files);
}

}  // namespace trawl::ingest
