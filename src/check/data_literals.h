#pragma once

#include <span>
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

/// The kind of a column of CSV. Empty items do not count.
TypeKind kind_of_items(std::span<const std::string> items);

/// Nothing unless the text is a value of that kind, which is one that `kind_of_items` gives.
std::optional<Word> value_of_item(std::string_view text, TypeKind kind, Arena& arena);

}  // namespace trawl::check
