#include "engine/query_files.h"

#include <set>

#include "base/file_system.h"
#include "engine/library.h"
#include "ingest/capture/command.h"

namespace trawl::engine {
namespace {

using Identities = std::set<std::pair<uint64_t, uint64_t>>;

/// `seen` keeps a link from leading round in a circle.
void list_folder(const std::string& folder, Identities& seen, std::vector<std::string>& found) {
  if (!seen.insert(local_files().status(folder).identity).second) return;
  for (const std::string& name : local_files().list(folder)) {
    if (name.starts_with('.')) continue;
    std::string path = join_path(folder, name);
    if (local_files().status(path).kind == FileKind::kFolder) {
      list_folder(path, seen, found);
    } else if (ingest::lower_case(name).ends_with(".nqe")) {
      found.push_back(std::move(path));
    }
  }
}

}  // namespace

QueryText QueryFile::read() const {
  return path == "-" ? read_query_from_standard_input() : read_query(path);
}

QueryOptions QueryFile::with_root(QueryOptions options) const {
  if (!root.empty()) options.libraries.insert(options.libraries.begin(), root);
  return options;
}

std::vector<QueryFile> list_query_files(std::span<const std::string> paths) {
  std::vector<QueryFile> files;
  for (const std::string& path : paths) {
    std::vector<std::string> found = list_library(path);
    if (found.empty() && local_files().status(path).kind == FileKind::kFolder) {
      Identities seen;
      list_folder(path, seen, found);
      if (found.empty()) throw Error(Error::Kind::kInput, "there is no .nqe file in " + path);
    }
    if (found.empty()) files.push_back({path});
    for (std::string& each : found) files.push_back({std::move(each), path});
  }
  // A file that is named twice would be two rules with one id in SARIF.
  std::set<std::string> named;
  std::erase_if(files, [&](const QueryFile& file) { return !named.insert(file.path).second; });
  return files;
}

}  // namespace trawl::engine
