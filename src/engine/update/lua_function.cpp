#include "engine/update/lua_function.h"

#include <fmt/core.h>

#include <algorithm>
#include <lua.hpp>

#include "base/error.h"
#include "engine/update/lua_values.h"
#include "value/compare.h"

// The record is at index 1 of the stack, and the meta at 2.

namespace trawl::engine {
namespace {

constexpr int kRecord = 1;
constexpr int kMeta = 2;

void set_text(lua_State* state, int table, const char* name, std::string_view text) {
  push_text(state, text);
  lua_setfield(state, table, name);
}

/// Calls `visit` with each key of the table on top of the stack, while its value is on top, for
/// `visit` to pop. Then pops the table.
template <class Visit>
void pop_entries(lua_State* state, std::string_view what, Visit visit) {
  if (!lua_istable(state, -1)) fail(fmt::format("`{}` must be a table", what));
  for (lua_pushnil(state); lua_next(state, -2) != 0;) {
    lua_pushvalue(state, -2);
    visit(pop_text(state, what));
  }
  lua_pop(state, 1);
}

void push_fields(lua_State* state, const NotesDraft& draft) {
  lua_newtable(state);
  for (lua_Integer position = 0; const std::string& tag : draft.tags()) {
    push_text(state, tag);
    lua_rawseti(state, -2, ++position);
  }
  lua_setfield(state, kRecord, "tags");
  if (const auto location = draft.location()) set_text(state, kRecord, "location", *location);
  lua_newtable(state);
  for (const auto& [name, value] : draft.notes.attributes) {
    push_text(state, name);
    push_text(state, value);
    lua_rawset(state, -3);
  }
  lua_setfield(state, kRecord, "attributes");
}

void take_fields(lua_State* state, NotesDraft& draft) {
  std::vector<std::string> tags;
  std::optional<std::string> location;
  draft.notes.attributes.clear();
  pop_entries(state, "record", [&](const std::string& field) {
    if (field == "tags") {
      pop_entries(state, field,
                  [&](const std::string&) { tags.push_back(pop_text(state, "a tag")); });
    } else if (field == "attributes") {
      pop_entries(state, field, [&](const std::string& name) {
        draft.notes.attributes[name] = pop_text(state, "attributes." + name);
      });
    } else if (field == "location") {
      location = pop_text(state, field);
    } else {
      fail(fmt::format("the record has `tags`, `location` and `attributes`, but no `{}`", field));
    }
  });
  if (location != draft.location()) draft.notes.location = location;
  const std::vector<std::string> before = draft.tags();
  for (const std::string& tag : before) {
    if (std::ranges::count(tags, tag) == 0) draft.notes.remove_tag(tag);
  }
  for (const std::string& tag : tags) {
    if (std::ranges::count(before, tag) == 0) draft.notes.add_tag(tag);
  }
}

void push_fields(lua_State* state, const RowDraft& draft) {
  for (size_t column = 0; const Field& field : draft.schema.row_type()->fields) {
    push_value(state, no_snapshot(), field.type, draft.cells[column++]);
    lua_setfield(state, kRecord, field.name.c_str());
  }
}

void take_fields(lua_State* state, const RowDraft& draft) {
  const TypeRef type = draft.schema.row_type();
  const RowDraft given = RowDraft::blank(draft.schema, draft.arena);
  pop_entries(state, "record", [&](const std::string& name) {
    const std::optional<size_t> column = type->find(name);
    if (!column) fail(fmt::format("the table has no column `{}`", name));
    given.put(*column, pop_value(state, type->fields[*column].type, name, draft.arena));
  });
  for (const size_t column : draft.schema.key()) {
    if (equal_values(no_snapshot(), type->fields[column].type, given.cells[column],
                     draft.cells[column]))
      continue;
    fail(fmt::format("`{}` is in the key, and cannot be changed", type->fields[column].name));
  }
  std::ranges::copy(given.cells, draft.cells.begin());
}

void push_meta(lua_State* state, const Meta& meta, const View& snapshot) {
  set_text(state, kMeta, "set", meta.set);
  set_text(state, kMeta, "key", meta.key);
  lua_pushinteger(state, meta.generation);
  lua_setfield(state, kMeta, "generation");
  if (meta.stored == kNull) return;
  push_value(state, snapshot, snapshot.info(column_of(meta.stored)).type, meta.stored);
  lua_setfield(state, kMeta, "snapshot");
}

void take_meta(lua_State* state, Meta& meta) {
  Arena arena;
  lua_getfield(state, kMeta, "ttl");
  const Word ttl = pop_value(state, scalar_type(TypeKind::kInteger), "meta.ttl", arena);
  if (ttl != kNull) meta.ttl = integer_of(ttl);
  lua_getfield(state, kMeta, "delete");
  meta.deleted |= lua_toboolean(state, -1) != 0;
}

}  // namespace

LuaFunction::LuaFunction(const std::string& text, const View& snapshot) : snapshot_(snapshot) {
  try {
    sandbox_.load("lua", text);
    sandbox_.run([](lua_State* state) {
      if (lua_getglobal(state, "update") != LUA_TFUNCTION)
        fail("the Lua text must define `function update(record, meta)`");
    });
  } catch (const Error& error) {
    throw Error(Error::Kind::kUsage, error.what());
  }
}

void LuaFunction::call(Draft& draft, Meta& meta) {
  sandbox_.run([&](lua_State* state) {
    lua_newtable(state);
    lua_newtable(state);
    std::visit([&](const auto& record) { push_fields(state, record); }, draft);
    push_meta(state, meta, snapshot_);
    lua_getglobal(state, "update");
    lua_pushvalue(state, kRecord);
    lua_pushvalue(state, kMeta);
    lua_call(state, 2, 1);
    // It may give a new record, in place of changing its own.
    if (!lua_istable(state, -1)) lua_pushvalue(state, kRecord);
    std::visit([&](auto& record) { take_fields(state, record); }, draft);
    take_meta(state, meta);
  });
}

}  // namespace trawl::engine
