#include "base/spill_file.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/error.h"

namespace trawl {
namespace {

template <class Action>
auto or_cannot_spill(Action action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error(
        Error::Kind::kRun,
        fmt::format("the query outgrew its memory, and {}; allow it more memory, or set TMPDIR",
                    error.what()));
  }
}

File create_file() {
  const char* folder = std::getenv("TMPDIR");
  return local_files().create_nameless(folder != nullptr && *folder != 0 ? folder : "/var/tmp");
}

uint64_t whole_pages(uint64_t bytes) {
  static const auto kPage = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  return (bytes + kPage - 1) / kPage * kPage;
}

}  // namespace

SpillFile::SpillFile() : file_(or_cannot_spill(create_file)) {}

SpillFile::~SpillFile() = default;

uint64_t SpillFile::append(std::string_view bytes) {
  std::unique_lock lock(mutex_);
  const uint64_t offset = std::exchange(end_, end_ + bytes.size());
  lock.unlock();
  or_cannot_spill([&] { file_.write_at(offset, bytes); });
  return offset;
}

void SpillFile::read(uint64_t offset, std::span<char> out) const {
  or_cannot_spill([&] {
    if (file_.read_at(offset, out) == out.size()) return;
    throw Error(Error::Kind::kInput, "its temporary file was cut short");
  });
}

void* SpillFile::map(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  const Extent extent{whole_pages(end_), whole_pages(bytes)};
  void* memory = or_cannot_spill([&] { return file_.map_new_part(extent.offset, extent.bytes); });
  end_ = extent.offset + extent.bytes;
  extents_.emplace(memory, extent);
  if (!shedder_.joinable()) {
    shedder_ = std::jthread([this](const std::stop_token& stop) { keep_shedding(stop); });
  }
  return memory;
}

bool SpillFile::unmap(void* memory) {
  const std::scoped_lock lock(mutex_);
  const auto extent = extents_.extract(memory);
  if (extent.empty()) return false;
  munmap(memory, extent.mapped().bytes);
  file_.discard_part(extent.mapped().offset, extent.mapped().bytes);
  return true;
}

void SpillFile::shed_if_due() {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) shed_pages();
}

/// Loses nothing: a page that is needed comes back from the file. The pauses keep the cost of that
/// to a small share of the time.
void SpillFile::shed_pages() {
  constexpr auto kLeastPause = std::chrono::microseconds(300);
  constexpr auto kLongestPause = std::chrono::milliseconds(1);
  constexpr int kPauseFactor = 3;
  const auto start = std::chrono::steady_clock::now();
  if (start < shed_at_) return;
  for (const auto& [memory, extent] : extents_) madvise(memory, extent.bytes, MADV_DONTNEED);
  const auto end = std::chrono::steady_clock::now();
  // A longer pause leaves more to shed, so only the number of calls may lengthen it without bound.
  const std::chrono::nanoseconds longest =
      kLongestPause + std::ssize(extents_) * std::chrono::microseconds(2);
  shed_at_ = end + kLeastPause + std::min((end - start) * kPauseFactor, longest);
}

void SpillFile::keep_shedding(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    shed_pages();
    pause_.wait_until(lock, stop, std::chrono::steady_clock::time_point(shed_at_),
                      [] { return false; });
  }
}

}  // namespace trawl
