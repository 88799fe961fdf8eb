#pragma once

#include <functional>

#include "base/error.h"
#include "engine/update/draft.h"

namespace trawl::engine {

class BadRow : public Error {
 public:
  explicit BadRow(const std::string& message) : Error(Kind::kInput, message) {}
};

/// Calls `visit` with each row of a text, which is JSON (an object, an array of them, or one on
/// each line) or CSV under a line that names the columns. A column that is left out is null, but
/// each row has its key. Throws a BadRow that gives the place, after `source`.
void read_rows(std::string_view source, std::string_view text, const TableSchema& schema,
               const std::function<void(const RowDraft&)>& visit);

}  // namespace trawl::engine
