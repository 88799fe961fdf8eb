#include "plan/literal_text.h"

#include <fmt/format.h>

#include "value/text_form.h"

namespace trawl::plan {
namespace {

constexpr size_t kMostElements = 20;

std::string quoted(std::string_view text) {
  ByteBuffer out;
  append_json_string(text, out);
  return std::string(out.view());
}

/// Empty for a type that the language has literals of.
std::string_view tag_of(TypeKind kind) {
  switch (kind) {
    case TypeKind::kIpAddress: return "IP_ADDRESS";
    case TypeKind::kIpSubnet: return "IP_SUBNET";
    case TypeKind::kMacAddress: return "MAC_ADDRESS";
    case TypeKind::kDate: return "DATE";
    case TypeKind::kTimestamp: return "TIMESTAMP";
    case TypeKind::kDuration: return "DURATION";
    case TypeKind::kJson: return "JSON";
    case TypeKind::kMatchBlocks: return "MATCH_BLOCKS";
    default: return "";
  }
}

std::string list_text(TypeRef element, std::span<const Word> items) {
  std::vector<std::string> texts;
  for (const Word item : items.first(std::min(items.size(), kMostElements))) {
    texts.push_back(literal_text(element, item));
  }
  if (items.size() > kMostElements) texts.push_back(fmt::format("… {} in all", items.size()));
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string record_text(TypeRef type, const Word* fields) {
  std::vector<std::string> texts;
  texts.reserve(type->fields.size());
  for (const Field& field : type->fields) {
    texts.push_back(field_name_text(field.name) + ": " + literal_text(field.type, *fields++));
  }
  return fmt::format("{{{}}}", fmt::join(texts, ", "));
}

}  // namespace

std::string literal_text(TypeRef type, Word value) {
  if (value == kNull) return "null : " + to_string(type);
  if (type->is_collection()) return list_text(type->element, boxed_items(value));
  if (type->is(TypeKind::kRecord)) return record_text(type, boxed_fields(value));
  if (type->is(TypeKind::kString)) return quoted(bytes_of(value));
  if (type->is(TypeKind::kSet)) return "IP_ADDRESS_SET(…)";
  const std::string text = to_text(no_snapshot(), type, value);
  const std::string_view tag = tag_of(type->kind);
  return tag.empty() ? text : fmt::format("{}({})", tag, quoted(text));
}

}  // namespace trawl::plan
