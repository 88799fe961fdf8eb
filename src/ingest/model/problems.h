#pragma once

#include <string_view>
#include <vector>

#include "ingest/capture/capture.h"

namespace trawl::ingest {

/// Where a parser reports what it did not understand in one capture.
class Problems {
 public:
  /// Past so many reports on one capture, one more says that there are others.
  static constexpr size_t kMost = 100;

  Problems(const Capture& capture, std::vector<Note>& notes) : capture_(capture), notes_(notes) {}

  /// `line` counts from 0 within the capture's text.
  void at_line(uint32_t line, std::string_view reason);

  /// For the line where `piece`, a view of the capture's text, starts.
  void at(std::string_view piece, std::string_view reason);

  /// For the capture as a whole.
  void overall(std::string_view reason);

 private:
  void add(uint64_t line_in_file, std::string_view reason);

  const Capture& capture_;
  std::vector<Note>& notes_;
  size_t count_ = 0;
};

}  // namespace trawl::ingest
