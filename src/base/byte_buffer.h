#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>

namespace trawl {

/// Text under construction. Unlike a std::string it lends out room without clearing it first.
class ByteBuffer {
 public:
  using value_type = char;  // For std::back_inserter.

  std::string_view view() const { return {data_.get(), size_}; }
  size_t size() const { return size_; }
  void clear() { size_ = 0; }
  void truncate(size_t size) { size_ = size; }

  /// Room for `bytes` more at the end. Write there, then call `commit`.
  char* reserve(size_t bytes) {
    if (bytes >= capacity_ - size_) [[unlikely]] {
      grow(bytes);
    }
    return data_.get() + size_;
  }

  /// Makes `end`, which lies in the room last reserved, the end of the text.
  void commit(const char* end) { size_ = static_cast<size_t>(end - data_.get()); }

  void append(std::string_view text) {
    text.copy(reserve(text.size()), text.size());
    size_ += text.size();
  }

  void push_back(char c) {
    *reserve(1) = c;
    ++size_;
  }

 private:
  void grow(size_t bytes);

  std::unique_ptr<char[]> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace trawl
