#pragma once

#include <string_view>

#include "value/remote.h"

namespace trawl::sources {

/// What a kind of database can be asked, and how its SQL says so. In a form, `@0` and `@1` stand
/// for the operands.
struct Dialect {
  std::string_view kind;
  remote::Features features;
  char parameter = 0;         ///< What its number follows; 0 for a bare `?`.
  std::string_view bytewise;  ///< The form that orders text by code point.
  std::string_view position;  ///< Where one text first stands in another, from 1; or else 0.
  std::string_view in_list;
};

inline constexpr Dialect kDialects[] = {
    {.kind = "postgresql",
     .features = {.joins = true,
                  .expressions = true,
                  .arithmetic = true,
                  .text_search = true,
                  .lists = true,
                  .groups = true,
                  .sorts = true,
                  .limits = true},
     .parameter = '$',
     .bytewise = "@0 COLLATE \"C\"",
     .position = "strpos(@0, @1)",
     .in_list = "@0 IN (SELECT unnest(@1))"},
    // Its Integers become Floats where they overflow.
    {.kind = "sqlite",
     .features = {.joins = true,
                  .expressions = true,
                  .text_search = true,
                  .lists = true,
                  .groups = true,
                  .sorts = true,
                  .limits = true},
     .parameter = '?',
     .bytewise = "@0",
     .position = "instr(@0, @1)",
     .in_list = "@0 IN (SELECT value FROM json_each(@1))"},
    // Any database may be behind it.
    {.kind = "odbc", .features = {.joins = true}},
};

}  // namespace trawl::sources
