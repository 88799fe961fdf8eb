#include "cli/cursor_file.h"

#include "base/decode_text.h"
#include "base/error.h"
#include "base/file_system.h"

namespace trawl::cli {

std::optional<engine::Cursor> read_cursor(const std::string& path) {
  constexpr size_t kLongest = size_t{1} << 16;
  if (path.empty() || local_files().status(path).kind == FileKind::kMissing) return std::nullopt;
  const std::string text = decode_text(local_files().open(path).read_rest(kLongest));
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) return std::nullopt;
  try {
    return engine::Cursor::from_json(text);
  } catch (const Error& error) {
    throw Error(error.kind(), path + ": " + error.what());
  }
}

void write_cursor(const std::string& path, const engine::Cursor& cursor) {
  const File file = local_files().create_unique(path + '.');
  file.write_at(0, cursor.to_json() + '\n');
  file.sync();
  local_files().rename(file.path(), path);
}

}  // namespace trawl::cli
