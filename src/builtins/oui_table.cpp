#include "builtins/oui_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/csv_reader.h"
#include "base/decode_text.h"
#include "base/error.h"

namespace trawl::builtins {
namespace {

/// How many hex digits name a block of MA-S, MA-M and MA-L.
constexpr size_t kBlockDigits[] = {9, 7, 6};
constexpr size_t kMacDigits = 12;

uint64_t block_key(uint64_t leading, size_t digits) { return uint64_t{1} << 4 * digits | leading; }

std::optional<uint64_t> parse_block(std::string_view text) {
  uint64_t leading = 0;
  const bool all_hex = std::from_chars(text.begin(), text.end(), leading, 16).ptr == text.end();
  if (!all_hex || std::ranges::count(kBlockDigits, text.size()) == 0) return std::nullopt;
  return block_key(leading, text.size());
}

/// In lower case, with a space for all but letters and digits.
std::string folded(std::string_view text) {
  std::string result;
  for (const unsigned char c : text) {
    result += std::isalnum(c) != 0 ? static_cast<char>(std::tolower(c)) : ' ';
  }
  return result;
}

size_t column_named(std::span<const std::string> header, std::string_view name) {
  return std::ranges::find(header, name, folded) - header.begin();
}

struct Brand {
  std::string_view vendor;
  std::string_view words;  ///< As whole words of an owner's name, in lower case.
};

constexpr Brand kBrands[] = {
    {"A10", "a10 networks"},
    {"ALKIRA", "alkira"},
    {"AMAZON", "amazon"},
    {"ARISTA", "arista networks"},
    {"ARUBA", "aruba"},
    {"AVAYA", "avaya"},
    {"AVI_NETWORKS", "avi networks"},
    {"AZURE", "microsoft"},
    {"BLUECAT", "bluecat"},
    {"BROCADE", "brocade"},
    {"CHECKPOINT", "check point"},
    {"CISCO", "cisco"},
    {"CITRIX", "citrix"},
    {"CUMULUS", "cumulus networks"},
    {"DELL", "dell"},
    {"EDGE_CORE", "edgecore"},
    {"EXTREME", "extreme networks"},
    {"F5", "f5"},
    {"FORCEPOINT", "forcepoint"},
    {"FORTINET", "fortinet"},
    {"GENERAL_DYNAMICS", "general dynamics"},
    {"GOOGLE", "google"},
    {"HP", "hewlett packard"},
    {"HP", "hp inc"},
    {"HUAWEI", "huawei"},
    {"JUNIPER", "juniper networks"},
    {"NOKIA", "nokia"},
    {"PALO_ALTO_NETWORKS", "palo alto networks"},
    {"PENSANDO", "pensando"},
    {"PICA8", "pica8"},
    {"RIVERBED", "riverbed"},
    {"SILVER_PEAK", "silver peak"},
    {"SYMANTEC", "blue coat"},
    {"SYMANTEC", "symantec"},
    {"T128", "128 technology"},
    {"VERSA", "versa networks"},
    {"VIASAT", "viasat"},
    {"VMWARE", "vmware"},
    {"ZSCALER", "zscaler"},
};

}  // namespace

void OuiTable::add_registry(std::string_view name, std::string bytes) {
  const std::string text = decode_text(std::move(bytes));
  size_t rows = 0;
  size_t block_column = 0;
  size_t owner_column = 0;
  const auto refuse = [&](std::string_view place, std::string_view why) {
    throw Error(Error::Kind::kInput, fmt::format("{}{}: {}", name, place, why));
  };
  const auto add_row = [&](std::span<const std::string> row) {
    if (++rows == 1) {
      block_column = column_named(row, "assignment");
      owner_column = column_named(row, "organization name");
      if (std::max(block_column, owner_column) < row.size()) return;
      refuse("",
             "the first line must name the columns Assignment and Organization Name, with "
             "commas between columns, as in the IEEE's files");
    }
    if (std::ranges::all_of(row, &std::string::empty)) return;
    const auto key = parse_block(row[block_column]);
    if (!key) refuse(fmt::format(", row {}", rows), "an Assignment is 6, 7 or 9 hex digits");
    owners_.insert_or_assign(*key, row[owner_column]);
  };
  try {
    if (read_csv(text, add_row) == 0) refuse("", "the file is empty");
  } catch (const CsvError& error) {
    const auto line = std::ranges::count(std::string_view(text).substr(0, error.offset), '\n') + 1;
    refuse(fmt::format(":{}", line), error.message);
  }
}

std::optional<std::string_view> OuiTable::assignee(MacAddress mac) const {
  for (const size_t digits : kBlockDigits) {
    const auto found = owners_.find(block_key(mac.bits >> 4 * (kMacDigits - digits), digits));
    if (found != owners_.end()) return found->second;
  }
  return std::nullopt;
}

std::vector<std::string_view> vendors_of(std::string_view assignee) {
  const std::string words = " " + folded(assignee) + " ";
  std::vector<std::string_view> vendors;
  for (const Brand& brand : kBrands) {
    const size_t at = words.find(brand.words);
    if (at == words.npos || words[at - 1] != ' ' || words[at + brand.words.size()] != ' ') continue;
    if (vendors.empty() || vendors.back() != brand.vendor) vendors.push_back(brand.vendor);
  }
  return vendors;
}

}  // namespace trawl::builtins
