#pragma once

#include "server/published.h"
#include "server/repository.h"
#include "state/database.h"

namespace trawl::server {

/// What a user means to do at a path, and has not yet committed.
struct StagedChange {
  std::string path;
  std::string query_id;
  std::string basis;                  ///< The commit of the version that it replaces, if any.
  std::optional<std::string> source;  ///< None to delete the query.
};

/// The users' own repository, and their changes to it. Safe on any thread. A change is on the disk
/// when it returns; one that cannot be made throws a Rejection.
class QueryLibrary {
 public:
  explicit QueryLibrary(state::Database& database) : database_(database) { reload(); }

  /// From memory.
  std::shared_ptr<const Repository> repository() const { return repository_.get(); }

  /// Takes in what other processes have committed.
  void reload();

  void stage_addition(const std::string& user, const std::string& path, const std::string& source);

  /// The version that an edit starts from.
  struct Basis {
    std::string query_id;   ///< Empty for the query at the path.
    std::string commit_id;  ///< Empty for the latest.
  };

  /// Also moves the query, if it is not at `path`. Without a source it only does that.
  void stage_edit(const std::string& user, const std::string& path, const Basis& basis,
                  const std::optional<std::string>& source);

  void stage_deletion(const std::string& user, const std::string& path, const Basis& basis);

  std::vector<StagedChange> staged(const std::string& user) const;
  void discard(const std::string& user, const std::string& path);

  /// Commits what the author has staged at those paths, all or nothing. Returns the commit's id.
  std::string commit(const std::vector<std::string>& paths, const Commit& details);

 private:
  void stage(const std::string& user, const StagedChange& change);

  /// Within a transaction.
  std::shared_ptr<const Repository> catch_up();

  state::Database& database_;
  Published<Repository> repository_;
};

}  // namespace trawl::server
