// Reads zip and tar archives with libarchive.

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <cerrno>
#include <clocale>
#include <memory>
#include <stdexcept>
#include <vector>

#include "modules/unpack.h"

namespace trawl::modules {
namespace {

constexpr size_t kBlockBytes = size_t{64} << 10;

/// libarchive gives names in the encoding of the thread's locale, and drops those that do not fit.
class Utf8Locale {
 public:
  Utf8Locale() : utf8_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(utf8_)) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    uselocale(before_);
    if (utf8_ != nullptr) freelocale(utf8_);
  }

 private:
  locale_t utf8_;
  locale_t before_;
};

/// Feeds libarchive a gzip file through zlib, which tests the checksum that libarchive ignores.
class GzipInput {
 public:
  explicit GzipInput(const char* path) : file_(gzopen(path, "rbe"), gzclose) {}

  bool is_gzip() const { return file_ != nullptr && gzdirect(file_.get()) == 0; }

  static la_ssize_t read(archive* reader, void* self, const void** block) {
    auto& input = *static_cast<GzipInput*>(self);
    *block = input.block_.data();
    const int size = gzread(input.file_.get(), input.block_.data(), kBlockBytes);
    int status = Z_OK;
    gzerror(input.file_.get(), &status);
    if (status == Z_OK) return size;
    archive_set_error(reader, EILSEQ, "it is damaged or cut short");
    return ARCHIVE_FATAL;
  }

  /// The checksum comes after the padding that follows the last entry.
  bool ends_well(archive* reader) {
    constexpr int kMostPaddingBlocks = 1024;
    const void* block = nullptr;
    la_ssize_t size = 1;
    for (int i = 0; i < kMostPaddingBlocks && size > 0; ++i) size = read(reader, this, &block);
    return size == 0;
  }

 private:
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
  std::vector<char> block_ = std::vector<char>(kBlockBytes);
};

[[noreturn]] void fail(archive* reader) {
  const char* reason = archive_error_string(reader);
  throw std::runtime_error(reason != nullptr ? reason : "the archive is damaged");
}

void copy_content(archive* reader, std::vector<char>& block, EntrySink& sink) {
  while (const la_ssize_t size = archive_read_data(reader, block.data(), block.size())) {
    if (size < 0) fail(reader);
    sink.append({block.data(), static_cast<size_t>(size)});
  }
}

/// Returns whether its content is wanted.
bool announce(archive_entry* entry, EntrySink& sink) {
  const char* path = archive_entry_pathname(entry);
  if (path == nullptr) throw std::runtime_error("the name of an entry cannot be read");
  if (const char* original = archive_entry_hardlink(entry)) {
    sink.add_copy(path, original);
  } else if (archive_entry_filetype(entry) == AE_IFDIR) {
    sink.add_folder(path);
  } else if (archive_entry_filetype(entry) != AE_IFREG) {
    sink.leave_out(path, "a link or special file, which is not followed");
  } else if (archive_entry_is_encrypted(entry) != 0) {
    throw std::runtime_error("it is encrypted; unpack it first");
  } else {
    return sink.begin_file(path, archive_entry_size(entry));
  }
  return false;
}

}  // namespace
}  // namespace trawl::modules

void trawl_unpack(const char* path, const char* /*revision*/, trawl::modules::EntrySink& sink) {
  using namespace trawl::modules;
  const Utf8Locale locale;
  GzipInput gzip(path);
  const std::unique_ptr<archive, decltype(&archive_read_free)> owner(archive_read_new(),
                                                                     archive_read_free);
  archive* reader = owner.get();
  // Some of the other filters would run a program.
  for (const auto support : {archive_read_support_format_zip_seekable,
                             archive_read_support_format_tar, archive_read_support_filter_bzip2,
                             archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
    support(reader);
  }
  const int opened = gzip.is_gzip()
                         ? archive_read_open(reader, &gzip, nullptr, GzipInput::read, nullptr)
                         : archive_read_open_filename(reader, path, kBlockBytes);
  if (opened != ARCHIVE_OK) fail(reader);
  std::vector<char> block(kBlockBytes);
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail(reader);
    if (announce(entry, sink)) copy_content(reader, block, sink);
  }
  if (gzip.is_gzip() && !gzip.ends_well(reader)) fail(reader);
}
