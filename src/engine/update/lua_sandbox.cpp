#include "engine/update/lua_sandbox.h"

#include <cstdlib>
#include <lua.hpp>

#include "base/error.h"

namespace trawl::engine {
namespace {

constexpr int kInstructionsBetweenChecks = 1000;

/// Takes away what could load code, or run where the instruction count cannot follow: in a
/// finalizer, in a message handler, or in one long call of the library. A pattern with k
/// repetitions may try each way to cut its subject at k places.
constexpr const char* kPrelude = R"(
  local check_limits = ...
  dofile, loadfile, load, print, warn, collectgarbage, xpcall, setmetatable, getmetatable = nil
  string.dump, table.move = nil
  local gsub, sub, rep, tostring, error = string.gsub, string.sub, string.rep, tostring, error
  for _, name in ipairs { "find", "match", "gmatch", "gsub" } do
    local search = string[name]
    string[name] = function(subject, pattern, ...)
      check_limits()
      local bare = gsub(gsub(gsub(tostring(pattern), "%%b..", "*"), "%%.", "x"), "%[.-%]", "x")
      local _, repetitions = gsub(bare, "[*+?-]", "")
      local plain = name == "find" and select(2, ...)
      local size, steps = #tostring(subject), #tostring(pattern) + 0.0
      for k = 1, plain and 1 or repetitions + (sub(bare, 1, 1) == "^" and 0 or 1) do
        steps = steps * (size + k) / k
      end
      if steps > 1e11 then error("this pattern could take too long on so much text", 2) end
      return search(subject, pattern, ...)
    end
  end
  string.rep = function(text, count, separator)
    return rep(text, text == "" and (separator or "") == "" and 0 or count, separator)
  end
)";

void load_chunk(lua_State* state, const std::string& name, std::string_view text) {
  if (luaL_loadbufferx(state, text.data(), text.size(), ("=" + name).c_str(), "t") != LUA_OK)
    lua_error(state);
}

}  // namespace

struct LuaSandbox::Callbacks {
  static LuaSandbox& sandbox_of(lua_State* state) {
    void* sandbox = nullptr;
    lua_getallocf(state, &sandbox);
    return *static_cast<LuaSandbox*>(sandbox);
  }

  static void* reallocate(void* sandbox, void* block, size_t before, size_t after) {
    size_t& bytes = static_cast<LuaSandbox*>(sandbox)->bytes_;
    const size_t others = bytes - (block != nullptr ? before : 0);
    if (after > kMostBytes - others) return nullptr;
    void* moved = after == 0 ? (std::free(block), nullptr) : std::realloc(block, after);
    if (moved != nullptr || after == 0) bytes = others + after;
    return moved;
  }

  static int check_limits(lua_State* state) {
    const LuaSandbox& sandbox = sandbox_of(state);
    const bool is_late = std::chrono::steady_clock::now() - sandbox.start_ > kLongestRun;
    if (!is_late && sandbox.instructions_ <= kMostInstructions) return 0;
    // From now on at every instruction, so that `pcall` cannot carry on.
    lua_sethook(state, count, LUA_MASKCOUNT, 1);
    return is_late ? luaL_error(state, "Lua ran longer than %d s",
                                static_cast<int>(kLongestRun.count()))
                   : luaL_error(state, "Lua ran more than %I instructions",
                                lua_Integer{kMostInstructions});
  }

  static void count(lua_State* state, lua_Debug* /*event*/) {
    sandbox_of(state).instructions_ += kInstructionsBetweenChecks;
    check_limits(state);
  }

  static int call_work(lua_State* state) {
    const auto* work =
        static_cast<const std::function<void(lua_State*)>*>(lua_touserdata(state, 1));
    lua_pop(state, 1);
    return as_lua_function(state, [&] {
      (*work)(state);
      return 0;
    });
  }
};

LuaSandbox::LuaSandbox() : state_(lua_newstate(Callbacks::reallocate, this), lua_close) {
  if (state_ == nullptr) throw std::bad_alloc();
  run([](lua_State* state) {
    for (const luaL_Reg& library : {luaL_Reg{LUA_GNAME, luaopen_base},
                                    {LUA_STRLIBNAME, luaopen_string},
                                    {LUA_TABLIBNAME, luaopen_table},
                                    {LUA_MATHLIBNAME, luaopen_math},
                                    {LUA_UTF8LIBNAME, luaopen_utf8}}) {
      luaL_requiref(state, library.name, library.func, 1);
    }
    load_chunk(state, "string", kPrelude);
    lua_pushcfunction(state, Callbacks::check_limits);
    lua_call(state, 1, 0);
  });
}

void LuaSandbox::run(const std::function<void(lua_State*)>& work) {
  lua_State* state = state_.get();
  instructions_ = 0;
  start_ = std::chrono::steady_clock::now();
  lua_settop(state, 0);
  lua_sethook(state, Callbacks::count, LUA_MASKCOUNT, kInstructionsBetweenChecks);
  lua_pushcfunction(state, Callbacks::call_work);
  lua_pushlightuserdata(state, const_cast<std::function<void(lua_State*)>*>(&work));
  const int status = lua_pcall(state, 1, 0, 0);
  if (status == LUA_OK) return;
  throw Error(Error::Kind::kRun,
              status == LUA_ERRMEM
                  ? "Lua needs more than " + std::to_string(kMostBytes >> 20) + " MB of memory"
              : lua_type(state, -1) == LUA_TSTRING ? lua_tostring(state, -1)
                                                   : "Lua raised an error that is no text");
}

void LuaSandbox::load(const std::string& name, const std::string& text) {
  run([&](lua_State* state) {
    load_chunk(state, name, text);
    lua_call(state, 0, 0);
  });
}

int as_lua_function(lua_State* state, const std::function<int()>& work) {
  std::string message;
  try {
    return work();
  } catch (const Error& error) {
    message = error.what();
  } catch (const Fault& fault) {
    message = fault.message;
  }
  return luaL_error(state, "%s", message.c_str());
}

}  // namespace trawl::engine
