#include "base/file_system.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace trawl {
namespace {

[[noreturn]] void fail_call(std::string_view action, const std::string& path) {
  const std::string reason = std::generic_category().message(errno);
  throw Error(Error::Kind::kInput, fmt::format("cannot {} {}: {}", action, path, reason));
}

FileKind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return FileKind::kFile;
  return S_ISDIR(mode) ? FileKind::kFolder : FileKind::kOther;
}

}  // namespace

/// Makes a system call that returns -1 and sets `errno` when it fails.
template <class Call>
auto FileSystem::attempt(std::string_view action, const std::string& path, Call call) const {
  decltype(call()) result = -1;
  if (const int code = fault(action, path)) {
    errno = code;
    return result;
  }
  do {
    result = call();
  } while (result == -1 && errno == EINTR);
  return result;
}

template <class Call>
auto FileSystem::require(std::string_view action, const std::string& path, Call call) const {
  const auto result = attempt(action, path, call);
  if (result == -1) fail_call(action, path);
  return result;
}

File::File(File&& other) noexcept
    : system_(other.system_),
      descriptor_(std::exchange(other.descriptor_, -1)),
      path_(std::move(other.path_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(system_, other.system_);
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

uint64_t File::size() const {
  struct stat found = {};
  system_->require("examine", path_, [&] { return ::fstat(descriptor_, &found); });
  return found.st_size;
}

size_t File::read_at(uint64_t offset, std::span<char> out) const {
  size_t done = 0;
  while (done < out.size()) {
    const ssize_t count = system_->require("read", path_, [&] {
      return ::pread(descriptor_, &out[done], out.size() - done, static_cast<off_t>(offset + done));
    });
    if (count == 0) break;
    done += count;
  }
  return done;
}

std::string File::read_rest(size_t limit) const {
  constexpr size_t kSpareRoom = 4096;
  std::string bytes(std::min<size_t>(size() + kSpareRoom, limit), '\0');
  size_t done = 0;
  while (done < limit) {
    if (done == bytes.size()) bytes.resize(std::min(done * 2, limit));
    const ssize_t count = system_->require(
        "read", path_, [&] { return ::read(descriptor_, &bytes[done], bytes.size() - done); });
    if (count == 0) break;
    done += count;
  }
  bytes.resize(done);
  return bytes;
}

void File::write_at(uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = system_->require("write", path_, [&] {
      return ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    });
    bytes.remove_prefix(count);
    offset += count;
  }
}

void File::sync() const {
  system_->require("sync", path_, [&] { return ::fsync(descriptor_); });
}

Mapping File::map() const {
  const size_t bytes = size();
  if (bytes == 0) return {};
  void* data = nullptr;
  system_->require("map", path_, [&] {
    data = ::mmap(nullptr, bytes, PROT_READ, MAP_SHARED, descriptor_, 0);
    return data == MAP_FAILED ? -1 : 0;
  });
  return {{static_cast<char*>(data), [bytes](char* mapped) { ::munmap(mapped, bytes); }}, bytes};
}

void* File::map_new_part(uint64_t offset, size_t bytes) const {
  // Without the room taken first, a full disk would be a signal on some later write.
  system_->require("make room in", path_, [&] {
    errno = ::posix_fallocate(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(bytes));
    return errno == 0 ? 0 : -1;
  });
  void* data = nullptr;
  system_->require("map", path_, [&] {
    data = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_,
                  static_cast<off_t>(offset));
    return data == MAP_FAILED ? -1 : 0;
  });
  return data;
}

void File::discard_part(uint64_t offset, size_t bytes) const noexcept {
  system_->attempt("free room in", path_, [&] {
    return ::fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                       static_cast<off_t>(offset), static_cast<off_t>(bytes));
  });
}

void File::lock() const {
  system_->require("lock", path_, [&] { return ::flock(descriptor_, LOCK_EX); });
}

