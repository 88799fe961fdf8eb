#include "ingest/annotate/inventory.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include "base/blanks.h"
#include "base/csv_reader.h"
#include "base/decode_text.h"
#include "base/error.h"
#include "base/line_counter.h"
#include "ingest/capture/command.h"
#include "ingest/capture/host_name.h"

namespace trawl::ingest {
namespace {

/// Without blanks at its ends; those that spreadsheets paste count as blanks.
std::string tidy_cell(std::string cell) {
  static const RE2 kOddBlanks(R"([\x{a0}\x{200b}\x{feff}])");
  RE2::GlobalReplace(&cell, kOddBlanks, " ");
  return std::string(trim(cell));
}

}  // namespace

/// What a row would mean as the header.
struct Inventory::Columns {
  explicit Columns(const Row& row) {
    static const RE2 kName(R"((?i)\W*(?:(?:device|host)[ _-]?(?:name)?|name)\W*)");
    static const RE2 kSite(R"((?i)\W*(?:site|location)[ _-]?(?:name)?\W*)");
    static const RE2 kTags(R"((?i)\W*tags?[ _-]?(?:names?|\d+)?\W*)");
    for (size_t i = 0; i < row.cells.size(); ++i) {
      const std::string& cell = row.cells[i];
      if (!name && RE2::FullMatch(cell, kName)) {
        name = i;
      } else if (!site && RE2::FullMatch(cell, kSite)) {
        site = i;
      } else if (RE2::FullMatch(cell, kTags)) {
        tags.push_back(i);
      } else if (!cell.empty()) {
        ignored.append(ignored.empty() ? "" : ", ").append(cell);
      }
    }
  }

  bool is_header() const { return name && (site || !tags.empty()); }

  std::optional<size_t> name;
  std::optional<size_t> site;
  std::vector<size_t> tags;
  std::string ignored;
};

Inventory::Inventory(std::string path, std::string bytes) : path_(std::move(path)) {
  const std::string text = decode_text(std::move(bytes));
  if (const size_t bad = text.find("\xef\xbf\xbd"); bad != text.npos) {
    reject(LineCounter(text).line_at(bad), "this is not UTF-8; save the file as \"CSV UTF-8\"");
  }
  // The separator is the one under which there is a header.
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<Row> rows;
    LineCounter lines(text);
    try {
      read_ragged_csv(text, separator, [&](std::span<const std::string> cells, size_t offset) {
        Row row{lines.line_at(offset)};
        for (const std::string& cell : cells) row.cells.push_back(tidy_cell(cell));
        if (!rows.empty() || Columns(row).is_header()) rows.push_back(std::move(row));
      });
    } catch (const CsvError& error) {
      if (!rows.empty()) reject(lines.line_at(error.offset), error.message);
    }
    if (rows.empty()) continue;
    read_rows(rows);
    return;
  }
  reject(0, "found no header row; it needs a column `device`, and `site` or `tags`");
}

void Inventory::read_rows(std::span<const Row> rows) {
  const Row& header = rows.front();
  const Columns columns(header);
  if (!columns.ignored.empty()) {
    notes_.push_back(
        {path_, header.line, Note::Kind::kSkipped, "columns not used: " + columns.ignored});
  }
  for (const Row& row : rows.subspan(1)) {
    const auto is_empty = [](const std::string& cell) { return cell.empty(); };
    if (row.cells == header.cells || std::ranges::all_of(row.cells, is_empty)) continue;
    const size_t width = std::min(header.cells.size(), row.cells.size());
    if (!std::ranges::all_of(std::span(row.cells).subspan(width), is_empty)) {
      reject(row.line, "this row has more cells than the header; put quotes around a list of tags");
    }
    add(row, columns);
  }
}

void Inventory::add(const Row& row, const Columns& columns) {
  const auto cell = [&](std::optional<size_t> i) {
    return i && *i < row.cells.size() ? row.cells[*i] : std::string();
  };
  const std::string key = lower_case(cell(columns.name));
  if (key.empty())
    return notes_.push_back({path_, row.line, Note::Kind::kWarning, "this row names no device"});
  Entry*& entry = by_name_[key];
  if (entry == nullptr) {
    entry = &entries_.emplace_back();
    entry->name = cell(columns.name);
    entry->line = row.line;
    const auto [slot, first] = by_short_name_.emplace(without_domain(key), entry);
    if (!first) slot->second = nullptr;
  }
  if (const std::string site = cell(columns.site); entry->site.empty()) {
    entry->site = site;
  } else if (!site.empty() && site != entry->site) {
    reject(row.line, fmt::format("{} is at {} here, but at {} in an earlier row", entry->name, site,
                                 entry->site));
  }
  static const RE2 kTag(R"(([^,;|\r\n]+))");
  for (const size_t column : columns.tags) {
    const std::string tags = cell(column);
    re2::StringPiece rest(tags);
    for (std::string tag; RE2::FindAndConsume(&rest, kTag, &tag);) {
      if (!trim(tag).empty()) entry->tags.emplace(trim(tag));
    }
  }
}

/// Loosely, a name with its domain is the name without, but not that with another domain.
const Inventory::Entry* Inventory::find(std::string_view name, bool loosely) const {
  const std::string_view bare = without_domain(name);
  const auto& index = loosely && bare == name ? by_short_name_ : by_name_;
  const auto found = index.find(lower_case(loosely ? bare : name));
  return found == index.end() ? nullptr : found->second;
}

const Inventory::Entry* Inventory::match(std::span<const std::string_view> names) const {
  for (const bool loosely : {false, true}) {
    for (const std::string_view name : names) {
      if (const Entry* entry = find(name, loosely)) {
        entry->matched = true;
        return entry;
      }
    }
  }
  return nullptr;
}

std::set<std::string> Inventory::sites() const {
  std::set<std::string> sites;
  for (const Entry& entry : entries_) {
    if (entry.matched && !entry.site.empty()) sites.insert(entry.site);
  }
  return sites;
}

std::vector<Note> Inventory::notes() const {
  std::vector<Note> notes = notes_;
  for (const Entry& entry : entries_) {
    if (entry.matched) continue;
    notes.push_back(
        {.file = path_, .line = entry.line, .reason = entry.name + " matches no device"});
  }
  return notes;
}

void Inventory::reject(uint64_t line, std::string_view reason) const {
  throw Error(Error::Kind::kInput,
              to_string(Note{.file = path_, .line = line, .reason = std::string(reason)}));
}

}  // namespace trawl::ingest
