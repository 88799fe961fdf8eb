#pragma once

#include <span>

#include "server/postgres/channel.h"
#include "value/type.h"
#include "value/word.h"

namespace trawl::server::postgres {

struct WireType {
  TypeKind kind;
  int32_t oid;
  int16_t size;  ///< -1 if it varies.
  std::string_view name;
  std::string_view sql_name;
};

std::span<const WireType> wire_types();

/// Text, for a kind that has none of its own.
const WireType& wire_type(TypeKind kind);

/// A field of a DataRow, with its length.
void write_cell(TypeRef type, Word cell, bool binary, Writer& row);

/// The text of a parameter that came in binary. Throws a Failure unless its type is a basic one.
std::string binary_parameter(int32_t oid, std::string_view bytes);

}  // namespace trawl::server::postgres
