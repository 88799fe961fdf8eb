#pragma once

#include <string>
#include <string_view>

#include "value/type.h"
#include "value/word.h"

namespace trawl::check {

struct TypedValue {
  TypeRef type;
  Word word;
};

struct MalformedData {
  std::string message;
  size_t offset = 0;  ///< In bytes, from the start of the body.
};

// Each reads the body of a literal, infers its type, and may throw MalformedData.

TypedValue read_csv_literal(std::string_view body, TypePool& types, Arena& arena);
TypedValue read_json_literal(std::string_view body, TypePool& types, Arena& arena);

/// IpAddress, IpSubnet or MacAddress if the text is one; otherwise String.
TypeKind kind_of_text(std::string_view text);

}  // namespace trawl::check
