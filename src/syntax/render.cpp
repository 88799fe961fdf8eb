#include "syntax/render.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/terminal_text.h"
#include "base/utf8.h"

namespace trawl::syntax {
namespace {

/// How many bytes of a long line are shown before, of and after the place.
constexpr size_t kContext = 100;

/// The first line of a span, as it is shown.
struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
};

std::string shown(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '\t', ' ');
  return harmless(spaced);
}

Excerpt excerpt_of(std::string_view text, Span span) {
  const auto whole_character = [&](size_t offset) {
    while (offset < text.size() && is_continuation(text[offset])) ++offset;
    return offset;
  };
  const size_t line_begin = text.substr(0, span.begin).find_last_of("\r\n") + 1;
  const size_t line_end = std::min(text.find_first_of("\r\n", span.begin), text.size());
  const size_t begin =
      span.begin - line_begin > kContext ? whole_character(span.begin - kContext) : line_begin;
  const size_t mark_end =
      whole_character(std::min({size_t{span.end}, line_end, span.begin + kContext}));
  const size_t end = whole_character(std::min(line_end, mark_end + kContext));
  return {(begin > line_begin ? "..." : "") + shown(text.substr(begin, span.begin - begin)),
          shown(text.substr(span.begin, mark_end - span.begin)),
          shown(text.substr(mark_end, end - mark_end)) + (end < line_end ? "..." : "")};
}

std::string render_place(const Sources& sources, Span span, std::string_view label, Style style,
                         bool colour) {
  const SourceFile& file = sources[span.file];
  const Excerpt excerpt = excerpt_of(file.text, span);
  const std::string number = std::to_string(file.position(span.begin).line);
  const std::string margin(number.size(), ' ');
  std::string marks(std::max<size_t>(display_width(excerpt.marked), 1), '^');
  if (!label.empty()) marks += " " + harmless(label);
  return fmt::format("{}{} {}\n{} {}{}{}\n{} {}{}\n", margin, styled("-->", Style::kBlue, colour),
                     harmless(sources.location(span)), styled(number + " |", Style::kBlue, colour),
                     excerpt.before, excerpt.marked, excerpt.after,
                     styled(margin + " |", Style::kBlue, colour),
                     std::string(display_width(excerpt.before), ' '), styled(marks, style, colour));
}

}  // namespace

std::string render(const Diagnostic& diagnostic, const Sources& sources, bool colour) {
  const Style style = diagnostic.is_error() ? Style::kRed : Style::kYellow;
  const std::string heading = fmt::format("{}[{}]", diagnostic.is_error() ? "error" : "warning",
                                          code_text(diagnostic.code));
  const std::string label = diagnostic.suggestion.empty()
                                ? diagnostic.advice
                                : fmt::format("did you mean `{}`?", diagnostic.suggestion);
  std::string text = fmt::format("{}: {}\n{}", styled(heading, style, colour),
                                 styled(harmless(diagnostic.message), Style::kBold, colour),
                                 render_place(sources, diagnostic.span, label, style, colour));
  if (const auto& note = diagnostic.note) {
    text += render_place(sources, note->span, note->message, Style::kBlue, colour);
  }
  return text;
}

}  // namespace trawl::syntax
