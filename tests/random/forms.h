#pragma once

#include <span>
#include <string_view>

// The vocabulary of random queries. A type is a letter, or `[` and a letter for a collection:
//
//   i Integer    b Bool       s String    f Float    a IpAddress   n IpSubnet   o OperStatus
//   u a OneOf    p {k: Integer, t: String}           D Device      I Iface      L ConfigLine
//   V NetworkInstance         R IpEntry   H NextHop  K PhysicalLink
//
// In a form, `$i` or `$[i` is an expression of that type and `@i` one that is only a name or a
// path. `T` is any one type, and `U` another.

namespace trawl::testing {

struct Form {
  std::string_view type;
  std::string_view text;
};

/// A field path of a variable whose type is `owner`.
struct Path {
  char owner;
  std::string_view type;
  std::string_view text;
};

/// Forms without parts. The first of each type is its simplest.
std::span<const Form> literal_forms();
std::span<const Form> compound_forms();
std::span<const Path> paths();

/// As a query writes it.
std::string_view type_name(char type);

}  // namespace trawl::testing
