#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trawl {

class FileSystem;

/// A file's bytes, readable for as long as a copy of this lives.
struct Mapping {
  std::shared_ptr<const char> data;
  size_t size = 0;
};

/// An open file or folder. Several threads may use it at once.
class File {
 public:
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  const std::string& path() const { return path_; }
  uint64_t size() const;

  /// Fills `out`, unless the file ends first. Returns how many bytes it read.
  size_t read_at(uint64_t offset, std::span<char> out) const;

  /// Reads to the end, or up to `limit` bytes. A pipe will do.
  std::string read_rest(size_t limit = SIZE_MAX) const;

  void write_at(uint64_t offset, std::string_view bytes) const;

  /// Returns once all that was written is on the disk.
  void sync() const;

  Mapping map() const;

  /// Takes room on the disk for a part that starts on a page, and maps it for reading and writing.
  /// The caller unmaps it.
  void* map_new_part(uint64_t offset, size_t bytes) const;

  /// Gives a part's room back, where the file system can.
  void discard_part(uint64_t offset, size_t bytes) const noexcept;

  /// Waits for an advisory lock, which lasts until the file is closed or the process ends.
  void lock() const;
  bool try_lock() const;

 private:
  friend class FileSystem;
  File(const FileSystem& system, int descriptor, std::string path)
      : system_(&system), descriptor_(descriptor), path_(std::move(path)) {}

  const FileSystem* system_;
  int descriptor_;
  std::string path_;
};

enum class FileKind : uint8_t { kMissing, kFile, kFolder, kOther };

/// What a path leads to, once symbolic links are followed.
struct FileStatus {
  FileKind kind = FileKind::kMissing;
  uint64_t size = 0;
  std::pair<uint64_t, uint64_t> identity;  ///< Equal for two paths to the same thing.
};

/// The one way to the disk. Every failure, here and in File, is an Error of kind kInput that names
/// the path. What it creates is for the owner only.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  FileStatus status(const std::string& path) const;

  /// The names in a folder, sorted.
  std::vector<std::string> list(const std::string& folder) const;

  /// Opens a file or folder for reading.
  File open(const std::string& path) const;
  File standard_input() const;
  std::string read(const std::string& path) const { return open(path).read_rest(); }

  /// Creates a file whose path is `prefix` and a few random characters.
  File create_unique(const std::string& prefix) const;

  /// Creates a file on the disk of `folder` that has no name, and so goes when it is closed.
  File create_nameless(const std::string& folder) const;

  /// Creates a file, or empties the one that is there.
  File create(const std::string& path) const;

  /// Creates a file that lives in memory. `label` stands for its path in messages.
  File create_in_memory(const std::string& label) const;

  /// Creates a folder and its parents. Returns false if it was there already.
  bool create_folder(const std::string& path) const;

  /// Replaces `to` in one step.
  void rename(const std::string& from, const std::string& to) const;

  /// Removes a file or an empty folder. Returns whether it could.
  bool remove(const std::string& path) const noexcept;

 protected:
  /// Asked before every system call. A test returns an `errno` value to make the call fail.
  virtual int fault(std::string_view /*action*/, const std::string& /*path*/) const noexcept {
    return 0;
  }

 private:
  friend class File;

  template <class Call>
  auto attempt(std::string_view action, const std::string& path, Call call) const;
  template <class Call>
  auto require(std::string_view action, const std::string& path, Call call) const;
};

/// The file system without faults.
const FileSystem& local_files();

std::string join_path(std::string_view folder, std::string_view name);

/// The last part of a path; slashes at its end do not count.
std::string_view file_name(std::string_view path);

}  // namespace trawl
