#include <algorithm>
#include <cctype>

#include "base/terminal_text.h"
#include "output/cell_text.h"
#include "output/layouts.h"

namespace trawl::output {
namespace {

/// Whether the character at `i` could end the cell, or start markup, a link or HTML.
bool is_markup(std::string_view line, size_t i) {
  const auto in_word = [&](size_t at) {
    return at < line.size() && std::isalnum(static_cast<unsigned char>(line[at])) != 0;
  };
  if (line[i] == '_') return !in_word(i - 1) || !in_word(i + 1);
  return std::string_view("\\|`*[]~$").find(line[i]) != std::string_view::npos;
}

void append_line(std::string_view line, ByteBuffer& out) {
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '<' || line[i] == '>' || line[i] == '&') {
      out.append(line[i] == '<' ? "&lt;" : line[i] == '>' ? "&gt;" : "&amp;");
      continue;
    }
    if (is_markup(line, i)) out.push_back('\\');
    out.push_back(line[i]);
  }
}

void append_escaped(std::string_view text, ByteBuffer& out) {
  for (size_t end = 0; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1)) {
    append_line(harmless(text.substr(0, end)), out);
    out.append("<br>");
  }
  append_line(harmless(text), out);
}

void append_cell(const View& view, TypeRef type, Word word, ByteBuffer& out) {
  thread_local ByteBuffer text;
  text.clear();
  append_cell_text(view, type, word, text);
  append_escaped(text.view(), out);
}

}  // namespace

std::string markdown_text(std::string_view text) {
  ByteBuffer out;
  append_escaped(text, out);
  return std::string(out.view());
}

Layout markdown_layout(TypeRef row_type) {
  Layout layout{.append_cell = append_cell, .copies = Layout::Copies::kPlainWithoutMarkup};
  if (row_type->fields.empty()) return layout;
  layout.after_row = " |\n";
  ByteBuffer names;
  std::string rule;
  for (const Field& field : row_type->fields) {
    const auto& bar = layout.before_cell.emplace_back(layout.before_cell.empty() ? "| " : " | ");
    names.append(bar);
    append_escaped(field.name, names);
    rule += bar + (is_number(field.type) ? "--:" : "---");
  }
  layout.header = std::string(names.view()) + layout.after_row + rule + layout.after_row;
  return layout;
}

}  // namespace trawl::output
