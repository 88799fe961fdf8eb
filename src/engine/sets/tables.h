#pragma once

#include <span>

#include "engine/sets/row_reader.h"
#include "engine/workspace.h"

// Users' tables (docs/sets.md). A request that is wrong is an Error of kind kUsage, and rows that
// cannot be read a BadRow. Each call takes effect whole, or not at all.

namespace trawl::engine {

state::Set require_table(const state::Records& records, const std::string& name);

/// `ttl` is in seconds, and is for rows that are given none.
void create_table(Workspace& workspace, const std::string& name, const std::string& columns,
                  const std::string& key, std::optional<int64_t> ttl);

void drop_table(Workspace& workspace, const std::string& name);

/// A row was not at the generation that its writer expected.
class Conflict : public Error {
 public:
  explicit Conflict(const std::string& message) : Error(Kind::kRun, message) {}
};

struct PutOptions {
  std::optional<int64_t> ttl;  ///< In seconds; 0 for never.
  /// What each row must be at now; 0 if it must not be there.
  std::optional<int64_t> generation;
};

/// Adds or replaces rows, and returns how many. See `read_rows` for `text`, which is called
/// `source` in messages. Throws Conflict too.
size_t put_rows(Workspace& workspace, const std::string& table, std::string_view source,
                std::string_view text, const PutOptions& options);

/// Returns how many were there.
size_t delete_rows(Workspace& workspace, const std::string& table,
                   std::span<const std::string> keys);

}  // namespace trawl::engine
