#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/module_source.h"

namespace trawl::server {

struct Commit {
  std::string id;
  std::string author;
  std::string title;
  std::string body;
  int64_t created = 0;
};

/// A query as one commit left it.
struct QueryVersion {
  size_t serial = 0;  ///< Of the commit.
  std::string query_id;
  std::string path;
  std::optional<std::string> source;  ///< None if the commit deleted it.
  std::string intent;
};

/// Queries with their history. Commits are numbered from 1; 0 is the empty one before them. A copy
/// shares the texts.
class Repository {
 public:
  using History = std::vector<std::shared_ptr<const QueryVersion>>;

  /// The library that is built into the program, as one commit.
  static const Repository& built_in();

  size_t head() const { return commits_.size() - 1; }
  const Commit& commit(size_t serial) const { return *commits_[serial]; }

  /// Takes a commit's id, `head` or nothing. Throws a Rejection if there is no such commit.
  size_t serial_of(std::string_view commit_id) const;

  /// Oldest first; null if there never was such a query.
  const History* history(std::string_view query_id) const;

  // Each is as of a commit, and null if there was then no such query.
  const QueryVersion* with_id(std::string_view query_id, size_t serial) const;
  const QueryVersion* at_path(std::string_view path, size_t serial) const;

  /// In order of path.
  std::vector<const QueryVersion*> list(size_t serial) const;

  void add_commit(Commit commit);

  /// Adds to the last commit.
  void add_version(std::string query_id, std::string path, std::optional<std::string> source);

 private:
  using Index = std::map<std::string, History, std::less<>>;

  static const QueryVersion* find(const Index& index, std::string_view key, size_t serial);

  std::vector<std::shared_ptr<const Commit>> commits_{
      std::make_shared<const Commit>(Commit{std::string(40, '0')})};
  Index by_id_;
  Index by_path_;  ///< Of the versions that have a source.
};

/// Lets a query import from a repository as of one commit.
class RepositoryModules final : public check::ModuleSource {
 public:
  RepositoryModules(const Repository& repository, size_t serial)
      : repository_(repository), serial_(serial) {}

  std::optional<check::ModuleText> find(const std::string& path) const override;

 private:
  const Repository& repository_;
  size_t serial_;
};

}  // namespace trawl::server
