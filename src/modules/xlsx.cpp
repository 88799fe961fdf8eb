#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <map>
#include <memory>
#include <pugixml.hpp>
#include <stdexcept>

#include "modules/documents.h"

namespace trawl::modules {
namespace {

using Node = pugi::xml_node;

/// Some writers give every name a prefix.
bool is_named(std::string_view written, std::string_view name) {
  return written.substr(written.find(':') + 1) == name;
}

Node child(Node parent, std::string_view name) {
  return parent.find_child([&](Node node) { return is_named(node.name(), name); });
}

/// A string is one run of text, or several that are formatted differently.
std::string string_in(Node item) {
  std::string text = child(item, "t").text().get();
  for (const Node run : item) {
    if (is_named(run.name(), "r")) text += child(run, "t").text().get();
  }
  return text;
}

/// Whether a number format has days or years outside its quotes, brackets and escapes.
bool shows_date(std::string_view code) {
  for (size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (c == 'd' || c == 'D' || c == 'y' || c == 'Y') return true;
    if (c == '\\' || c == '_') ++at;
    if (c == '"' || c == '[') at = std::min(code.find(c == '[' ? ']' : c, at + 1), code.size());
  }
  return false;
}

/// The formats that are built in, East Asian ones included.
bool is_date_format(int id) {
  return (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 31) || (id >= 50 && id <= 58);
}

/// As in `AB12`.
size_t column_of(std::string_view reference) {
  size_t number = 0;
  for (const char c :
       reference.substr(0, std::min<size_t>(reference.find_first_of("0123456789"), 4)))
    number = number * 26 + (c - 'A' + 1);
  return number - 1;
}

class Workbook {
 public:
  explicit Workbook(std::string_view bytes) : bytes_(bytes), book_(part("xl/workbook.xml")) {
    if (book_.document_element().empty())
      throw std::runtime_error("it is no xlsx workbook, or it has a password; save it as .xlsx");
    from_1904_ = child(book_.document_element(), "workbookPr").attribute("date1904").as_bool();
    const pugi::xml_document links = part("xl/_rels/workbook.xml.rels");
    for (const Node link : links.document_element()) {
      const std::string target = link.attribute("Target").value();
      const std::string path = target.starts_with('/') ? target.substr(1) : "xl/" + target;
      const std::string_view type = link.attribute("Type").value();
      paths_[link.attribute("Id").value()] = path;
      if (type.ends_with("/styles")) read_styles(part(path));
      if (type.ends_with("/sharedStrings")) read_strings(part(path));
    }
  }

  void read(const std::string& name, std::vector<Row>& rows) const {
    const pugi::xml_document sheet = sheet_named(name);
    size_t cells = 0;
    for (const Node written : child(sheet.document_element(), "sheetData")) {
      Row row{written.attribute("r").as_ullong(rows.empty() ? 1 : rows.back().line + 1)};
      size_t column = SIZE_MAX;
      for (const Node cell : written) {
        column = cell.attribute("r").empty() ? column + 1 : column_of(cell.attribute("r").value());
        Cell value = value_of(cell);
        if (value.text.empty()) continue;
        if (column >= kMostColumns) throw std::runtime_error("it has more than 1,000 columns");
        row.cells.resize(std::max(row.cells.size(), column + 1));
        // A shared string takes its room again in each cell.
        cells += value.text.size() / sizeof(Cell);
        row.cells[column] = std::move(value);
        if (cells + row.cells.size() > kMostCells)
          throw std::runtime_error("it has more than 50,000,000 cells");
      }
      cells += row.cells.size();
      rows.push_back(std::move(row));
    }
  }

 private:
  /// Empty if there is no such part.
  pugi::xml_document part(const std::string& path) const {
    const std::unique_ptr<archive, decltype(&archive_read_free)> zip(archive_read_new(),
                                                                     archive_read_free);
    archive_read_support_format_zip_seekable(zip.get());
    pugi::xml_document document;
    if (archive_read_open_memory(zip.get(), bytes_.data(), bytes_.size()) != ARCHIVE_OK)
      return document;
    for (archive_entry* entry = nullptr;
         archive_read_next_header(zip.get(), &entry) >= ARCHIVE_WARN && entry != nullptr;
         entry = nullptr) {
      const char* name = archive_entry_pathname(entry);
      if (name == nullptr || name != path) continue;
      const auto size = static_cast<size_t>(archive_entry_size(entry));
      if (size > kLargestDocument) throw std::runtime_error(path + " in it is larger than 512 MB");
      std::string text(size + 1, '\0');
      if (archive_read_data(zip.get(), text.data(), size + 1) != std::ssize(text) - 1 ||
          !document.load_buffer(text.data(), size,
                                pugi::parse_default | pugi::parse_ws_pcdata_single)) {
        throw std::runtime_error(path + " in it is damaged");
      }
      break;
    }
    return document;
  }

