#pragma once

#include "engine/update/lua_function.h"
#include "engine/workspace.h"
#include "value/json_reader.h"

namespace trawl::engine {

/// The most that one record may hold, as JSON.
inline constexpr size_t kLargestRecord = size_t{1} << 20;

/// When a record that is written at `now` expires. Throws an Error for a time to live out of range.
std::optional<int64_t> expiry_after(int64_t now, int64_t ttl_seconds);

/// What an update makes of one record.
struct Change {
  bool differs = false;
  std::optional<state::Record> after;  ///< Nothing if it is deleted.
  FieldTexts texts_before;             ///< These two only if asked for.
  FieldTexts texts_after;
};

/// Works out an update's changes, and writes nothing. For one thread at a time.
class Changer {
 public:
  /// Throws an Error of kind kUsage for Lua that is wrong. All three must outlive this.
  Changer(const UpdateRequest& request, Workspace& workspace, const View& snapshot);

  /// Throws an Error of kind kUsage if an operation fits no record of this set.
  void check(const state::Set& set);

  /// Throws an Error of kind kRun that names the record. Nothing differs for one that has gone.
  Change change(const state::Records& records, const state::Set& set, const std::string& key,
                bool with_texts = false);

 private:
  Draft open(const state::Set& set, const std::optional<state::Record>& record, Word stored);
  void apply_operations(Draft& draft, Meta& meta) const;

  const UpdateRequest& request_;
  Workspace& workspace_;
  const View& snapshot_;
  std::optional<LuaFunction> lua_;
  std::shared_ptr<const TableSchema> schema_;  ///< Of the last table, which the reader remembers.
  std::optional<JsonReader> reader_;
  Arena arena_;
};

}  // namespace trawl::engine
