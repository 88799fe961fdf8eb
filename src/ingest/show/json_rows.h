#pragma once

#include "ingest/show/row.h"

namespace trawl::ingest::show {

/// Values within a JSON document, and the fields that each gives. One with nothing beneath it is a
/// row, with the fields of all that is above it.
///
/// Arrays are entered wherever they are met, and so is Junos's `{"data": ...}`.
struct JsonScope {
  /// From the scope above, with `/` between steps: a `key`, an optional `key?`, `*` for every
  /// member, or `{field}` for every member with its key as that field.
  std::string_view path;
  /// With blanks between them, and the first that has a value wins: `field=path`,
  /// `field='constant`, `field=?path`, which is set if the path is there, and `field=!path`, which
  /// is set if it is missing or false. The path `.` is the value. `field=#path` is from
  /// a table at the top of the document, whose nth row goes with this scope's.
  std::string_view fields;
  std::vector<JsonScope> beneath = {};
};

using JsonScopes = std::vector<JsonScope>;

/// Where the first JSON document starts, if nothing precedes it but the likes of an echoed command.
std::optional<size_t> json_start(std::string_view text);

/// Gives each row of each document in `text`, which lies within the capture of `problems`, to
/// `sink`. A document that is malformed, or is not what `scopes` describes, is reported.
void read_json_rows(std::string_view text, const JsonScopes& scopes, Row& row, Problems& problems,
                    const RowSink& sink);

}  // namespace trawl::ingest::show
