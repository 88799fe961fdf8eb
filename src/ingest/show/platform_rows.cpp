#include <algorithm>
#include <set>
#include <utility>

#include "ingest/show/shapes.h"
#include "ingest/show/topics.h"
#include "ingest/show/values.h"

namespace trawl::ingest::show {
namespace {

constexpr Constant kChassis = "CHASSIS";

/// By the words of a name or description. A fan "of the chassis" is a fan, so order matters.
constexpr auto kPartTypes = std::to_array<Meaning>({
    {"fan fans fantray", "FAN_MODULE"},
    {"power psu* pem pwr*", "POWER_SUPPLY"},
    {"stackport* stackadapter*", "STACK_PORT"},
    {"stack", "STACK"},
    {"chassis rack", kChassis},
    {"xcvr transceiver optics gbic", "TRANSCEIVER"},
    {"supervisor sup", "SUPERVISOR"},
    {"routing route rp rsp", "ROUTING_ENGINE"},
    {"fabric sib sfb scb", "FABRIC_MODULE"},
    {"motherboard midplane backplane", "MOTHERBOARD"},
    {"fpc pic mic mpc linecard lc line module spa nim", "LINE_CARD"},
    {"sfp* qsfp* xfp* cfp* ethernet gigabitethernet tengig* gi te", "TRANSCEIVER"},
});

Constant part_type(std::string_view name, std::string_view description) {
  std::string words = std::string(name) + ' ' + std::string(description);
  std::ranges::replace_if(words, [](char c) { return !is_letter(c); }, ' ');
  for (const auto& [signs, type] : kPartTypes) {
    for (std::string_view rest = words, word; !(word = take_item(rest)).empty();) {
      if (is_among(word, signs)) return type;
    }
  }
  return {};
}

/// Without the quotes around it, and empty for a placeholder.
std::string given(std::string_view text) {
  if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"')) {
    text = text.substr(1, text.size() - 2);
  }
  return is_among(text, "n/a na none unknown unspecified builtin") ? "" : std::string(text);
}

DevicePart* chassis_of(DeviceModel& model) {
  const auto found = std::ranges::find(model.parts, kChassis, &DevicePart::type);
  return found == model.parts.end() ? nullptr : &*found;
}

class InventorySink {
 public:
  explicit InventorySink(Target& target) : model_(target.model) {
    for (const DevicePart& part : model_.parts) earlier_.emplace(part.name, part.serial_number);
    has_chassis_ = chassis_of(model_) != nullptr;
  }

  void operator()(const Row& row) {
    if (!row.has("name") || row.has("inactive") || row["part_id"] == "Not Inserted") return;
    DevicePart part{.name = full_name(row),
                    .part_id = given(row["part_id"]),
                    .serial_number = given(row["serial"]),
                    .description = given(row["description"]),
                    .version_id = given(row["revision"])};
    if (earlier_.contains({part.name, part.serial_number})) return;
    part.type = part_type(row["type"], row["name"]);
    if (part.type.empty() || (part.type == "LINE_CARD" && model_.os != "JUNOS"))
      update(part.type, part_type("", part.description));
    if (part.type == kChassis && std::exchange(has_chassis_, true)) part.type = "OTHER";
    if (part.type == kChassis && model_.model.empty()) model_.model = part.part_id;
    model_.parts.push_back(std::move(part));
  }

 private:
  /// Junos names a part only within the one that it is indented beneath.
  std::string full_name(const Row& row) {
    std::string name = given(row["name"]);
    if (row.has("type")) name = std::string(row["type"]) + ' ' + name;
    if (model_.os != "JUNOS") return name;
    const size_t depth = row.number("depth").value_or(row.indent);
    above_.erase(above_.lower_bound(depth), above_.end());
    if (!above_.empty()) name = above_.rbegin()->second + '/' + name;
    return above_[depth] = name;
  }

  DeviceModel& model_;
  std::set<std::pair<std::string, std::string>> earlier_;  ///< From other outputs.
  std::map<size_t, std::string> above_;
  bool has_chassis_;
};

/// The first serial number is the box's own, and any others are those of the rest of its stack.
void add_serial(DeviceModel& model, const std::string& serial, std::string_view part_id,
                bool first) {
  const auto known = std::ranges::find(model.parts, serial, &DevicePart::serial_number);
  DevicePart* chassis = chassis_of(model);
  if (first && chassis != nullptr) {
    if (chassis->serial_number.empty()) chassis->serial_number = serial;
  } else if (known == model.parts.end()) {
    model.parts.push_back({.name = first ? "Chassis" : "Stack member " + serial,
                           .part_id = std::string(part_id),
                           .serial_number = serial,
                           .type = first ? kChassis : "STACK_SWITCH"});
  } else if (first) {
    // A stack lists itself before its first switch, with the same serial number.
    known->type = kChassis;
  }
}

/// NX-OS's JSON has it within other words: `Nexus9000 C9300v Chassis`.
std::string model_in(const Row& row) {
  std::string_view words = row["model"];
  if (!is_among(take_item(words), "nexus*") || words.empty()) return given(row["model"]);
  return std::string(take_item(words));
}

std::optional<int64_t> uptime_in(const Row& row) {
  const std::string_view uptime = row["uptime"];
  // After days, Junos prints hours and minutes; on the first day, seconds too.
  if (std::ranges::count(uptime, ':') == 1) return parse_duration(std::string(uptime) + ":00");
  if (!row.has("days")) return parse_duration(uptime);
  return parse_duration(std::string(row["days"]) + "d" + std::string(row["hours"]) + "h" +
                        std::string(row["minutes"]) + "m" + std::string(row["uptime"]));
}

}  // namespace

RowSink inventory_sink(Target& target) { return InventorySink(target); }

RowSink version_sink(Target& target) {
  return [&model = target.model, first = true](const Row& row) mutable {
    if (first) {
      update(model.os_version, row["version"]);
      update(model.model, model_in(row));
      if (model.hostname.empty()) model.hostname = row["hostname"];
    }
    if (!model.uptime_seconds) model.uptime_seconds = uptime_in(row);
    if (const std::string serial = given(row["serial"]); !serial.empty()) {
      add_serial(model, serial, row.has("part_id") ? row["part_id"] : model.model, first);
    }
    first = false;
  };
}

}  // namespace trawl::ingest::show
