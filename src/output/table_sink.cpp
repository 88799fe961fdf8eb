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

/// How `encode` hands a cell over: this, then the text.
struct CellHeader {
  size_t bytes;
  size_t width;
};

struct Cell {
  std::string_view text;
  size_t width;
};

Cell take_cell(std::string_view& encoded) {
  CellHeader header{};
  std::memcpy(&header, encoded.data(), sizeof header);
  const Cell cell{encoded.substr(sizeof header, header.bytes), header.width};
  encoded.remove_prefix(sizeof header + header.bytes);
  return cell;
}

struct Column {
  TypeRef type;
  std::string name;
  size_t wanted;  ///< The width of its widest cell so far.
  size_t width = 0;

  Cell heading() const { return {name, display_width(name)}; }
};

class TableSink final : public RowSink {
 public:
  explicit TableSink(Destination destination) : destination_(std::move(destination)) {}

  void begin(TypeRef row_type) override {
    for (const Field& field : row_type->fields) {
      const std::string name = harmless(field.name);
      columns_.push_back({field.type, name, std::max<size_t>(display_width(name), 1)});
    }
  }

  void encode(const RowBatch& batch, ByteBuffer& out) const override {
    ByteBuffer raw;
    for (size_t row = 0; row < batch.rows; ++row) {
      for (size_t i = 0; i < columns_.size(); ++i) {
        raw.clear();
        append_cell_text(batch.view, columns_[i].type, batch.columns[i][row], raw);
        const std::string text = harmless(raw.view());
        const CellHeader header{text.size(), display_width(text)};
        out.append({reinterpret_cast<const char*>(&header), sizeof header});
        out.append(text);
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

  void print_page() {
    if (columns_.empty()) return;
    for (std::string_view rest = page_.view(); !rest.empty();) {
      for (Column& column : columns_)
        column.wanted = std::max(column.wanted, take_cell(rest).width);
    }
    const bool side_by_side = fit_columns();
    if (side_by_side && !std::exchange(headed_, true)) append_heading();
    for (std::string_view rest = page_.view(); !rest.empty();) {
      side_by_side ? append_line([&](const Column&) { return take_cell(rest); })
                   : append_block(rest);
    }
    destination_.write(text_);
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
    append_line([](const Column& column) { return column.heading(); });
    text_.pop_back();
    text_ = styled(text_, Style::kBold, destination_.colour) + '\n';
    std::string rule;
    for (const Column& column : columns_) {
      rule.append(rule.empty() ? "" : kGap).append(column.width, '-');
    }
    text_ += styled(rule, Style::kDim, destination_.colour) + '\n';
  }

  template <class NextCell>
  void append_line(NextCell next_cell) {
    size_t blanks = 0;  // Held back, so that no line ends in padding.
    for (const Column& column : columns_) {
      const Cell cell = next_cell(column);
      const size_t spare = column.width - std::min(cell.width, column.width);
      const bool to_the_right = is_number(column.type);
      if (to_the_right) blanks += spare;
      if (!cell.text.empty()) text_.append(std::exchange(blanks, 0), ' ');
      append_cell(cell, column.width);
      blanks += kGap.size() + (to_the_right ? 0 : spare);
    }
    text_ += '\n';
  }

  void append_block(std::string_view& encoded) {
    const size_t room = std::max(destination_.terminal_width, kNarrowest) - kGap.size();
    size_t names = 1;
    for (const Column& column : columns_) names = std::max(names, column.heading().width);
    names = std::min(names, room / 2);
    for (const Column& column : columns_) {
      const Cell name = column.heading();
      append_cell(name, names);
      text_.append(names - std::min(name.width, names), ' ').append(kGap);
      append_cell(take_cell(encoded), room - names);
      text_ += '\n';
    }
    text_ += '\n';
  }

  void append_cell(Cell cell, size_t width) {
    if (cell.width <= width || !on_terminal()) {
      text_ += cell.text;
      return;
    }
    const std::string_view kept = fitting_prefix(cell.text, width - 1);
    text_.append(kept).append("…").append(width - 1 - display_width(kept), ' ');
  }

  Destination destination_;
  std::vector<Column> columns_;
  ByteBuffer page_;
  std::string text_;
  bool headed_ = false;
};

}  // namespace

std::unique_ptr<RowSink> make_table_sink(Destination destination) {
  return std::make_unique<TableSink>(std::move(destination));
}

}  // namespace trawl::output
