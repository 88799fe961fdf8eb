#pragma once

#include "ingest/show/row.h"
#include "ingest/show/row_pattern.h"

namespace trawl::ingest::show {

/// Output is a tree of headings, entries beneath them, and items beneath those: a VRF, a prefix, a
/// next hop. Each leaf becomes one row, with the fields of all that is above it.
enum Role : uint8_t {
  kHeading,  ///< Its fields hold until another heading sets them.
  kEntry,
  kItem,
  kDetail,   ///< Adds to whatever is open. A field keeps its first value.
  kColumns,  ///< A header, whose `@`s mark the columns.
  kWrapped,  ///< An unfinished line, which is read again together with the next.
  kIgnored,
  kUnread,  ///< Looks like a row, and is reported. It ends the open entry.
};

struct Rule {
  Role role;
  RowPattern pattern;
  std::string_view section = {};  ///< If set, it applies only while the field `section` is this.
};

/// The first rule that matches a line takes it. A line that none matches is passed over.
using Rules = std::vector<Rule>;

Rules operator+(Rules first, const Rules& second);

/// Gives each row of `text`, which lies within the capture of `problems`, to `sink`. Returns
/// whether any rule matched.
bool read_text_rows(std::string_view text, const Rules& rules, Row& row, Problems& problems,
                    const RowSink& sink);

}  // namespace trawl::ingest::show
