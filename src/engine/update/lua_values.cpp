#include "engine/update/lua_values.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <cmath>
#include <lua.hpp>

#include "base/error.h"
#include "engine/update/lua_sandbox.h"
#include "output/cell_text.h"
#include "value/json_reader.h"
#include "value/text_form.h"

namespace trawl::engine {
namespace {

constexpr const char* kStored = "snapshot value";

struct Stored {
  const View* view;
  TypeRef type;
  Word word;
};

const Stored& stored_argument(lua_State* state) {
  return *static_cast<Stored*>(luaL_checkudata(state, 1, kStored));
}

int read_part(lua_State* state) {
  const auto [view, type, word] = stored_argument(state);
  Arena arena;
  if (type->is_collection()) {
    const lua_Integer position = luaL_checkinteger(state, 2);
    const bool is_there = position >= 1 && static_cast<size_t>(position) <= length_of(*view, word);
    push_value(state, *view, type->element,
               is_there ? element_at(*view, word, position - 1, arena) : kNull);
    return 1;
  }
  const char* name = luaL_checkstring(state, 2);
  const std::optional<size_t> field = type->find(name);
  if (!field) fail(fmt::format("{} has no field `{}`", type->name, name));
  push_value(state, *view, type->fields[*field].type, field_of(*view, word, *field, arena));
  return 1;
}

int read_length(lua_State* state) {
  const Stored& list = stored_argument(state);
  lua_pushinteger(state, list.type->is_collection()
                             ? static_cast<lua_Integer>(length_of(*list.view, list.word))
                             : 0);
  return 1;
}

template <int (*function)(lua_State*)>
int guarded(lua_State* state) {
  return as_lua_function(state, [&] { return function(state); });
}

void push_stored(lua_State* state, const Stored& stored) {
  new (lua_newuserdatauv(state, sizeof stored, 0)) Stored(stored);
  if (luaL_newmetatable(state, kStored) != 0) {
    static constexpr luaL_Reg kMethods[] = {
        {"__index", guarded<read_part>}, {"__len", guarded<read_length>}, {}};
    luaL_setfuncs(state, kMethods, 0);
  }
  lua_setmetatable(state, -2);
}

[[noreturn]] void refuse(std::string_view what, TypeRef type) {
  fail(fmt::format("`{}` must be of type {}", what, to_string(type)));
}

Word pop_list(lua_State* state, TypeRef type, std::string_view what, Arena& arena) {
  if (!lua_istable(state, -1)) refuse(what, type);
  std::vector<Word> items;
  while (lua_rawgeti(state, -1, std::ssize(items) + 1) != LUA_TNIL)
    items.push_back(pop_value(state, type->element, what, arena));
  lua_pop(state, 2);
  const NewWords list = allocate_list(arena, items.size());
  std::ranges::copy(items, list.parts.begin());
  return list.word;
}

/// Nothing if the top of the stack is of another type.
std::optional<Word> native_value(lua_State* state, TypeRef type, Arena& arena) {
  int fits = 0;
  if (type->is(TypeKind::kInteger)) {
    const lua_Integer number = lua_tointegerx(state, -1, &fits);
    return fits != 0 ? std::optional(make_integer(arena, number)) : std::nullopt;
  }
  if (type->is(TypeKind::kFloat)) {
    const lua_Number number = lua_tonumberx(state, -1, &fits);
    return fits != 0 && std::isfinite(number) ? std::optional(make_float(number)) : std::nullopt;
  }
  return lua_isboolean(state, -1) ? std::optional<Word>(lua_toboolean(state, -1)) : std::nullopt;
}

}  // namespace

void push_text(lua_State* state, std::string_view text) {
  lua_pushlstring(state, text.data(), text.size());
}

void push_value(lua_State* state, const View& view, TypeRef type, Word word) {
  if (word == kNull) {
    lua_pushnil(state);
  } else if (type->is(TypeKind::kBool)) {
    lua_pushboolean(state, static_cast<int>(word));
  } else if (type->is(TypeKind::kInteger)) {
    lua_pushinteger(state, integer_of(word));
  } else if (type->is(TypeKind::kFloat)) {
    lua_pushnumber(state, float_of(word));
  } else if (type->orders_as_words()) {
    ByteBuffer text;
    output::append_cell_text(view, type, word, text);
    push_text(state, text.view());
  } else if (is_inline(word)) {
    push_stored(state, {&view, type, word});
  } else {
    lua_newtable(state);
    for (lua_Integer position = 0; const Word item : boxed_items(word)) {
      push_value(state, view, type->element, item);
      lua_rawseti(state, -2, ++position);
    }
  }
}

std::string pop_text(lua_State* state, std::string_view what) {
  size_t size = 0;
  const char* bytes = lua_tolstring(state, -1, &size);
  if (bytes == nullptr || !simdjson::validate_utf8(bytes, size))
    fail(fmt::format("`{}` must be UTF-8 text", what));
  std::string text(bytes, size);
  lua_pop(state, 1);
  return text;
}

Word pop_value(lua_State* state, TypeRef type, std::string_view what, Arena& arena) {
  if (lua_isnil(state, -1) || type->kind <= TypeKind::kFloat) {
    const std::optional<Word> value =
        lua_isnil(state, -1) ? kNull : native_value(state, type, arena);
    if (!value) refuse(what, type);
    lua_pop(state, 1);
    return *value;
  }
  if (type->is_collection()) return pop_list(state, type, what, arena);
  const std::string text = pop_text(state, what);
  try {
    return type->is(TypeKind::kString)
               ? make_bytes(arena, text)
               : JsonReader(JsonReader::Rules::kArgument).read(json_string(text), type, arena);
  } catch (const JsonMismatch&) {
    refuse(what, type);
  }
}

}  // namespace trawl::engine
