#include "engine/sets/keys.h"

#include <algorithm>
#include <ranges>

#include "value/sets.h"

namespace trawl::engine {

bool is_snapshot_set(std::string_view set) { return std::ranges::count(kSnapshotSets, set) > 0; }

std::string source_of(std::string_view set) {
  return is_snapshot_set(set) ? "network." + std::string(set)
                              : "network.extensions." + std::string(set) + ".value";
}

std::string loop_over(std::string_view set) {
  const std::string name = set == "devices" ? "device" : set == "endpoints" ? "endpoint" : "row";
  return "foreach record in " + source_of(set) + " let " + name + " = record ";
}

Word find_record(const View& view, std::string_view set, std::string_view name) {
  const ColumnId records = *find_column(view, set);
  const ColumnId names = view.field_column(records, *view.info(records).type->find("name"));
  Arena unused;
  const auto name_at = [&](uint32_t row) {
    Word word = kNull;
    view.read_run(names, row, {&word, 1}, unused);
    return bytes_of(word);
  };
  const auto rows = std::views::iota(uint32_t{0}, view.info(records).rows);
  // Devices are stored in order of name, which is their primary index.
  const auto found = set == "devices" ? std::ranges::lower_bound(rows, name, {}, name_at)
                                      : std::ranges::find(rows, name, name_at);
  return found != rows.end() && name_at(*found) == name ? stored_row(records, *found) : kNull;
}

}  // namespace trawl::engine
