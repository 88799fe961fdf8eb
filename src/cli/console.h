#pragma once

#include <string>
#include <string_view>

#include "base/plural.h"
#include "output/sink.h"

namespace trawl::cli {

/// Whoever read standard output has gone, as `head` does. It is no failure.
struct ClosedPipe {};

/// Standard output or standard error. For one thread.
class Stream {
 public:
  explicit Stream(int descriptor);

  bool is_terminal() const { return width_ > 0; }
  bool is_file() const { return is_file_; }
  bool colour() const { return colour_; }

  /// Standard output holds small writes until `flush`, and throws ClosedPipe or an Error of kind
  /// kInput. Standard error does neither, having nowhere to complain.
  void write(std::string_view bytes);
  void flush();

  output::Destination destination();

 private:
  void write_through(std::string_view bytes) const;

  int descriptor_;
  size_t width_ = 0;
  bool is_file_ = false;
  bool colour_ = false;
  std::string held_;
};

Stream& standard_output();
Stream& standard_error();

/// Calls `print` and flushes standard output, for a command whose exit status must outlast a closed
/// pipe.
void print_while_read(const std::function<void()>& print);

// Each prints one line on standard error. The text may come from anywhere.
void print_error(std::string_view message);
void print_warning(std::string_view message);
void print_remark(std::string_view message);

}  // namespace trawl::cli
