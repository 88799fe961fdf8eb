#include "value/derived_fields.h"

#include <algorithm>

#include "value/catalog.h"
#include "value/defaults.h"

namespace trawl {
namespace {

size_t index_of(std::string_view type, std::string_view field) {
  return *data_model().find_type(type)->find(field);
}

void derive_loopback_mode(std::span<Word> iface, Arena& /*arena*/) {
  static const size_t kMode = index_of("Iface", "loopbackMode");
  static const size_t kType = index_of("Iface", "interfaceType");
  static const auto kLoopback = static_cast<Word>(index_of("IfaceType", "IF_LOOPBACK"));
  if (iface[kMode] == kNull) iface[kMode] = iface[kType] == kLoopback ? 1 : 0;
}

void derive_physical_name(std::span<Word> device, Arena& arena) {
  static const size_t kName = index_of("Device", "name");
  static const size_t kSystem = index_of("Device", "system");
  static const size_t kPhysicalName = index_of("System", "physicalName");
  static const size_t kFields = stored_field_count(data_model().find_type("System"));
  const Word* given = boxed_fields(device[kSystem]);
  if (given[kPhysicalName] != kNull) return;
  const NewWords system = allocate_record(arena, kFields);
  std::copy_n(given, kFields, system.parts.begin());
  system.parts[kPhysicalName] = device[kName];
  device[kSystem] = system.word;
}

}  // namespace

bool is_derived(TypeRef record, const Field& field) {
  return (record->name == "Iface" && field.name == "loopbackMode") ||
         (record->name == "System" && field.name == "physicalName") ||
         (record->name == "ConfigLine" && field.name == "lineNumber");
}

Derive deriver_of(TypeRef record) {
  if (record->name == "Iface") return derive_loopback_mode;
  return record->name == "Device" ? derive_physical_name : nullptr;
}

}  // namespace trawl
