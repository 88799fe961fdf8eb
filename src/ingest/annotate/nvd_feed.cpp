#include "ingest/annotate/nvd_feed.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>

#include "base/decode_text.h"
#include "base/error.h"

namespace trawl::ingest {
namespace {

using Json = simdjson::dom::element;

// A member that is missing or null is empty. One of another type throws, since to pass over a
// bound would change which versions are affected.

std::optional<Json> member(Json object, std::string_view name) {
  const auto found = simdjson::dom::object(object)[name];
  if (found.error() != simdjson::SUCCESS || found.is_null()) return std::nullopt;
  return found.value_unsafe();
}

std::string text_of(Json object, std::string_view name) {
  const std::optional<Json> found = member(object, name);
  return found ? std::string(std::string_view(*found)) : std::string();
}

bool flag_of(Json object, std::string_view name, bool usual) {
  const std::optional<Json> found = member(object, name);
  return found ? bool(*found) : usual;
}

std::vector<Json> items_of(Json object, std::string_view name) {
  std::vector<Json> items;
  if (const std::optional<Json> found = member(object, name)) {
    for (const Json item : simdjson::dom::array(*found)) items.push_back(item);
  }
  return items;
}

enum CpeField : size_t { kPart = 2, kVendor, kProduct, kVersion, kUpdate, kCpeFields };

std::vector<std::string> split_cpe(std::string_view name) {
  if (!name.starts_with("cpe:2.3:")) throw std::runtime_error("`criteria` is no CPE 2.3 name");
  std::vector<std::string> fields(1);
  for (size_t i = 0; i < name.size(); ++i) {
    if (name[i] == ':') {
      fields.emplace_back();
    } else {
      fields.back() += name[i] == '\\' && i + 1 < name.size() ? name[++i] : name[i];
    }
  }
  std::ranges::replace(fields, std::string("*"), std::string());
  fields.resize(kCpeFields);
  return fields;
}

/// Bounds are often quoted as in a CPE name: `9.3\(9\)`.
std::string bound_of(Json match, std::string_view name) {
  std::string bound = text_of(match, name);
  std::erase(bound, '\\');
  return bound;
}

AffectedProduct product_of(Json match, const std::vector<std::string>& cpe) {
  const std::string after = bound_of(match, "versionStartExcluding");
  const std::string before = bound_of(match, "versionEndExcluding");
  return {.vendor = cpe[kVendor],
          .product = cpe[kProduct],
          .version = cpe[kVersion],
          .update = cpe[kUpdate],
          .from = after.empty() ? bound_of(match, "versionStartIncluding") : after,
          .from_excluded = !after.empty(),
          .to = before.empty() ? bound_of(match, "versionEndIncluding") : before,
          .to_excluded = !before.empty()};
}

void add_configuration(Json configuration, NvdEntry& entry) {
  const size_t first = entry.products.size();
  std::vector<std::string> hardware;
  for (const Json node : items_of(configuration, "nodes")) {
    for (const Json match : items_of(node, "cpeMatch")) {
      const std::vector<std::string> cpe = split_cpe(text_of(match, "criteria"));
      if (cpe[kPart] == "h") {
        hardware.push_back(cpe[kProduct]);
      } else if (flag_of(match, "vulnerable", true)) {
        entry.products.push_back(product_of(match, cpe));
        entry.products.back().negated =
            flag_of(node, "negate", false) || flag_of(configuration, "negate", false);
      }
    }
  }
  // A configuration can list hundreds of both, so only its first product holds the hardware.
  if (first < entry.products.size()) entry.products[first].hardware = std::move(hardware);
}

/// NVD's own score is preferred to a vendor's.
std::optional<double> score_of(Json cve, std::string_view metric) {
  const std::optional<Json> metrics = member(cve, "metrics");
  std::optional<double> score;
  for (const Json each : metrics ? items_of(*metrics, metric) : std::vector<Json>()) {
    if (!score || text_of(each, "type") == "Primary") score = double(each["cvssData"]["baseScore"]);
  }
  return score;
}

NvdEntry entry_of(Json cve) {
  NvdEntry entry{.id = text_of(cve, "id"),
                 .published = text_of(cve, "published"),
                 .score_v2 = score_of(cve, "cvssMetricV2"),
                 .score_v3 = score_of(cve, "cvssMetricV31"),
                 .score_v4 = score_of(cve, "cvssMetricV40"),
                 .exploited = member(cve, "cisaExploitAdd").has_value()};
  if (entry.id.empty()) throw std::runtime_error("it has no `id`");
  if (!entry.score_v3) entry.score_v3 = score_of(cve, "cvssMetricV30");
  for (const Json each : items_of(cve, "descriptions")) {
    if (text_of(each, "lang") == "en") entry.description = text_of(each, "value");
  }
  for (const Json weakness : items_of(cve, "weaknesses")) {
    for (const Json each : items_of(weakness, "description")) {
      std::string id = text_of(each, "value");
      if (id.starts_with("CWE-") && std::ranges::count(entry.weaknesses, id) == 0) {
        entry.weaknesses.push_back(std::move(id));
      }
    }
  }
  for (const Json each : items_of(cve, "configurations")) add_configuration(each, entry);
  return entry;
}

}  // namespace

std::vector<NvdEntry> read_nvd_feed(const std::string& path, std::string bytes) {
  simdjson::dom::parser parser;
  simdjson::dom::array items;
  if (const auto error =
          parser.parse(decode_text(std::move(bytes)))["vulnerabilities"].get(items)) {
    throw Error(Error::Kind::kInput,
                fmt::format("{} is not NVD 2.0 JSON, an object with a list `vulnerabilities`: {}",
                            path, simdjson::error_message(error)));
  }
  std::vector<NvdEntry> entries;
  size_t index = 0;
  try {
    for (const Json item : items) {
      if (text_of(item["cve"], "vulnStatus") != "Rejected")
        entries.push_back(entry_of(item["cve"]));
      ++index;
    }
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw Error(Error::Kind::kInput,
                fmt::format("{}: vulnerabilities[{}]: {}", path, index, error.what()));
  }
  return entries;
}

}  // namespace trawl::ingest
