#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

struct lua_State;

namespace trawl::engine {

/// A Lua 5.4 state that can reach no file, process or network, and whose time and memory are
/// bounded. For one thread at a time.
class LuaSandbox {
 public:
  static constexpr size_t kMostBytes = size_t{64} << 20;
  // For each call of `run`.
  static constexpr int64_t kMostInstructions = 10'000'000;
  static constexpr std::chrono::seconds kLongestRun{10};

  LuaSandbox();
  LuaSandbox(const LuaSandbox&) = delete;

  /// Calls `work`, which may use all of Lua's API. A Lua error, or an Error that `work` throws,
  /// comes out as an Error of kind kRun.
  void run(const std::function<void(lua_State*)>& work);

  /// Runs a chunk of text, which messages call `name`.
  void load(const std::string& name, const std::string& text);

 private:
  struct Callbacks;

  size_t bytes_ = 0;
  int64_t instructions_ = 0;
  std::chrono::steady_clock::time_point start_;
  std::unique_ptr<lua_State, void (*)(lua_State*)> state_;
};

/// For a function that Lua calls: turns an Error or a Fault that `work` throws into a Lua error.
int as_lua_function(lua_State* state, const std::function<int()>& work);

}  // namespace trawl::engine
