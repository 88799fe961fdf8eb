#include "server/upload.h"

#include <fmt/core.h>

#include "server/rejection.h"
#include "server/warning.h"
#include "store/folder_names.h"

namespace trawl::server {

Upload::Upload(std::string store, std::atomic<size_t>& under_way)
    : store_(std::move(store)), place_(&under_way, [](std::atomic<size_t>* count) { --*count; }) {
  if (++under_way > kMostAtOnce) {
    throw Rejection(Rejection::kTooMany, fmt::format("{} uploads are under way.", kMostAtOnce));
  }
  start_file();
}

Upload::~Upload() { local_files().remove(path_); }

void Upload::start_file() {
  const File folder = local_files().open(store_);
  folder.lock();
  if (file_) local_files().remove(path_);
  file_ = local_files().create_unique(join_path(store_, store::kTemporaryPrefix));
  file_->lock();
  // Any archive's extension will do: its content tells what kind it is.
  path_ = file_->path() + ".zip";
  local_files().rename(file_->path(), path_);
  size_ = 0;
}

void Upload::append(std::string_view bytes) {
  try {
    file_->write_at(size_, bytes);
  } catch (const Error& error) {
    warn(error.what());
    throw;
  }
  size_ += bytes.size();
}

void Upload::keep_only(std::string_view part) {
  start_file();
  append(part);
}

ingest::Imported Upload::import(const std::string& name, const ingest::Options& options) const {
  try {
    ingest::Imported imported = ingest::import_snapshot(path_, store_, name, options);
    for (ingest::Note& note : imported.report.notes) {
      note.file = without_paths(note.file);
      note.reason = without_paths(note.reason);
    }
    return imported;
  } catch (const Error& error) {
    throw Rejection(Rejection::kBadRequest, "The import failed: " + without_paths(error.what()));
  }
}

std::string Upload::without_paths(std::string text) const {
  for (const auto& [path, word] : {std::pair(path_, "upload"), {store_, "the store"}}) {
    for (size_t at = 0; (at = text.find(path, at)) != text.npos; ++at) {
      text.replace(at, path.size(), word);
    }
  }
  return text;
}

}  // namespace trawl::server
