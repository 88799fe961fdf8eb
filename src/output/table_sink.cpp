#include "output/table_sink.h"

#include <algorithm>

#include "base/terminal_text.h"
#include "output/cell_text.h"

namespace trawl::output {
namespace {

constexpr size_t kPageBytes = size_t{1} << 20;
constexpr std::string_view kGap = "  ";

/// A column is cut no narrower than this.
constexpr size_t kNarrowest = 8;

/// Off a terminal a wider cell juts out, rather than pad every other row to its width.
constexpr size_t kWidestPadding = 120;

/// How `encode` hands a row over: each cell as one byte, which is both its size and its width, and
/// then its text. kSized there means that the two follow, as a CellHeader.
constexpr uint8_t kSized = UINT8_MAX;

struct CellHeader {
  size_t bytes;
  size_t width;
};

struct Cell {
  std::string_view text;
  size_t width;
};

/// Short text and padding are written as one block, which may run past their end.
constexpr size_t kBlock = 32;

Cell take_cell(const char*& at) {
  const auto size = static_cast<uint8_t>(*at++);
  CellHeader header{size, size};
  if (size == kSized) [[unlikely]] {
    std::memcpy(&header, std::exchange(at, at + sizeof header), sizeof header);
  }
  return {{std::exchange(at, at + header.bytes), header.bytes}, header.width};
}

void put_cell(std::string_view raw, ByteBuffer& out) {
  if (raw.size() < kSized && is_printable_ascii(raw)) {
    out.push_back(static_cast<char>(raw.size()));
    return out.append(raw);
  }
  const std::string text = harmless(raw);
  const CellHeader header{text.size(), display_width(text)};
  out.push_back(static_cast<char>(kSized));
  out.append({reinterpret_cast<const char*>(&header), sizeof header});
  out.append(text);
}

/// A block past the end of `text` may be read.
void put_short_cell(const char* text, size_t size, ByteBuffer& out) {
  char* at = out.reserve(1 + kBlock);
  *at++ = static_cast<char>(size);
  std::memcpy(at, text, kBlock);
  out.commit(at + size);
}

char* write_blanks(char* at, size_t count) {
  std::memset(at, ' ', kBlock);
  if (count > kBlock) std::memset(at, ' ', count);
  return at + count;
}

struct Column {
  TypeRef type;
  std::string name;
  size_t wanted;  ///< The width of its widest cell so far.
  size_t width = 0;
  bool to_the_right = is_number(type);
  /// The cell of each Bool, or of each alternative that carries nothing, as a plain String.
  std::vector<Word> choices;

  Cell heading() const { return {name, display_width(name)}; }
};

class TableSink final : public RowSink {
 public:
  explicit TableSink(Destination destination) : destination_(std::move(destination)) {}

  void begin(TypeRef row_type) override {
    for (const Field& field : row_type->fields) {
      const std::string name = harmless(field.name);
      columns_.push_back({field.type, name, std::max<size_t>(display_width(name), 1)});
      list_choices(columns_.back());
    }
  }

  void encode(const RowBatch& batch, ByteBuffer& out) const override {
    ByteBuffer raw;
    for (size_t row = 0; row < batch.rows; ++row) {
      for (size_t i = 0; i < columns_.size(); ++i) {
        const Column& column = columns_[i];
        const Word word = batch.columns[i][row];
        const Word text = static_cast<size_t>(word) < column.choices.size() ? column.choices[word]
                          : column.type->is(TypeKind::kString)              ? word
                                                                            : kNull;
        if (text != kNull && header_of(text) - kPlainText <= kBlock) {
          put_short_cell(bytes_of(text).data(), bytes_of(text).size(), out);
          continue;
        }
        raw.clear();
        append_cell_text(batch.view, column.type, word, raw);
        put_cell(raw.view(), out);
      }
    }
  }

  void write(std::string_view encoded, size_t /*rows*/) override {
    page_.append(encoded);
    if (page_.size() >= kPageBytes) print_page();
  }

  void finish() override { print_page(); }

 private:
  bool on_terminal() const { return destination_.terminal_width > 0; }

  void list_choices(Column& column) {
    const bool truths = column.type->is(TypeKind::kBool);
    if (!truths && !column.type->is(TypeKind::kOneOf)) return;
    ByteBuffer text;
    for (size_t i = 0; i < (truths ? 2 : column.type->fields.size()); ++i) {
      text.clear();
      append_cell_text(no_snapshot(), column.type, static_cast<Word>(i), text);
      column.choices.push_back(make_bytes(arena_, text.view(), is_plain_text(text.view())));
    }
  }