  void read_strings(const pugi::xml_document& strings) {
    for (const Node item : strings.document_element()) strings_.push_back(string_in(item));
  }

  void read_styles(const pugi::xml_document& styles) {
    std::map<int, bool> own;
    for (const Node format : child(styles.document_element(), "numFmts"))
      own[format.attribute("numFmtId").as_int()] =
          shows_date(format.attribute("formatCode").value());
    for (const Node style : child(styles.document_element(), "cellXfs")) {
      const int id = style.attribute("numFmtId").as_int();
      is_date_style_.push_back(own.contains(id) ? own[id] : is_date_format(id));
    }
  }

  /// Without a name, the one sheet that is neither hidden nor empty.
  pugi::xml_document sheet_named(const std::string& wanted) const {
    pugi::xml_document found;
    std::string names;
    size_t count = 0;
    for (const Node sheet : child(book_.document_element(), "sheets")) {
      const std::string name = sheet.attribute("name").value();
      const std::string_view state = sheet.attribute("state").as_string("visible");
      const auto link = paths_.find(
          sheet.find_attribute([](auto one) { return is_named(one.name(), "id"); }).value());
      names.append(names.empty() ? "" : ", ").append(name);
      if (link == paths_.end() || count > 1 ||
          (wanted.empty() ? state != "visible" : name != wanted))
        continue;
      pugi::xml_document read = part(link->second);
      if (wanted.empty() && child(read.document_element(), "sheetData").first_child().empty())
        continue;
      found = std::move(read);
      ++count;
    }
    if (count == 1 || (count == 0 && wanted.empty())) return found;
    throw std::runtime_error("name one of its sheets, with `FILE#SHEET` or `sheet`; it has " +
                             names);
  }

  Cell value_of(Node cell) const {
    const std::string_view type = cell.attribute("t").value();
    const pugi::xml_text value = child(cell, "v").text();
    if (type == "inlineStr") return {string_in(child(cell, "is"))};
    if (value.empty() && type != "str" && !child(cell, "f").empty()) {
      throw std::runtime_error(std::string("the formula in ") + cell.attribute("r").value() +
                               " has no saved result; open the file in a spreadsheet and save it");
    }
    if (value.empty() || type == "str" || type == "e") return {value.get()};
    if (type == "s") {
      if (value.as_ullong() >= strings_.size()) throw std::runtime_error("its strings are damaged");
      return {strings_[value.as_ullong()]};
    }
    if (type == "b") return {value.as_bool() ? "true" : "false", true};
    const size_t style = cell.attribute("s").as_uint();
    const bool is_date = type != "d" && style < is_date_style_.size() && is_date_style_[style];
    return {is_date ? time_text(value.as_double()) : value.get(), true};
  }

  /// Spreadsheets count days from 1900, which they take for a leap year, or else from 1904.
  std::string time_text(double serial) const {
    constexpr double kLastDay = 2'958'466;
    constexpr int64_t kDay = 86'400;
    if (std::isnan(serial) || serial < 0 || serial >= kLastDay) return "#VALUE!";
    const int64_t days_to_1970 = from_1904_ ? 24'107 : serial < 60 ? 25'568 : 25'569;
    const time_t seconds = std::llround(serial * kDay) - days_to_1970 * kDay;
    tm parts{};
    gmtime_r(&seconds, &parts);
    char text[32];
    return {text, seconds % kDay == 0 ? strftime(text, sizeof text, "%F", &parts)
                                      : strftime(text, sizeof text, "%FT%TZ", &parts)};
  }

  std::string_view bytes_;
  pugi::xml_document book_;
  bool from_1904_ = false;
  std::map<std::string, std::string> paths_;
  std::vector<std::string> strings_;
  std::vector<bool> is_date_style_;
};

}  // namespace
}  // namespace trawl::modules

void trawl_read_xlsx(std::string_view bytes, const std::string& sheet,
                     std::vector<trawl::modules::Row>& rows) {
  trawl::modules::Workbook(bytes).read(sheet, rows);
}
