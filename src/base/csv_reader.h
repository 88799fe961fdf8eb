#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace trawl {

struct CsvError {
  std::string message;
  size_t offset = 0;  ///< In bytes.
};

using CsvRowVisitor = std::function<void(std::span<const std::string>)>;

/// Calls `visit` with each row, the header first, and gives their width: 0 if there are none.
/// Empty lines are skipped and unquoted items trimmed. Throws a CsvError.
size_t read_csv(std::string_view text, const CsvRowVisitor& visit);

/// Is given a row, and the offset at which it starts.
using RaggedRowVisitor = std::function<void(std::span<const std::string>, size_t)>;

/// The same for rows of any width, with any separator.
void read_ragged_csv(std::string_view text, char separator, const RaggedRowVisitor& visit);

}  // namespace trawl
