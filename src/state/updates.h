#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "state/database.h"

namespace trawl::state {

/// A record that an update is to change.
struct Target {
  std::string set;
  std::string key;
};

/// Where an update stands.
struct UpdateStatus {
  int64_t id = 0;
  std::string owner;     ///< Empty for the command line.
  std::string request;   ///< JSON.
  std::string snapshot;  ///< The id of the one that it selected in.
  bool raw_text = true;  ///< Whether its owner may read configurations.
  std::string phase =
      "running";  ///< Until it is `done`, `aborted` or `failed`, though no process may be at it.
  std::string message;
  int64_t selected = 0;
  int64_t visited = 0;
  int64_t changed = 0;
  int64_t created = 0;  ///< In milliseconds since 1970.

  bool is_running() const { return phase == "running"; }
};

/// The journal of a store's updates. Calls that belong together go in one Transaction.
class Updates {
 public:
  /// So many that have ended are kept.
  static constexpr int64_t kMostEnded = 100;

  explicit Updates(Database& database) : database_(database) {}

  /// Returns its id.
  int64_t add(const UpdateStatus& update, std::span<const Target> targets) const;

  std::optional<UpdateStatus> find(int64_t id) const;

  /// Newest first.
  std::vector<UpdateStatus> list() const;

  /// Those after the ones that it has visited.
  std::vector<Target> next_targets(const UpdateStatus& update, size_t most) const;

  /// Writes its phase, message and counts.
  void save(const UpdateStatus& update) const;

 private:
  Database& database_;
};

}  // namespace trawl::state
