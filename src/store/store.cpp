#include "store/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/error.h"
#include "store/folder_names.h"

// A snapshot's file is named `<serial>-<name>.trawl`, and the newest has the highest serial. Names
// change only under a lock on the folder. An import also locks its own temporary file, so one that
// nobody holds was left by an import that was killed.

namespace trawl::store {
namespace {

constexpr size_t kLongestName = 200;

struct SnapshotFile {
  uint64_t serial = 0;
  std::string name;
  std::string path;
};

std::optional<SnapshotFile> parse_file_name(const std::string& folder, std::string_view file) {
  if (!file.ends_with(kExtension)) return std::nullopt;
  const std::string_view stem = file.substr(0, file.size() - kExtension.size());
  uint32_t serial = 0;
  const auto [rest, error] = std::from_chars(stem.begin(), stem.end(), serial);
  if (error != std::errc() || *rest != '-') return std::nullopt;
  return SnapshotFile{serial, std::string(rest + 1, stem.end()), join_path(folder, file)};
}

/// Oldest first.
std::vector<SnapshotFile> snapshot_files(const FileSystem& files, const std::string& folder) {
  std::vector<SnapshotFile> found;
  for (const std::string& name : files.list(folder)) {
    if (auto file = parse_file_name(folder, name)) found.push_back(std::move(*file));
  }
  std::ranges::sort(found, {},
                    [](const SnapshotFile& file) { return std::tie(file.serial, file.name); });
  return found;
}

/// The same, for a folder that must be a store.
std::vector<SnapshotFile> require_snapshots(const FileSystem& files, const std::string& folder) {
  std::vector<SnapshotFile> found = snapshot_files(files, folder);
  if (found.empty())
    throw Error(Error::Kind::kInput, folder + " is not a store: it has no snapshots");
  return found;
}

void check_name(std::string_view name) {
  const auto forbidden = [](unsigned char c) {
    return c < ' ' || c == 0x7f || c == '/' || c == '@';
  };
  if (name.size() > kLongestName || std::ranges::any_of(name, forbidden)) {
    throw Error(Error::Kind::kUsage,
                fmt::format("a snapshot's name cannot hold `/`, `@` or control characters, or be "
                            "longer than {} bytes",
                            kLongestName));
  }
}

/// One import's changes to a store, which are undone unless they are committed.
class Addition {
 public:
  Addition(const FileSystem& files, const std::string& folder) : files_(files), folder_(folder) {}
  Addition(const Addition&) = delete;
  Addition& operator=(const Addition&) = delete;

  ~Addition() {
    if (!undo_.empty()) files_.remove(undo_);
    if (created_folder_) files_.remove(folder_);  // Only if it is empty.
  }

  const File& output() const { return *output_; }
  const File& scratch() const { return *scratch_; }

  void begin() {
    created_folder_ = files_.create_folder(folder_);
    const File lock = locked_folder();
    require_store_or_empty();
    remove_leftovers();
    const std::string prefix = join_path(folder_, kTemporaryPrefix);
    output_ = files_.create_unique(prefix);
    undo_ = output_->path();
    output_->lock();
    scratch_ = files_.create_unique(prefix);
    files_.remove(scratch_->path());
  }

  /// In place of `begin`, for an output that has been written elsewhere.
  void begin_with(const std::string& path) {
    created_folder_ = files_.create_folder(folder_);
    require_store_or_empty();
    output_ = files_.open(path);
    undo_ = path;
  }

