#pragma once

#include <string>

#include "value/view.h"

struct lua_State;

// Values between Trawl and Lua. Numbers and Bools are Lua's own, null is nil, and all other scalars
// are their text. Each function may raise a Lua error.

namespace trawl::engine {

void push_text(lua_State* state, std::string_view text);

/// A boxed list becomes a table. A stored record or list can only be read, and is read on demand.
/// The view must outlive the state.
void push_value(lua_State* state, const View& view, TypeRef type, Word word);

/// The string or number on top of the stack, which it pops. `what` names it in an error.
std::string pop_text(lua_State* state, std::string_view what);

/// The same for a scalar of any type, or a list of them.
Word pop_value(lua_State* state, TypeRef type, std::string_view what, Arena& arena);

}  // namespace trawl::engine
