#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// All that the program and the readers of xlsx and XML know of each other. Each throws a
/// std::runtime_error with the reason.
namespace trawl::modules {

inline constexpr size_t kLargestDocument = size_t{512} << 20;
inline constexpr size_t kMostColumns = 1000;
inline constexpr size_t kMostCells = 50'000'000;

struct Cell {
  std::string text;
  /// Whether the file says that it is a number, a Bool or a time. Its text is then as in JSON.
  bool is_typed = false;
};

struct Row {
  uint64_t line = 0;  ///< From 1.
  std::vector<Cell> cells;
};

/// An attribute is a child too, and so is text that stands beside children, as `text`.
struct Element {
  std::string name;  ///< Without its namespace.
  uint64_t line = 0;
  std::string text;
  std::vector<Element> children;
};

}  // namespace trawl::modules

/// Without a `sheet`, it reads the only one that is in use.
extern "C" [[gnu::visibility("default")]] void trawl_read_xlsx(
    std::string_view bytes, const std::string& sheet, std::vector<trawl::modules::Row>& rows);

/// `text` is UTF-8.
extern "C" [[gnu::visibility("default")]] void trawl_read_xml(const std::string& text,
                                                              trawl::modules::Element& root);
