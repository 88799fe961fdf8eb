#include "ingest/model/problems.h"

#include <algorithm>

namespace trawl::ingest {

void Problems::at_line(uint32_t line, std::string_view reason) {
  add(uint64_t{capture_.first_line} + line + 1, reason);
}

void Problems::at(std::string_view piece, std::string_view reason) {
  if (count_ > kMost) return;
  const std::string_view text = capture_.text;
  const std::less<const char*> before;
  if (before(piece.begin(), text.begin()) || before(text.end(), piece.begin())) {
    return overall(reason);
  }
  at_line(std::count(text.begin(), piece.begin(), '\n'), reason);
}

void Problems::overall(std::string_view reason) { add(capture_.first_line, reason); }

void Problems::add(uint64_t line_in_file, std::string_view reason) {
  if (count_ > kMost) return;
  if (count_++ == kMost) reason = "this line and others after it were not understood either";
  notes_.push_back({.file = capture_.file, .line = line_in_file, .reason = std::string(reason)});
}

}  // namespace trawl::ingest
