#include "pattern/glob.h"

#include "base/utf8.h"

// A segment is a part of a glob without stars. Each but the last is best placed as early as it
// fits, so nothing is ever tried twice.

namespace trawl::pattern {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

/// Where `segment` ends if it starts at `at`.
size_t fit_at(std::string_view text, size_t at, std::string_view segment) {
  for (const char wanted : segment) {
    if (at == text.size() || (wanted != '?' && wanted != text[at])) return kNowhere;
    at = wanted == '?' ? next_character(text, at) : at + 1;
  }
  return at;
}

std::optional<GlobFit> first_fit(std::string_view text, size_t from, std::string_view segment) {
  if (segment.empty()) return GlobFit{from, from};
  for (; from < text.size(); from = next_character(text, from)) {
    if (segment[0] != '?') from = text.find(segment[0], from);
    if (from == kNowhere) break;
    if (const size_t end = fit_at(text, from, segment); end != kNowhere) return GlobFit{from, end};
  }
  return std::nullopt;
}

/// Where the last fit that starts at `from` or later ends.
size_t last_fit(std::string_view text, size_t from, std::string_view segment) {
  for (size_t at = text.size() + 1; at-- > from;) {
    if (at < text.size() && is_continuation(text[at])) continue;
    if (const size_t end = fit_at(text, at, segment); end != kNowhere) return end;
  }
  return kNowhere;
}

/// Places each segment that a star follows, and leaves the last in `glob`. Gives where they end.
size_t fit_middle(std::string_view text, size_t at, std::string_view& glob) {
  for (size_t star = 0; (star = glob.find('*')) != kNowhere; glob.remove_prefix(star + 1)) {
    const auto fit = first_fit(text, at, glob.substr(0, star));
    if (!fit) return kNowhere;
    at = fit->end;
  }
  return at;
}

}  // namespace

bool fits_glob(std::string_view text, std::string_view glob) {
  // Most texts fail within the plain characters that the glob starts with.
  for (size_t i = 0; i < glob.size() && glob[i] != '*' && glob[i] != '?'; ++i) {
    if (i == text.size() || text[i] != glob[i]) return false;
  }
  const size_t star = glob.find('*');
  size_t at = fit_at(text, 0, glob.substr(0, star));
  if (star == kNowhere || at == kNowhere) return at == text.size();
  glob.remove_prefix(star + 1);
  at = fit_middle(text, at, glob);
  if (at == kNowhere) return false;
  size_t tail = text.size();
  for (size_t wanted = count_characters(glob); wanted > 0 && tail > at;) {
    if (!is_continuation(text[--tail])) --wanted;
  }
  return fit_at(text, tail, glob) == text.size();
}

std::optional<GlobFit> find_glob(std::string_view text, std::string_view glob) {
  if (text.empty() || glob.empty()) return std::nullopt;
  const size_t star = glob.find('*');
  auto fit = first_fit(text, 0, glob.substr(0, star));
  if (!fit || star == kNowhere) return fit;
  glob.remove_prefix(star + 1);
  fit->end = fit_middle(text, fit->end, glob);
  if (fit->end != kNowhere) fit->end = last_fit(text, fit->end, glob);
  return fit->end != kNowhere ? fit : std::nullopt;
}

}  // namespace trawl::pattern
