#include <algorithm>

#include "base/number_text.h"
#include "base/terminal_text.h"
#include "output/cell_text.h"
#include "output/layouts.h"
#include "value/text_form.h"

namespace trawl::output {
namespace {

/// Whether a spreadsheet would run `text`. It reads `-3` as a number, and a lone `-` as text.
bool is_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  const size_t start = text.find_first_not_of(" \t\r\n");
  if (start == text.npos || std::string_view("=+-@").find(text[start]) == text.npos) return false;
  return text != "-" && !parse_decimal(text);
}

/// An empty text is quoted, which tells it from null.
void append_item(std::string_view text, ByteBuffer& out) {
  const auto special = [](char c) { return c == '"' || c == ',' || c == '\n' || c == '\r'; };
  const bool quoted = text.empty() || std::ranges::any_of(text, special);
  char* at = out.reserve(2 * text.size() + 3);
  if (quoted) *at++ = '"';
  if (is_formula(text)) *at++ = '\'';
  for (const char c : text) {
    *at++ = c;
    if (c == '"') *at++ = c;
  }
  if (quoted) *at++ = '"';
  out.commit(at);
}

void append_cell(const View& view, TypeRef type, Word word, ByteBuffer& out) {
  append_item(csv_text(view, type, word), out);
}

void append_harmless_cell(const View& view, TypeRef type, Word word, ByteBuffer& out) {
  append_item(harmless(csv_text(view, type, word)), out);
}

}  // namespace

std::string_view csv_text(const View& view, TypeRef type, Word word) {
  if (type->is(TypeKind::kString)) return bytes_of(word);
  thread_local ByteBuffer text;
  text.clear();
  const bool has_parts = type->is_collection() || type->is(TypeKind::kRecord) ||
                         type->is(TypeKind::kSet) || (type->is(TypeKind::kOneOf) && is_boxed(word));
  (has_parts ? append_json : append_cell_text)(view, type, word, text);
  return text.view();
}

Layout csv_layout(TypeRef row_type, bool for_terminal) {
  Layout layout{.after_row = "\r\n",
                .append_cell = for_terminal ? append_harmless_cell : append_cell,
                .copies = for_terminal ? Layout::Copies::kPlain : Layout::Copies::kUnescaped};
  ByteBuffer header;
  for (const Field& field : row_type->fields) {
    header.append(layout.before_cell.emplace_back(layout.before_cell.empty() ? "" : ","));
    append_item(for_terminal ? harmless(field.name) : field.name, header);
  }
  if (!row_type->fields.empty()) layout.header = std::string(header.view()) + layout.after_row;
  // Readers skip an empty line, and would lose the row.
  if (row_type->fields.size() == 1) layout.null_text = R"("")";
  return layout;
}

}  // namespace trawl::output
