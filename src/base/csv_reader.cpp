#include "base/csv_reader.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace trawl {
namespace {

class CsvReader {
 public:
  CsvReader(char separator, const RaggedRowVisitor& visit) : visit_(visit) {
    csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser_, separator);
  }
  ~CsvReader() { csv_free(&parser_); }

  /// Feeds libcsv a line at a time, so that a mistake has a place, and nothing is thrown through
  /// it.
  void read(std::string_view text) && {
    for (size_t at = 0, size = 0; at < text.size(); at += size) {
      size = std::min(text.find_first_of("\r\n", at), text.size() - 1) + 1 - at;
      const size_t taken = csv_parse(&parser_, text.data() + at, size, on_item, on_row, this);
      if (taken < size) throw CsvError{"a quote in CSV is misplaced", at + taken};
      const bool blank = at == row_offset_ && (text[at] == '\r' || text[at] == '\n');
      if (end_row() || blank) row_offset_ = at + size;
    }
    if (csv_fini(&parser_, on_item, on_row, this) != 0) {
      throw CsvError{"a quote in this CSV row is never closed", row_offset_};
    }
    end_row();
  }

 private:
  static void on_item(void* text, size_t size, void* self) {
    static_cast<CsvReader*>(self)->row_.emplace_back(
        std::string_view(static_cast<char*>(text), size));
  }
  static void on_row(int /*terminator*/, void* self) {
    static_cast<CsvReader*>(self)->row_ended_ = true;
  }

  /// Hands over the row, if one has ended.
  bool end_row() {
    if (!std::exchange(row_ended_, false)) return false;
    visit_(row_, row_offset_);
    row_.clear();
    return true;
  }

  const RaggedRowVisitor& visit_;
  csv_parser parser_{};
  std::vector<std::string> row_;
  size_t row_offset_ = 0;
  bool row_ended_ = false;
};

}  // namespace

size_t read_csv(std::string_view text, const CsvRowVisitor& visit) {
  size_t width = 0;
  read_ragged_csv(text, ',', [&](std::span<const std::string> row, size_t offset) {
    if (width == 0) width = row.size();
    if (row.size() != width) {
      throw CsvError{
          fmt::format("this CSV row has {} items, but the header has {}", row.size(), width),
          offset};
    }
    visit(row);
  });
  return width;
}

void read_ragged_csv(std::string_view text, char separator, const RaggedRowVisitor& visit) {
  CsvReader(separator, visit).read(text);
}

}  // namespace trawl
