#include "store/indexes.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "base/error.h"
#include "store/column_tree.h"
#include "store/folder_names.h"
#include "store/index_file.h"
#include "store/sorted_rows.h"
#include "value/forwarding_view.h"

namespace trawl::store {
namespace {

/// Whoever holds the lock on an index's folder may write this file in it.
constexpr std::string_view kUnfinished = ".unfinished";

IndexFile::Subject subject_of(const Snapshot& snapshot, const std::string& path, ColumnId column) {
  return {snapshot.summary().id, path, snapshot.info(column).rows};
}

File locked(const FileSystem& files, const std::string& folder) {
  File opened = files.open(folder);
  opened.lock();
  return opened;
}

}  // namespace

class Indexes::IndexedView final : public ForwardingView {
 public:
  IndexedView(Indexes indexes, const std::shared_ptr<const Snapshot>& snapshot)
      : ForwardingView(snapshot), indexes_(std::move(indexes)), snapshot_(*snapshot) {}

  std::optional<std::vector<uint32_t>> find_rows(ColumnId column,
                                                 std::span<const ValueRange> ranges,
                                                 size_t most) const override {
    if (auto rows = inner().find_rows(column, ranges, most)) return rows;
    const IndexFile* file = file_for(column);
    if (file == nullptr) return std::nullopt;
    return search_sorted(snapshot_, column, std::bind_front(&IndexFile::row_at, file), ranges,
                         most);
  }

 private:
  /// That there is none is not remembered, since it may be being built.
  const IndexFile* file_for(ColumnId column) const {
    const std::scoped_lock lock(mutex_);
    if (const auto known = files_.find(column); known != files_.end()) return &known->second;
    std::string path = column_path(column);
    std::erase_if(path, [](char c) { return c == '[' || c == ']'; });
    if (!indexes_.bytes(path, snapshot_)) return nullptr;
    const File file = indexes_.files_.open(indexes_.file_of(path, snapshot_));
    return &files_.try_emplace(column, file, subject_of(snapshot_, path, column)).first->second;
  }

  Indexes indexes_;
  const Snapshot& snapshot_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<ColumnId, IndexFile> files_;
};

Indexes::Indexes(const std::string& store, const FileSystem& files)
    : store_(store), folder_(join_path(store, kIndexFolder)), files_(files) {}

std::vector<std::string> Indexes::paths() const {
  if (files_.status(folder_).kind != FileKind::kFolder) return {};
  std::vector<std::string> names = files_.list(folder_);
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
  return names;
}

void Indexes::declare(const std::string& path) const {
  files_.create_folder(join_path(folder_, path));
  files_.open(folder_).sync();
  files_.open(store_).sync();
}

void Indexes::build(const std::string& path, const Snapshot& snapshot) const {
  const std::optional<ColumnId> column = find_column(snapshot, path);
  if (!column) return;
  const std::vector<uint32_t> rows = sorted_rows(snapshot, *column);
  const File folder = locked(files_, join_path(folder_, path));
  const File file = files_.create(join_path(folder.path(), kUnfinished));
  try {
    IndexFile::write(file, subject_of(snapshot, path, *column), rows);
    // Sync first: after a power cut, a name must never lead to bytes that did not reach the disk.
    file.sync();
    files_.rename(file.path(), file_of(path, snapshot));
  } catch (const Error&) {
    files_.remove(file.path());
    throw;
  }
  folder.sync();
}

bool Indexes::drop(const std::string& path) const {
  if (std::ranges::count(paths(), path) == 0) return false;
  const File folder = locked(files_, join_path(folder_, path));
  for (const std::string& name : files_.list(folder.path()))
    files_.remove(join_path(folder.path(), name));
  if (!files_.remove(folder.path()))
    throw Error(Error::Kind::kInput, "cannot remove " + folder.path());
  files_.open(folder_).sync();
  return true;
}

std::optional<uint64_t> Indexes::bytes(const std::string& path, const Snapshot& snapshot) const {
  const FileStatus status = files_.status(file_of(path, snapshot));
  return status.kind == FileKind::kFile ? std::optional(status.size) : std::nullopt;
}

std::shared_ptr<const View> Indexes::attach(const std::shared_ptr<const Snapshot>& snapshot) const {
  return std::make_shared<IndexedView>(*this, snapshot);
}

std::string Indexes::file_of(const std::string& path, const Snapshot& snapshot) const {
  return join_path(join_path(folder_, path), snapshot.summary().id + ".index");
}

}  // namespace trawl::store
