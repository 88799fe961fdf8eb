#include "ingest/report.h"

#include <fmt/core.h>

namespace trawl::ingest {

std::string to_string(const Note& note) {
  if (note.line == 0) return fmt::format("{}: {}", note.file, note.reason);
  return fmt::format("{}:{}: {}", note.file, note.line, note.reason);
}

}  // namespace trawl::ingest
