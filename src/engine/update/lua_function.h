#pragma once

#include "engine/update/draft.h"
#include "engine/update/lua_sandbox.h"
#include "value/view.h"

namespace trawl::engine {

/// What a change is told of a record beside its fields, and what it decides.
struct Meta {
  std::string_view set;
  std::string_view key;
  int64_t generation = 0;
  Word stored = kNull;  ///< The device or endpoint in the snapshot.

  std::optional<int64_t> ttl;  ///< In seconds; 0 for never.
  bool touched = false;
  bool deleted = false;
};

/// A user's `update(record, meta)` (docs/sets.md). For one thread at a time.
class LuaFunction {
 public:
  /// Throws an Error of kind kUsage unless the text runs and defines it. The view must outlive
  /// this.
  LuaFunction(const std::string& text, const View& snapshot);

  /// Throws an Error of kind kRun.
  void call(Draft& draft, Meta& meta);

 private:
  const View& snapshot_;
  LuaSandbox sandbox_;
};

}  // namespace trawl::engine
