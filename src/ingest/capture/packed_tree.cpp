#include "ingest/capture/packed_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "base/module_entry.h"
#include "ingest/capture/command.h"
#include "modules/unpack.h"

namespace trawl::ingest {
namespace {

/// Without empty and `.` parts.
std::string tidy_path(std::string_view path) {
  std::string tidy;
  for (const std::filesystem::path& part : std::filesystem::path(path).relative_path()) {
    if (!part.empty() && part != ".") tidy = join_path(tidy, part.native());
  }
  return tidy;
}

/// The order in which a walk of the folders on disk would meet them.
struct WalkOrder {
  bool operator()(std::string_view a, std::string_view b) const {
    const auto rank = [](char c) { return c == '/' ? 0 : static_cast<unsigned char>(c); };
    return std::ranges::lexicographical_compare(a, b, {}, rank, rank);
  }
};

class PackedTree final : public SourceTree, private modules::EntrySink {
 public:
  PackedTree(const std::string& module, const std::string& path, const std::string& revision,
             const StopSignal& stop)
      : stop_(stop) {
    root = revision.empty() ? path : path + '@' + revision;
    try {
      module_entry<decltype(trawl_unpack)>(module, "trawl_unpack")(path.c_str(), revision.c_str(),
                                                                   *this);
    } catch (const Error&) {
      throw;
    } catch (const std::runtime_error& error) {
      throw Error(Error::Kind::kInput, fmt::format("cannot read {}: {}", root, error.what()));
    }
    for (const auto& [name, content] : contents_) files.push_back({name, content.size()});
  }

  std::string read(const SourceFile& file, size_t limit) const override {
    return contents_.at(file.path).substr(0, limit);
  }

 private:
  bool begin_file(std::string_view written, uint64_t size) override {
    count_bytes(size);
    const std::string path = tidy_path(written);
    if (!admit(path)) return false;
    if (contents_.contains(path)) leave_out(path, "an earlier entry of this name was replaced");
    open_ = &(contents_[path] = std::string());
    open_->reserve(counted_ = size);
    return true;
  }

  void append(std::string_view bytes) override {
    stop_.check();
    // The size that was announced may be false.
    if (const uint64_t size = open_->size() + bytes.size(); size > counted_) {
      count_bytes(size - std::exchange(counted_, size));
    }
    open_->append(bytes);
  }

  bool add_folder(std::string_view path) override { return admit(tidy_path(path)); }

  void add_copy(std::string_view path, std::string_view original) override {
    const auto found = contents_.find(tidy_path(original));
    if (found == contents_.end()) return leave_out(path, "a link to a file that was not read");
    const std::string content = found->second;
    if (begin_file(path, content.size())) append(content);
  }

  void leave_out(std::string_view written, std::string_view reason) override {
    const std::string path = tidy_path(written);
    if (admit(path))
      left_out.push_back({.file = join_path(root, path), .reason = std::string(reason)});
  }

  /// Counts an entry, and says whether it is outside all that is hidden.
  bool admit(const std::string& path) {
    stop_.check();
    if (++entries_ > kMostPackedEntries) refuse(fmt::format("{} entries", kMostPackedEntries));
    if (path.size() > kLongestPackedPath)
      refuse(fmt::format("{} bytes in a path", kLongestPackedPath));
    for (size_t end = 0; end != path.npos;) {
      const std::string_view start =
          std::string_view(path).substr(0, end = path.find('/', end + 1));
      const std::string_view reason = reason_to_leave_out(file_name(start));
      if (reason.empty()) continue;
      if (hidden_.emplace(start).second) {
        left_out.push_back({join_path(root, start), 0, Note::Kind::kSkipped, std::string(reason)});
      }
      return false;
    }
    return true;
  }

  void count_bytes(uint64_t bytes) {
    if (bytes > kMostPackedBytes - bytes_) refuse(fmt::format("{} GB", kMostPackedBytes >> 30));
    bytes_ += bytes;
  }

  [[noreturn]] static void refuse(const std::string& limit) {
    throw std::runtime_error("it holds more than " + limit + "; unpack it first");
  }

  const StopSignal& stop_;
  std::map<std::string, std::string, WalkOrder> contents_;
  std::set<std::string> hidden_;
  std::string* open_ = nullptr;
  uint64_t counted_ = 0;  ///< Of the open file's bytes.
  uint64_t bytes_ = 0;
  size_t entries_ = 0;
};

}  // namespace

bool is_archive(std::string_view path) {
  const std::string name = lower_case(path);
  return std::ranges::any_of(
      std::array{".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar.zst"},
      [&](const char* extension) { return name.ends_with(extension); });
}

std::unique_ptr<SourceTree> tree_in_archive(const std::string& path, const StopSignal& stop) {
  return std::make_unique<PackedTree>("trawl_archive.so", path, "", stop);
}

bool is_bare_repository(const std::string& path, const FileSystem& files) {
  return files.status(join_path(path, "HEAD")).kind == FileKind::kFile &&
         files.status(join_path(path, "objects")).kind == FileKind::kFolder;
}

bool is_repository(const std::string& path, const FileSystem& files) {
  return is_bare_repository(path, files) ||
         files.status(join_path(path, ".git")).kind != FileKind::kMissing;
}

std::unique_ptr<SourceTree> tree_in_repository(const std::string& path, const std::string& revision,
                                               const StopSignal& stop) {
  return std::make_unique<PackedTree>("trawl_git.so", path, revision.empty() ? "HEAD" : revision,
                                      stop);
}

}  // namespace trawl::ingest
