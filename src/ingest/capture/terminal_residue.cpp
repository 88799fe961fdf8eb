#include "ingest/capture/terminal_residue.h"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "base/blanks.h"
#include "base/utf8.h"
#include "ingest/capture/text_search.h"

namespace trawl::ingest {
namespace {

constexpr char kEscape = '\x1b';

/// Other control characters stay: a banner's delimiter may be one.
bool has_terminal_codes(std::string_view text) {
  constexpr std::string_view kCodes("\r\b\x1b\a\0", 5);
  return contains_any(text, kCodes);
}

bool mentions_more(std::string_view text) {
  return contains(text, "More") || contains(text, "(more");
}

/// One line of a terminal's screen.
class ScreenLine {
 public:
  /// Appends what `line` leaves on the screen to `out`.
  void play(std::string_view line, std::string& out) {
    cells_.clear();
    cursor_ = 0;
    while (!line.empty()) {
      const std::string_view character = line.substr(0, next_character(line, 0));
      line.remove_prefix(character.size());
      switch (character[0]) {
        case kEscape: play_escape(line); break;
        case '\b': move_left(1); break;
        case '\r': cursor_ = 0; break;
        case '\a':
        case '\0': break;
        default: write(character);
      }
    }
    while (!cells_.empty() && cells_.back() == " ") cells_.pop_back();
    for (const std::string_view cell : cells_) out += cell;
  }

 private:
  void move_left(size_t count) { cursor_ -= std::min(count, cursor_); }

  void write(std::string_view character) {
    if (cursor_ == cells_.size()) cells_.emplace_back();
    cells_[cursor_++] = character;
  }

  /// Takes what follows an escape character off `rest`.
  void play_escape(std::string_view& rest) {
    if (rest.starts_with(']')) {  // A window's title.
      rest.remove_prefix(std::min(rest.find_first_of("\a\x1b"), rest.size()));
      return;
    }
    const bool sequence = rest.starts_with('[');
    if (sequence) rest.remove_prefix(1);
    const char last_parameter = sequence ? '?' : '/';
    size_t size = 0;
    while (size < rest.size() && rest[size] >= ' ' && rest[size] <= last_parameter) ++size;
    if (size == rest.size()) {
      rest = {};
      return;
    }
    size_t number = 0;
    std::from_chars(rest.begin(), rest.begin() + size, number);
    if (sequence) obey(rest[size], number);
    rest.remove_prefix(next_character(rest, size));
  }

  void obey(char command, size_t number) {
    if (command == 'D') move_left(std::max<size_t>(number, 1));
    if (command == 'G') cursor_ = std::min(std::max<size_t>(number, 1) - 1, cells_.size());
    if (command == 'K' && number == 2) cursor_ = 0;
    if (command == 'K' && number != 1) cells_.resize(cursor_);
  }

  std::vector<std::string_view> cells_;
  size_t cursor_ = 0;
};

/// For a prompt that nothing erased, or whose backspaces the log left out. The blanks that were
/// meant to overwrite it go too.
void remove_pager_prompt(std::string& text, size_t line_start) {
  static const RE2 kPrompt(R"((?: ?--More-- {9}| --More-- ?| ?--More--|<--- More --->(?: {14})?|)"
                           R"(---\(more(?: \d+%)?\)---(?: {40})?| *---- More ----(?: {42})?)+)");
  re2::StringPiece rest(text.data() + line_start, text.size() - line_start);
  if (RE2::Consume(&rest, kPrompt)) text.erase(line_start, text.size() - line_start - rest.size());
}

/// Terminal programs can put the time before every line that they log.
void remove_timestamps(std::string& text) {
  if (!text.starts_with('[')) return;
  static const RE2 kStamp(R"((?m)^\[[\w /.-]*\d\d:\d\d:\d\d[\w .:+-]*\] ?)");
  if (re2::StringPiece start(text); RE2::Consume(&start, kStamp))
    RE2::GlobalReplace(&text, kStamp, "");
}

}  // namespace

bool ends_at_pager_prompt(std::string_view text) {
  constexpr size_t kTailBytes = 128;
  const std::string_view tail = text.substr(text.size() - std::min(text.size(), kTailBytes));
  if (!mentions_more(tail)) return false;
  static const RE2 kLastPrompt(
      R"((?:^|[\r\n])(?: |\x1b\[\d*[mK])*<?-+ ?(?:More|\(more(?: \d+%)?\)) ?-+>?(?:\s|\x1b\[\d*m)*$)");
  return RE2::PartialMatch(tail, kLastPrompt);
}

std::string without_log_messages(std::string text) {
  if (text.find('%') == text.npos) return text;
  static const RE2 kMessage(
      R"((?m)^(?:\d+: |\d{4} )?[*.]?(?:[A-Z][a-z]{2} +\d+ (?:\d{4} )?)?\d\d:\d\d:\d\d\S*(?: \S+)? %[\w-]+-\d-\w+:.*)");
  RE2::GlobalReplace(&text, kMessage, "");
  return text;
}

std::string remove_terminal_residue(std::string text) {
  if (text.find('\n') == text.npos) std::ranges::replace(text, '\r', '\n');
  remove_timestamps(text);
  if (!has_terminal_codes(text) && !mentions_more(text)) return text;
  std::string clean;
  clean.reserve(text.size());
  ScreenLine screen;
  // Most files that get here have nothing but CRLF.
  const bool paged = mentions_more(text);
  const bool has_other_codes = contains_any(text, {"\b\x1b\a\0", 4});
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = take_line(rest);
    while (line.ends_with('\r')) line.remove_suffix(1);
    const size_t start = clean.size();
    if (has_other_codes ? has_terminal_codes(line) : line.find('\r') != line.npos) {
      screen.play(line, clean);
    } else {
      clean += line;
    }
    if (paged && mentions_more(line)) remove_pager_prompt(clean, start);
    if (!rest.empty() || text.ends_with('\n')) clean += '\n';
  }
  return clean;
}

}  // namespace trawl::ingest
