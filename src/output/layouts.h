#pragma once

#include <string>
#include <vector>

#include "base/byte_buffer.h"
#include "value/view.h"

namespace trawl::output {

/// A format that writes each row as its cells with fixed text around them.
struct Layout {
  /// Writes any value but null. May throw a Fault.
  using AppendCell = void (*)(const View& view, TypeRef type, Word word, ByteBuffer& out);

  std::string header;
  std::vector<std::string> before_cell;  ///< For each column.
  std::string after_row;
  std::string footer;
  std::string footer_if_empty;
  /// How many bytes at the start of a row part it from the row before, so are dropped from the
  /// first.
  size_t separator_size = 0;

  AppendCell append_cell = nullptr;
  std::string_view null_text;
  bool quotes_text = false;  ///< Whether strings and addresses stand in double quotes.

  /// Which text is written as it is.
  enum class Copies {
    kUnescaped,  ///< Any without controls, `"`, `,` or `\` that starts harmlessly.
    kPlain,      ///< Only that which is known to be plain.
    kPlainWithoutMarkup,
  };
  Copies copies = Copies::kUnescaped;
};

// Each takes a record type.

/// RFC 4180. For a terminal, control characters are escaped.
Layout csv_layout(TypeRef row_type, bool for_terminal);
Layout json_layout(TypeRef row_type);
Layout json_lines_layout(TypeRef row_type);
Layout markdown_layout(TypeRef row_type);

/// What CSV has for a value that is not null, before quoting. Valid until the next call on this
/// thread.
std::string_view csv_text(const View& view, TypeRef type, Word word);

/// `text` as Markdown that shows just that, on one line.
std::string markdown_text(std::string_view text);

}  // namespace trawl::output
