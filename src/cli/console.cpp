#include "cli/console.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/error.h"
#include "base/terminal_text.h"

namespace trawl::cli {
namespace {

constexpr size_t kMostHeld = size_t{16} << 10;
constexpr size_t kUsualWidth = 80;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void print_labelled(std::string_view label, Style style, std::string_view message) {
  Stream& stream = standard_error();
  stream.write(fmt::format("{}: {}\n", styled(label, style, stream.colour()), harmless(message)));
}

}  // namespace

Stream::Stream(int descriptor) : descriptor_(descriptor) {
  struct stat status = {};
  is_file_ = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return;
  width_ = size.ws_col > 0 ? size.ws_col : kUsualWidth;
  colour_ = environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

void Stream::write(std::string_view bytes) {
  if (descriptor_ == STDOUT_FILENO && held_.size() + bytes.size() <= kMostHeld) {
    held_ += bytes;
    return;
  }
  flush();
  write_through(bytes);
}

void Stream::flush() {
  write_through(held_);
  held_.clear();
}

void Stream::write_through(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd ready{descriptor_, POLLOUT, 0};
      poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      if (descriptor_ != STDOUT_FILENO) return;
      if (errno == EPIPE) throw ClosedPipe{};
      throw Error(Error::Kind::kInput,
                  fmt::format("cannot write to standard output: {}", std::strerror(errno)));
    }
  }
}

output::Destination Stream::destination() {
  return {[this](std::string_view bytes) { write(bytes); }, width_, colour_};
}

Stream& standard_output() {
  static Stream stream(STDOUT_FILENO);
  return stream;
}

Stream& standard_error() {
  static Stream stream(STDERR_FILENO);
  return stream;
}

void print_while_read(const std::function<void()>& print) {
  try {
    print();
    standard_output().flush();
  } catch (const ClosedPipe&) {
    standard_output() = Stream(STDOUT_FILENO);  // Drops what it held.
  }
}

void print_error(std::string_view message) { print_labelled("error", Style::kRed, message); }
void print_warning(std::string_view message) { print_labelled("warning", Style::kYellow, message); }
void print_remark(std::string_view message) { standard_error().write(harmless(message) + '\n'); }

}  // namespace trawl::cli
