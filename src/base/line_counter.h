#pragma once

#include <cstdint>
#include <string_view>

namespace trawl {

/// Gives the line, from 1, of offsets that never decrease.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}

  uint64_t line_at(size_t offset) {
    for (; at_ < offset; ++at_) {
      line_ +=
          text_[at_] == '\n' || (text_[at_] == '\r' && text_.substr(at_ + 1, 1) != "\n") ? 1 : 0;
    }
    return line_;
  }

 private:
  std::string_view text_;
  size_t at_ = 0;
  uint64_t line_ = 1;
};

}  // namespace trawl
