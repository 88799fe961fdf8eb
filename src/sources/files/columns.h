#pragma once

#include <span>
#include <stdexcept>

#include "modules/declarations.h"
#include "value/type.h"
#include "value/word.h"

namespace trawl::sources {

/// A file that cannot be read. The message has its line, where there is one, but not its path.
[[noreturn]] void refuse_line(uint64_t line, const std::string& reason);

/// A cell of a sheet, or a leaf of a tree.
struct Entry {
  std::string_view text;
  uint64_t line = 0;
  bool is_typed = false;  ///< As in modules::Cell.
};

struct TextColumn {
  std::string name;
  std::vector<Entry> entries;
};

struct TypedColumn {
  Field field;
  std::vector<Word> values;
};

/// Finds the type of each of a file's columns, unless the source declares it, and reads the values.
/// Where a number or a date could be read in two ways, the other columns decide, or else this
/// refuses. `separator` is that of a CSV file, and a comma for any other.
std::vector<TypedColumn> read_columns(std::span<const TextColumn> columns,
                                      const modules::SourceDeclaration& source, char separator,
                                      Arena& arena);

/// The records whose fields are these columns, each of `count` values.
TypedColumn as_records(std::span<const TypedColumn> columns, size_t count, TypePool& types,
                       Arena& arena);

}  // namespace trawl::sources
