#pragma once

#include <span>
#include <string>

#include "base/file_system.h"
#include "engine/query.h"

namespace trawl::engine {

/// A query or module as UTF-8. It stops reading once the text is too long to compile.
std::string read_source(const File& file);

/// The built-in modules; then those on disk: the first `ROOT/path.nqe` that exists, else the first
/// `ROOT/path`.
class ModuleFolders final : public check::ModuleSource {
 public:
  /// The roots are the query's folder, then the libraries. QueryOptions::modules takes the place of
  /// them all. Both arguments must outlive this.
  ModuleFolders(const QueryText& query, const QueryOptions& options)
      : query_(query), libraries_(options.libraries), others_(options.modules) {}

  std::optional<check::ModuleText> find(const std::string& path) const override;

 private:
  const QueryText& query_;
  std::span<const std::string> libraries_;
  const check::ModuleSource* others_;
};

}  // namespace trawl::engine
