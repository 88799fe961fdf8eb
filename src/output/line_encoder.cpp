#include "output/line_encoder.h"

#include <algorithm>

#include "base/error.h"
#include "base/padded_text.h"
#include "value/short_text.h"

namespace trawl::output {
namespace {

constexpr size_t kBlock = 32;
static_assert(kBlock <= Arena::kPadding && kShortTextRoom <= kBlock);

/// Longer text takes the slow path, so that a row's room is known beforehand.
constexpr size_t kLongestQuickText = 256;

template <size_t kBytes = kBlock>
char* copy_blocks(char* at, const char* from, size_t size) {
  std::memcpy(at, from, kBytes);
  if (size > kBytes) [[unlikely]] {
    for (size_t i = kBytes; i < size; i += kBytes) std::memcpy(at + i, from + i, kBytes);
  }
  return at + size;
}

/// Whether text that is not known to be plain can be copied all the same.
bool needs_no_escape(std::string_view text) {
  const char first = text.empty() ? ' ' : text[0];
  if (first == ' ' || first == '=' || first == '+' || first == '-' || first == '@') return false;
  return none_marked(text, [](SixteenBytes bytes) {
    return (bytes < ' ') | (bytes == '"') | (bytes == ',') | (bytes == '\\') | (bytes == 0x7f);
  });
}

template <bool kQuoted>
char* quote(char* at) {
  if constexpr (kQuoted) *at++ = '"';
  return at;
}

/// Null if the text is long or needs escapes.
template <bool kQuoted>
char* write_text(char* at, Word word) {
  const std::string_view text = bytes_of(word);
  if (header_of(word) - (kPlainText + 1) >= kLongestQuickText) [[unlikely]] {
    if (text.size() > kLongestQuickText || !needs_no_escape(text)) return nullptr;
  }
  return quote<kQuoted>(copy_blocks(quote<kQuoted>(at), text.data(), text.size()));
}

/// Whether plain text has none of the characters that Markdown escapes.
bool has_no_markup(std::string_view text) {
  return none_marked(text, [](SixteenBytes bytes) {
    return (bytes == '$') | (bytes == '&') | (bytes == '*') | (bytes == '<') | (bytes == '>') |
           (bytes == '[') | (bytes == ']') | (bytes == '_') | (bytes == '`') | (bytes == '|') |
           (bytes == '~');
  });
}

/// Null unless the text is short, known to be plain, and without markup if that matters.
char* write_shown_text(char* at, Word word, bool markdown) {
  const std::string_view text = bytes_of(word);
  if (header_of(word) - (kPlainText + 1) >= kLongestQuickText) return nullptr;
  return markdown && !has_no_markup(text) ? nullptr : copy_blocks(at, text.data(), text.size());
}

/// Strings that were computed and then sorted lie all over memory.
void fetch_if_scattered(Vector texts, size_t rows) {
  constexpr uint64_t kFar = 4096;
  const auto apart = [&](size_t row) {
    return is_boxed(texts[row]) &&
           static_cast<uint64_t>(texts[row + 1]) - texts[row] + kFar > 2 * kFar;
  };
  if (rows < 4 || !(apart(0) || apart(rows / 2))) return;
  for (size_t row = 0; row < rows; ++row) __builtin_prefetch(unbox<char>(texts[row]), 0, 2);
}

}  // namespace

LineEncoder::LineEncoder(TypeRef row_type, Layout layout)
    : layout_(std::move(layout)),
      after_row_(keep(layout_.after_row)),
      null_(keep(layout_.null_text)),
      row_room_(after_row_.size + kBlock) {
  for (size_t i = 0; i < row_type->fields.size(); ++i) {
    const TypeRef type = row_type->fields[i].type;
    Column column{.writer = writer_for(type), .before = keep(layout_.before_cell[i]), .type = type};
    if (column.writer == Writer::kChoice)
      column.choices = list_choices(type, layout_.before_cell[i]);
    row_room_ += column.before.size + kLongestQuickText + kBlock;
    columns_.push_back(column);
  }
}

LineEncoder::Piece LineEncoder::keep(std::string_view text) {
  char* data = arena_.allocate<char>(text.size());
  return {data, text.copy(data, text.size())};
}

LineEncoder::Writer LineEncoder::writer_for(TypeRef type) const {
  switch (type->kind) {
    case TypeKind::kString:
      return layout_.copies == Layout::Copies::kUnescaped ? Writer::kText : Writer::kShownText;
    case TypeKind::kBool:
    case TypeKind::kOneOf: return Writer::kChoice;
    case TypeKind::kInteger: return Writer::kInteger;
    case TypeKind::kIpAddress: return Writer::kAddress;
    case TypeKind::kIpSubnet: return Writer::kSubnet;
    default: return Writer::kOther;
  }
}

const LineEncoder::Piece* LineEncoder::list_choices(TypeRef type, std::string_view before) {
  const size_t count = type->is(TypeKind::kBool) ? 2 : type->fields.size();
  auto* choices = arena_.allocate<Piece>(count);
  ByteBuffer text;
  for (size_t i = 0; i < count; ++i) {
    text.clear();
    text.append(before);
    layout_.append_cell(no_snapshot(), type, static_cast<Word>(i), text);
    expect(text.size() <= before.size() + kLongestQuickText, "short names for alternatives");
    choices[i] = keep(text.view());
  }
  return choices;
}

void LineEncoder::encode(const RowBatch& batch, ByteBuffer& out) const {
  thread_local std::vector<Column> columns;
  columns = columns_;
  for (size_t i = 0; i < columns.size(); ++i) {
    columns[i].values = batch.columns[i];
    if (columns[i].type->is(TypeKind::kString)) fetch_if_scattered(batch.columns[i], batch.rows);
  }
  layout_.quotes_text ? encode_rows<true>(columns, batch, out)
                      : encode_rows<false>(columns, batch, out);
}

template <bool kQuoted>
void LineEncoder::encode_rows(std::span<const Column> columns, const RowBatch& batch,
                              ByteBuffer& out) const {
  const Piece after_row = after_row_;
  for (size_t row = 0, rows = batch.rows; row < rows; ++row) {
    char* at = out.reserve(row_room_);
    for (const Column& column : columns) {
      const Word word = column.values[row];
      const Writer writer = column.writer;
      if (writer == Writer::kChoice && is_inline(word)) {
        at = copy_blocks(at, column.choices[word].data, column.choices[word].size);
        continue;
      }
      at = copy_blocks<kBlock / 2>(at, column.before.data, column.before.size);
      char* end = nullptr;
      if (word == kNull) {
        end = copy_blocks<kBlock / 2>(at, null_.data, null_.size);
      } else if (writer == Writer::kText) {
        end = write_text<kQuoted>(at, word);
      } else if (writer == Writer::kInteger) {
        end = write_integer(at, integer_of(word));
      } else if (writer == Writer::kSubnet && is_inline(word)) {
        end = quote<kQuoted>(write_ipv4_subnet(quote<kQuoted>(at), word));
      } else if (writer == Writer::kAddress && is_inline(word)) {
        end = quote<kQuoted>(write_ipv4(quote<kQuoted>(at), static_cast<uint32_t>(word)));
      } else if (writer == Writer::kShownText) {
        end = write_shown_text(at, word, layout_.copies == Layout::Copies::kPlainWithoutMarkup);
      }
      at = end != nullptr ? end : write_slowly(at, column, batch, row, out);
    }
    out.commit(copy_blocks<kBlock / 2>(at, after_row.data, after_row.size));
  }
}

[[gnu::noinline]] char* LineEncoder::write_slowly(char* at, const Column& column,
                                                  const RowBatch& batch, size_t row,
                                                  ByteBuffer& out) const {
  out.commit(at);
  try {
    layout_.append_cell(batch.view, column.type, column.values[row], out);
  } catch (Fault& fault) {
    fault.row = row;
    throw;
  }
  return out.reserve(row_room_);
}

}  // namespace trawl::output
