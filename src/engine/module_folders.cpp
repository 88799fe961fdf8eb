#include "engine/module_folders.h"

#include <algorithm>

#include "base/decode_text.h"
#include "engine/library.h"
#include "syntax/lexer.h"

namespace trawl::engine {

std::string read_source(const File& file) {
  std::string bytes = file.read_rest(syntax::kLargestSource + 1);
  if (bytes.size() > syntax::kLargestSource) return bytes;
  std::string text = decode_text(std::move(bytes));
  // Some old editors end lines with a CR alone.
  if (text.find('\n') == text.npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

std::optional<check::ModuleText> ModuleFolders::find(const std::string& path) const {
  if (path == kInnerModule && !query_.inner.empty()) return check::ModuleText{path, query_.inner};
  if (const EmbeddedFile* file = find_in_library(path)) {
    return check::ModuleText{library_name(*file), std::string(file->text)};
  }
  if (others_ != nullptr) return others_->find(path);
  for (const std::string& relative : {path + ".nqe", path}) {
    for (size_t i = 0; i <= libraries_.size(); ++i) {
      const std::string& root = i == 0 ? query_.folder : libraries_[i - 1];
      const std::string name = root.empty() ? relative : join_path(root, relative);
      if (local_files().status(name).kind != FileKind::kFile) continue;
      return check::ModuleText{name, read_source(local_files().open(name))};
    }
  }
  return std::nullopt;
}

}  // namespace trawl::engine