  void print_page() {
    if (columns_.empty()) return;
    const char* const end = page_.reserve(kBlock);
    const char* const first = page_.view().data();
    for (const char* at = first; at != end;) {
      for (Column& column : columns_) column.wanted = std::max(column.wanted, take_cell(at).width);
    }
    const bool side_by_side = fit_columns();
    if (side_by_side && !std::exchange(headed_, true)) append_heading();
    for (const char* at = first; at != end;) at = side_by_side ? append_line(at) : append_block(at);
    destination_.write(text_.view());
    text_.clear();
    page_.clear();
  }

  /// Narrows the widest columns until all fit. False if they never do.
  bool fit_columns() {
    const auto cap_at = [&](size_t widest) {
      size_t total = kGap.size() * (columns_.size() - 1);
      for (Column& column : columns_) total += column.width = std::min(column.wanted, widest);
      return total;
    };
    if (!on_terminal()) return cap_at(kWidestPadding) > 0;
    for (size_t widest = destination_.terminal_width; widest >= kNarrowest; --widest) {
      if (cap_at(widest) <= destination_.terminal_width) return true;
    }
    return false;
  }

  void append_heading() {
    ByteBuffer names;
    for (const Column& column : columns_) put_cell(column.name, names);
    append_line(names.reserve(kBlock) - names.size());
    const std::string line(text_.view().substr(0, text_.size() - 1));
    std::string rule;
    for (const Column& column : columns_) {
      rule.append(rule.empty() ? "" : kGap).append(column.width, '-');
    }
    text_.clear();
    text_.append(styled(line, Style::kBold, destination_.colour) + '\n' +
                 styled(rule, Style::kDim, destination_.colour) + '\n');
  }

  // Each of these takes an encoded row, past which a block may be read, and returns its end.

  const char* append_line(const char* row) {
    size_t blanks = 0;  // Held back, so that no line ends in padding.
    char* at = text_.reserve(line_room());
    for (const Column& column : columns_) {
      const Cell cell = take_cell(row);
      const size_t spare = column.width - std::min(cell.width, column.width);
      if (column.to_the_right) blanks += spare;
      if (!cell.text.empty()) at = write_blanks(at, std::exchange(blanks, 0));
      if (cell.text.size() <= kBlock && cell.width <= column.width) [[likely]] {
        std::memcpy(at, cell.text.data(), kBlock);
        at += cell.text.size();
      } else {
        text_.commit(at);
        append_cell(cell, column.width);
        at = text_.reserve(line_room());
      }
      blanks += kGap.size() + (column.to_the_right ? 0 : spare);
    }
    *at++ = '\n';
    text_.commit(at);
    return row;
  }

  /// Enough for a line of short cells.
  size_t line_room() const {
    const size_t widest = std::max(destination_.terminal_width, kWidestPadding);
    return (columns_.size() + 1) * (widest + kGap.size() + kBlock);
  }

  const char* append_block(const char* row) {
    const size_t room = std::max(destination_.terminal_width, kNarrowest) - kGap.size();
    size_t names = 1;
    for (const Column& column : columns_) names = std::max(names, column.heading().width);
    names = std::min(names, room / 2);
    for (const Column& column : columns_) {
      const Cell name = column.heading();
      append_cell(name, names);
      append_blanks(names - std::min(name.width, names) + kGap.size());
      append_cell(take_cell(row), room - names);
      text_.push_back('\n');
    }
    text_.push_back('\n');
    return row;
  }

  void append_cell(Cell cell, size_t width) {
    if (cell.width <= width || !on_terminal()) return text_.append(cell.text);
    const std::string_view kept = fitting_prefix(cell.text, width - 1);
    text_.append(kept);
    text_.append("…");
    append_blanks(width - 1 - display_width(kept));
  }

  void append_blanks(size_t count) {
    text_.commit(write_blanks(text_.reserve(count + kBlock), count));
  }

  Destination destination_;
  Arena arena_;
  std::vector<Column> columns_;
  ByteBuffer page_;
  ByteBuffer text_;
  bool headed_ = false;
};

}  // namespace

std::unique_ptr<RowSink> make_table_sink(Destination destination) {
  return std::make_unique<TableSink>(std::move(destination));
}

}  // namespace trawl::output