  void commit(const StoredSnapshot& added) {
    scratch_.reset();
    // Sync first: after a power cut, a name must never lead to bytes that did not reach the disk.
    output_->sync();
    const File lock = locked_folder();
    // Again, since an import that was killed just before this one may still have held its lock.
    remove_leftovers();
    const std::vector<SnapshotFile> others = snapshot_files(files_, folder_);
    const auto namesake = std::ranges::find(others, added.name, &SnapshotFile::name);
    if (namesake != others.end() && !may_replace(*namesake, added.summary.id)) {
      throw Error(Error::Kind::kUsage,
                  fmt::format("{} has another snapshot named {}", folder_, added.name));
    }
    const uint64_t serial = others.empty() ? 1 : others.back().serial + 1;
    std::string path =
        join_path(folder_, fmt::format("{:06}-{}{}", serial, added.name, kExtension));
    files_.rename(undo_, path);
    undo_ = std::move(path);
    lock.sync();
    if (created_folder_) files_.open(join_path(folder_, "..")).sync();
    undo_.clear();
    created_folder_ = false;
    if (namesake != others.end()) files_.remove(namesake->path);
  }

 private:
  File locked_folder() const {
    File folder = files_.open(folder_);
    folder.lock();
    return folder;
  }

  void require_store_or_empty() const {
    const std::vector<std::string> names = files_.list(folder_);
    if (!std::ranges::all_of(names, is_bookkeeping) && snapshot_files(files_, folder_).empty()) {
      throw Error(Error::Kind::kInput,
                  folder_ + " is neither a store nor empty; import into a new folder");
    }
  }

  void remove_leftovers() const {
    for (const std::string& name : files_.list(folder_)) {
      if (!name.starts_with(kTemporaryPrefix)) continue;
      const std::string path = join_path(folder_, name);
      try {
        if (files_.open(path).try_lock()) files_.remove(path);
      } catch (const Error&) {
        // An import that has just failed removes its own file, without the folder's lock.
        if (files_.status(path).kind != FileKind::kMissing) throw;
      }
    }
  }

  /// Whether nothing is lost if `file` gives way to the snapshot with this id.
  bool may_replace(const SnapshotFile& file, const std::string& id) const {
    return file.name == id || Snapshot::open(files_.open(file.path))->summary().id == id;
  }

  const FileSystem& files_;
  const std::string& folder_;
  bool created_folder_ = false;
  std::string undo_;  ///< The output's path, until it is there to stay.
  std::optional<File> output_;
  std::optional<File> scratch_;
};

}  // namespace

bool Store::exists() const {
  return files_.status(folder_).kind == FileKind::kFolder &&
         !snapshot_files(files_, folder_).empty();
}

std::vector<StoredSnapshot> Store::list() const {
  std::vector<StoredSnapshot> snapshots;
  for (const SnapshotFile& file : require_snapshots(files_, folder_)) {
    snapshots.push_back({file.name, Snapshot::open(files_.open(file.path))->summary()});
  }
  return snapshots;
}

std::shared_ptr<const Snapshot> Store::open(std::string_view name) const {
  const std::vector<SnapshotFile> found = require_snapshots(files_, folder_);
  const auto open_file = [&](const SnapshotFile& file) {
    return Snapshot::open(files_.open(file.path));
  };
  if (name.empty()) return open_file(found.back());
  const auto named = std::ranges::find(found, name, &SnapshotFile::name);
  if (named != found.end()) return open_file(*named);
  for (const SnapshotFile& file : found) {
    if (auto snapshot = open_file(file); snapshot->summary().id == name) return snapshot;
  }
  throw Error(Error::Kind::kInput, fmt::format("{} has no snapshot named {}; its newest is {}",
                                               folder_, name, found.back().name));
}

StoredSnapshot Store::add(const std::string& name, const Write& write) const {
  check_name(name);
  Addition addition(files_, folder_);
  addition.begin();
  write(addition.output(), addition.scratch());
  const SnapshotSummary summary = Snapshot::open(addition.output())->summary();
  StoredSnapshot added{name.empty() ? summary.id : name, summary};
  addition.commit(added);
  return added;
}

StoredSnapshot Store::take(const Store& scratch) const {
  const SnapshotFile file = require_snapshots(files_, scratch.folder_).back();
  Addition addition(files_, folder_);
  addition.begin_with(file.path);
  StoredSnapshot added{file.name, Snapshot::open(addition.output())->summary()};
  addition.commit(added);
  return added;
}

}  // namespace trawl::store
