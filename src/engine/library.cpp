#include "engine/library.h"

#include "base/file_system.h"

namespace trawl {
std::span<const EmbeddedFile> library_files();
}

namespace trawl::engine {
namespace {

constexpr std::string_view kRoot = "@trawl/";

std::string_view without_extension(std::string_view path) {
  return path.ends_with(".nqe") ? path.substr(0, path.rfind('.')) : path;
}

}  // namespace

const EmbeddedFile* find_in_library(std::string_view path) {
  if (!path.starts_with(kRoot)) return nullptr;
  for (const EmbeddedFile& file : library_files()) {
    if (without_extension(file.path) == without_extension(path.substr(kRoot.size()))) return &file;
  }
  return nullptr;
}

std::string library_name(const EmbeddedFile& file) {
  return std::string(kRoot).append(without_extension(file.path));
}

std::vector<std::string> list_library(std::string_view folder) {
  const std::string start = join_path(folder, "");
  std::vector<std::string> names;
  for (const EmbeddedFile& file : library_files()) {
    std::string name = library_name(file);
    if (!start.empty() && name.starts_with(start)) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace trawl::engine
