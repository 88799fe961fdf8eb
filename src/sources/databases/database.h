#pragma once

#include <mutex>

#include "modules/database.h"
#include "modules/declarations.h"
#include "sources/databases/dialect.h"
#include "sources/source.h"

namespace trawl::sources {

/// The connections to one database. Safe on any thread.
class Database {
 public:
  using Work = std::function<void(modules::Connection&, const modules::Poll&)>;

  explicit Database(const modules::SourceDeclaration& source);

  const modules::SourceDeclaration declaration;
  const Dialect& dialect;

  /// Lends a connection, and a poll that adds the source's timeout to `poll`, which may be empty.
  /// What the driver or the work throws becomes a SourceError, unless it is an Error already.
  void use(const Work& work, const modules::Poll& poll = {});

  /// By its lifetime and its probe. With neither, it is new each time, and expires at the least
  /// time.
  State state();

 private:
  std::string password() const;
  std::unique_ptr<modules::Connection> connect(const std::string& password,
                                               const modules::Poll& poll);

  std::mutex mutex_;
  std::vector<std::unique_ptr<modules::Connection>> idle_;
};

}  // namespace trawl::sources
