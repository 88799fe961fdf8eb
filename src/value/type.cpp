#include "value/type.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace trawl {
namespace {

constexpr auto kKindNames = std::to_array<std::string_view>({
    "<error>",        "Nothing",    "Bool", "Integer",   "Float",    "String",        "IpAddress",
    "IpSubnet",       "MacAddress", "Date", "Timestamp", "Duration", "Json",          "MatchBlocks",
    "Set<IpAddress>", "List",       "Bag",  "Regex",     "Pattern",  "PatternBlocks",  //
});

constexpr size_t kScalarCount = static_cast<size_t>(TypeKind::kSet) + 1;

uint32_t add_weights(uint32_t a, uint32_t b) { return a > UINT32_MAX - b ? UINT32_MAX : a + b; }

template <class Agree>
bool fields_agree(TypeRef a, TypeRef b, Agree agree) {
  return std::ranges::equal(a->fields, b->fields, [&](const Field& left, const Field& right) {
    return left.name == right.name && agree(left.type, right.type);
  });
}

bool mentions(TypeRef type, TypeKind kind, std::vector<TypeRef>& seen) {
  if (type == nullptr || std::ranges::find(seen, type) != seen.end()) return false;
  if (type->is(kind)) return true;
  seen.push_back(type);
  return mentions(type->element, kind, seen) ||
         std::ranges::any_of(type->fields,
                             [&](const Field& field) { return mentions(field.type, kind, seen); });
}

}  // namespace

bool Type::is_enum() const {
  return is(TypeKind::kOneOf) &&
         std::ranges::all_of(fields, [](const Field& field) { return field.type == nullptr; });
}

std::optional<size_t> Type::find(std::string_view field) const {
  const auto name_at = [&](uint32_t index) -> std::string_view { return fields[index].name; };
  const auto found = std::ranges::lower_bound(by_name, field, {}, name_at);
  if (found == by_name.end() || name_at(*found) != field) return std::nullopt;
  return *found;
}

void Type::sort_fields() {
  by_name.resize(fields.size());
  std::iota(by_name.begin(), by_name.end(), 0);
  if (std::ranges::is_sorted(fields, {}, &Field::name)) return;
  std::ranges::sort(by_name, {}, [&](uint32_t i) -> std::string_view { return fields[i].name; });
}

TypeRef scalar_type(TypeKind kind) {
  static const auto kScalars = [] {
    std::array<Type, kScalarCount> types;
    for (size_t i = 0; i < types.size(); ++i) types[i].kind = static_cast<TypeKind>(i);
    return types;
  }();
  return &kScalars.at(static_cast<size_t>(kind));
}

TypeRef scalar_type_named(std::string_view name) {
  if (name == "Number") return scalar_type(TypeKind::kInteger);
  for (auto i = static_cast<size_t>(TypeKind::kBool); i < kScalarCount; ++i) {
    if (kKindNames[i] == name) return scalar_type(static_cast<TypeKind>(i));
  }
  return nullptr;
}

TypeRef TypePool::generic(TypeKind kind, TypeRef element) {
  Type& type = blank();
  type.kind = kind;
  type.element = element;
  type.weight = add_weights(1, element->weight);
  return &type;
}

TypeRef TypePool::record(std::vector<Field> fields) {
  Type& type = blank();
  type.kind = TypeKind::kRecord;
  type.fields = std::move(fields);
  type.sort_fields();
  for (const Field& field : type.fields) type.weight = add_weights(type.weight, field.type->weight);
  return &type;
}

bool identical(TypeRef a, TypeRef b) {
  if (a == b) return true;
  if (a->kind != b->kind || !a->name.empty() || !b->name.empty()) return false;
  if (a->element != nullptr) return identical(a->element, b->element);
  return fields_agree(a, b, identical);
}

bool same_layout(TypeRef from, TypeRef to) {
  if (from == to || from->is(TypeKind::kNothing)) return true;
  if (from->is_collection() && to->is_collection()) return same_layout(from->element, to->element);
  if (from->kind != to->kind || from->is(TypeKind::kOneOf)) return false;
  if (from->element != nullptr) return true;  // See Matcher::layout.
  return fields_agree(from, to, same_layout);
}

bool mentions(TypeRef type, TypeKind kind) {
  std::vector<TypeRef> seen;
  return mentions(type, kind, seen);
}

std::string to_string(TypeRef type) {
  if (!type->name.empty()) return type->name;
  if (type->is(TypeKind::kRecord)) {
    std::vector<std::string> fields;
    fields.reserve(type->fields.size());
    for (const Field& field : type->fields) {
      fields.push_back(fmt::format("{}: {}", field_name_text(field.name), to_string(field.type)));
    }
    return fmt::format("{{{}}}", fmt::join(fields, ", "));
  }
  const std::string_view kind = kKindNames.at(static_cast<size_t>(type->kind));
  if (type->element == nullptr) return std::string(kind);
  return fmt::format("{}<{}>", kind, to_string(type->element));
}

std::string field_name_text(std::string_view name) {
  const auto in_word = [](unsigned char c) { return c == '_' || (c < 128 && std::isalnum(c)); };
  const bool bare = !name.empty() && (name[0] < '0' || name[0] > '9') &&  //
                    std::ranges::all_of(name, in_word);
  return bare ? std::string(name) : fmt::format("{:?}", name);
}

}  // namespace trawl