bool File::try_lock() const {
  const auto call = [&] { return ::flock(descriptor_, LOCK_EX | LOCK_NB); };
  if (system_->attempt("lock", path_, call) == 0) return true;
  if (errno != EWOULDBLOCK) fail_call("lock", path_);
  return false;
}

FileStatus FileSystem::status(const std::string& path) const {
  struct stat found = {};
  if (attempt("examine", path, [&] { return ::stat(path.c_str(), &found); }) == 0) {
    return {kind_of(found.st_mode), static_cast<uint64_t>(found.st_size),
            std::pair(found.st_dev, found.st_ino)};
  }
  if (errno != ENOENT && errno != ENOTDIR) fail_call("examine", path);
  return {};
}

std::vector<std::string> FileSystem::list(const std::string& folder) const {
  std::unique_ptr<DIR, int (*)(DIR*)> stream(nullptr, ::closedir);
  require("list", folder, [&] {
    stream.reset(::opendir(folder.c_str()));
    return stream ? 0 : -1;
  });
  std::vector<std::string> names;
  require("list", folder, [&] {
    for (errno = 0; const dirent* entry = ::readdir(stream.get()); errno = 0) {
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
    }
    return errno == 0 ? 0 : -1;
  });
  std::ranges::sort(names);
  return names;
}

File FileSystem::open(const std::string& path) const {
  const auto call = [&] { return ::open(path.c_str(), O_RDONLY | O_CLOEXEC); };
  return {*this, require("open", path, call), path};
}

File FileSystem::standard_input() const {
  const std::string label = "standard input";
  const auto call = [] { return ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0); };
  return {*this, require("open", label, call), label};
}

File FileSystem::create_unique(const std::string& prefix) const {
  std::string path;
  const int descriptor = require("create", prefix, [&] {
    path = prefix + "XXXXXX";
    return ::mkostemp(path.data(), O_CLOEXEC);
  });
  return {*this, descriptor, path};
}

File FileSystem::create_nameless(const std::string& folder) const {
  File file = create_unique(join_path(folder, "trawl-"));
  require("remove", file.path(), [&] { return ::unlink(file.path().c_str()); });
  return file;
}

File FileSystem::create(const std::string& path) const {
  const auto call = [&] {
    return ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
  };
  return {*this, require("create", path, call), path};
}

File FileSystem::create_in_memory(const std::string& label) const {
  const auto call = [] { return ::memfd_create("trawl", MFD_CLOEXEC); };
  return {*this, require("make room for", label, call), label};
}

bool FileSystem::create_folder(const std::string& path) const {
  if (status(path).kind == FileKind::kFolder) return false;
  const size_t slash = path.rfind('/', path.find_last_not_of('/'));
  if (slash != std::string::npos && slash > 0) create_folder(path.substr(0, slash));
  if (attempt("create", path, [&] { return ::mkdir(path.c_str(), S_IRWXU); }) == 0) return true;
  if (errno != EEXIST) fail_call("create", path);
  if (status(path).kind == FileKind::kFolder) return false;
  throw Error(Error::Kind::kInput, fmt::format("{} is not a folder", path));
}

void FileSystem::rename(const std::string& from, const std::string& to) const {
  require("create", to, [&] { return std::rename(from.c_str(), to.c_str()); });
}

bool FileSystem::remove(const std::string& path) const noexcept {
  return attempt("remove", path, [&] { return std::remove(path.c_str()); }) == 0;
}

const FileSystem& local_files() {
  static const FileSystem kLocal;
  return kLocal;
}

std::string join_path(std::string_view folder, std::string_view name) {
  return fmt::format("{}{}{}", folder, folder.empty() || folder.ends_with('/') ? "" : "/", name);
}

std::string_view file_name(std::string_view path) {
  path = path.substr(0, path.find_last_not_of('/') + 1);
  return path.substr(path.rfind('/') + 1);
}

}  // namespace trawl
