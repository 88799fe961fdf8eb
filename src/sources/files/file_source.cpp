#include "sources/files/file_source.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <mutex>

#include "base/blanks.h"
#include "base/decode_text.h"
#include "base/file_system.h"
#include "base/hash.h"
#include "base/line_counter.h"
#include "modules/documents.h"
#include "sources/files/columns.h"
#include "sources/files/readers.h"
#include "value/extended_catalog.h"
#include "value/json_reader.h"

namespace trawl::sources {
namespace {

struct Content {
  std::shared_ptr<TypePool> types = std::make_shared<TypePool>();
  Arena arena;
  check::TypedValue value{};
  std::string type_text;  ///< With where it may hold null.
  uint64_t hash = 0;      ///< Of the file's bytes.
};

/// Differs once a file has changed. Empty if it was written too lately for its time to tell.
std::string stamp_of(const std::string& path) {
  constexpr time_t kCoarsestClock = 2;
  struct stat status = {};
  if (::stat(path.c_str(), &status) != 0) return "";
  if (!S_ISREG(status.st_mode)) return "read once";
  if (status.st_ctim.tv_sec + kCoarsestClock >= time(nullptr)) return "";
  return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

std::string text_of(std::string bytes) {
  constexpr std::string_view kReplacement = "\ufffd";
  const bool had_one = bytes.find(kReplacement) != std::string::npos;
  std::string text = decode_text(std::move(bytes));
  const size_t flaw =
      std::min(had_one ? std::string::npos : text.find(kReplacement), text.find('\0'));
  if (flaw != std::string::npos)
    refuse_line(LineCounter(text).line_at(flaw), "this is not UTF-8; save the file as UTF-8");
  return text;
}

std::string as_array(std::string_view lines) {
  std::string array = "[";
  for (uint64_t number = 1; !lines.empty(); ++number) {
    const std::string_view line = trim(take_line(lines));
    if (line.empty()) continue;
    if (!is_json(line)) refuse_line(number, "this is not JSON");
    array.append(array.size() > 1 ? "," : "").append(line);
  }
  return array + ']';
}

check::TypedValue read_file(std::string bytes, const Reading& reading) {
  const std::string& kind = reading.source.kind;
  if (kind == "xlsx") return read_xlsx_file(bytes, reading);
  const std::string text = text_of(std::move(bytes));
  if (kind == "csv") return read_csv_file(text, reading);
  if (kind == "xml") return read_xml_file(text, reading);
  try {
    const check::TypedValue value = check::read_json_literal(kind == "json" ? text : as_array(text),
                                                             reading.types, reading.arena);
    if (value.word == kNull) throw std::runtime_error("it has no value");
    return value;
  } catch (const check::MalformedData& error) {
    throw std::runtime_error(error.message);
  }
}

class WatchedFile {
 public:
  explicit WatchedFile(modules::SourceDeclaration source) : source_(std::move(source)) {}

  [[noreturn]] void fail(const std::string& reason) const {
    throw SourceError(Error::Kind::kInput, source_.name, reason);
  }

  std::shared_ptr<const Content> current() {
    const std::scoped_lock lock(mutex_);
    std::string stamp = stamp_of(source_.path);
    try {
      if (stamp.empty() || stamp != stamp_) read();
    } catch (const Error& error) {
      fail(error.what());
    } catch (const std::runtime_error& error) {
      fail(source_.path + ": " + error.what());
    }
    stamp_ = std::move(stamp);
    return content_;
  }

 private:
  void read() {
    std::string bytes = local_files().open(source_.path).read_rest(modules::kLargestDocument + 1);
    if (bytes.size() > modules::kLargestDocument)
      throw std::runtime_error("it is larger than 512 MB");
    const uint64_t hash = hash_bytes(bytes);
    if (content_ != nullptr && content_->hash == hash) return;
    const auto content = std::make_shared<Content>();
    content->hash = hash;
    content->value = read_file(std::move(bytes), {source_, *content->types, content->arena});
    content->type_text = extended_catalog({{"file", content->value.type}}, {})->version();
    content_ = content;
  }

  const modules::SourceDeclaration source_;
  std::mutex mutex_;
  std::string stamp_;
  std::shared_ptr<const Content> content_;
};

class FileSchema final : public Schema {
 public:
  FileSchema(std::shared_ptr<WatchedFile> file, const Content& content)
      : file_(std::move(file)),
        types_(content.types),
        type_(content.value.type),
        text_(content.type_text) {}

  TypeRef type() const override { return type_; }

  State state() const override {
    const std::shared_ptr<const Content> content = file_->current();
    if (content->type_text != text_)
      file_->fail("its columns have just changed; run the query again");
    return {fmt::format("{:x}.{:x}", content->hash, hash_bytes(text_)), std::nullopt,
            [content](Arena&) { return content->value.word; }};
  }

 private:
  std::shared_ptr<WatchedFile> file_;
  std::shared_ptr<const TypePool> types_;
  TypeRef type_;
  std::string text_;
};

}  // namespace

Source file_source(const modules::SourceDeclaration& declaration) {
  return {declaration.name, [file = std::make_shared<WatchedFile>(declaration)] {
            return std::make_shared<FileSchema>(file, *file->current());
          }};
}

}  // namespace trawl::sources
