#pragma once

#include <atomic>

#include "ingest/ingest.h"

namespace trawl::server {

/// An archive on its way into a store. It lies in a temporary file there, and is only ever unpacked
/// into memory, so the paths in it reach no file.
class Upload {
 public:
  static constexpr size_t kMostAtOnce = 4;

  /// `under_way` counts the uploads that there are. Throws a Rejection if they are too many.
  Upload(std::string store, std::atomic<size_t>& under_way);
  Upload(const Upload&) = delete;
  ~Upload();

  void append(std::string_view bytes);

  /// All that was appended.
  Mapping content() const { return file_->map(); }

  /// Drops all but a part of the content.
  void keep_only(std::string_view part);

  /// Throws a Rejection if the archive or the name will not do. No message has the server's paths.
  ingest::Imported import(const std::string& name, const ingest::Options& options) const;

 private:
  void start_file();
  std::string without_paths(std::string text) const;

  std::string store_;
  std::unique_ptr<std::atomic<size_t>, void (*)(std::atomic<size_t>*)> place_;
  std::optional<File> file_;
  std::string path_;
  uint64_t size_ = 0;
};

}  // namespace trawl::server
