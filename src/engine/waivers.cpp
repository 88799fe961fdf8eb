#include "engine/waivers.h"

#include <algorithm>

#include "base/file_system.h"
#include "engine/collect.h"
#include "engine/source_catalog.h"
#include "engine/workspace.h"
#include "pattern/glob.h"
#include "value/time.h"

namespace trawl::engine {
namespace {

using output::Table;

std::string text_in(const Table& table, size_t row, std::string_view name) {
  const std::optional<size_t> column = table.row_type()->find(name);
  return column && table.at(row, *column) != kNull ? table.text(row, *column) : "";
}

/// A Date lasts to the end of its day in UTC.
bool has_expired(const Table& table, size_t row) {
  const std::optional<size_t> column = table.row_type()->find("expires");
  if (!column || table.at(row, *column) == kNull) return false;
  const TypeRef type = table.fields()[*column].type;
  if (!type->is(TypeKind::kDate) && !type->is(TypeKind::kTimestamp)) {
    throw Error(Error::Kind::kUsage,
                "the column `expires` of the table `waivers` must be a Date or a Timestamp");
  }
  const Word end = table.at(row, *column);
  return (type->is(TypeKind::kDate) ? (end + 1) * kSecondsPerDay : end) <=
         now_in_milliseconds() / 1000;
}

/// By its path, or by the last part of that without `.nqe`.
bool names_check(std::string_view glob, std::string_view check) {
  std::string_view stem = file_name(check);
  if (stem.ends_with(".nqe")) stem.remove_suffix(4);
  return pattern::fits_glob(check, glob) || pattern::fits_glob(stem, glob);
}

std::optional<size_t> device_column(const Table& violations) {
  for (const char* name : {"device", "Device", "deviceName"}) {
    if (const auto column = violations.row_type()->find(name)) return column;
  }
  return std::nullopt;
}

}  // namespace

Waivers::Waivers(const View* view, const std::shared_ptr<const Catalog>& catalog) {
  if (view == nullptr || catalog == nullptr ||
      !catalog->find_type("NetworkExtensions")->find("waivers"))
    return;
  const SetsRead read{{"waivers"}};
  const CatalogRef opened = open_sources(catalog, read);
  const TypeRef all = opened->find_type("NetworkExtensions");
  const TypeRef rows = all->fields[*all->find("waivers")].type->fields[0].type;
  if (!rows->is_collection() || !rows->element->is(TypeKind::kRecord))
    throw Error(Error::Kind::kUsage, "the source `waivers` must be a list of records");
  const Table table =
      collect_rows({"waivers", "network.extensions.waivers.value"}, {.catalog = opened},
                   *with_sources({{std::shared_ptr<void>(), view}}, opened, read).view, {});
  if (!table.row_type()->find("check"))
    throw Error(Error::Kind::kUsage, "the table `waivers` needs a column `check`");
  for (size_t row = 0; row < table.size(); ++row) {
    if (has_expired(table, row)) continue;
    waivers_.push_back({text_in(table, row, "check"), text_in(table, row, "device"),
                        text_in(table, row, "match")});
  }
}

size_t Waivers::apply(std::string_view check, Table& violations) const {
  std::vector<Waiver> own;
  std::ranges::copy_if(waivers_, std::back_inserter(own),
                       [&](const Waiver& waiver) { return names_check(waiver.check, check); });
  if (own.empty()) return 0;
  const auto all = std::make_shared<const Table>(std::move(violations));
  const std::optional<size_t> device = device_column(*all);
  violations = Table(all->row_type());
  violations.keep(all);
  std::vector<Word> cells(all->fields().size());
  for (size_t row = 0; row < all->size(); ++row) {
    const std::string name = device ? all->text(row, *device) : "";
    const auto covers = [&](const Waiver& waiver) {
      return (waiver.device.empty() || (device && pattern::fits_glob(name, waiver.device))) &&
             (waiver.match.empty() || pattern::fits_glob(all->text(row), waiver.match));
    };
    if (std::ranges::any_of(own, covers)) continue;
    for (size_t column = 0; column < cells.size(); ++column) cells[column] = all->at(row, column);
    violations.add(cells);
  }
  return all->size() - violations.size();
}

}  // namespace trawl::engine
