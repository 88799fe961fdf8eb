#include "check/written_types.h"

#include <fmt/core.h>

#include <algorithm>

#include "check/type_rules.h"
#include "syntax/nearest_name.h"

namespace trawl::check {
namespace {

TypeRef unknown_type(const syntax::Node& written, const Catalog& catalog,
                     const Reporter& reporter) {
  syntax::NearestName nearest(written.text);
  for (auto kind = static_cast<int>(TypeKind::kBool); kind < static_cast<int>(TypeKind::kSet);
       ++kind) {
    nearest.consider(to_string(scalar_type(static_cast<TypeKind>(kind))));
  }
  for (const TypeRef type : catalog.named_types()) nearest.consider(type->name);
  reporter.report({.code = Code::kUnknownType,
                   .place = written.place,
                   .message = fmt::format("unknown type `{}`", written.text),
                   .suggestion = written.text == "Boolean" ? "Bool" : nearest.best()});
  return error_type();
}

}  // namespace

TypeRef type_named(std::string_view name, const Catalog& catalog) {
  const TypeRef scalar = scalar_type_named(name);
  return scalar != nullptr ? scalar : catalog.find_type(name);
}

TypeKind generic_kind(std::string_view name) {
  if (name == "List") return TypeKind::kList;
  if (name == "Bag") return TypeKind::kBag;
  if (name == "Regex") return TypeKind::kRegex;
  return name == "Pattern" ? TypeKind::kPattern : TypeKind::kPatternBlocks;
}

TypeRef resolve_type(const syntax::Node& written, const Catalog& catalog, TypePool& types,
                     const Reporter& reporter) {
  if (written.is(syntax::NodeKind::kRecordType)) {
    std::vector<TypeRef> fields;
    for (const syntax::Node* entry : written.children) {
      fields.push_back(resolve_type((*entry)[0], catalog, types, reporter));
    }
    return record_type(written, fields, types, reporter);
  }
  if (written.children.empty()) {
    const TypeRef named = type_named(written.text, catalog);
    return named != nullptr ? named : unknown_type(written, catalog, reporter);
  }
  const TypeRef argument = resolve_type(written[0], catalog, types, reporter);
  if (is_error(argument)) return argument;
  if (written.text != "Set") return types.generic(generic_kind(written.text), argument);
  if (argument->is(TypeKind::kIpAddress)) return scalar_type(TypeKind::kSet);
  reporter.report({Code::kUnknownType, written.place, "the only Set type is Set<IpAddress>"});
  return error_type();
}

TypeRef record_type(const syntax::Node& node, std::span<const TypeRef> field_types, TypePool& types,
                    const Reporter& reporter) {
  std::vector<Field> fields;
  fields.reserve(field_types.size());
  for (size_t i = 0; i < field_types.size(); ++i) {
    fields.push_back({std::string(node[i].text), field_types[i]});
  }
  const TypeRef type = types.record(std::move(fields));
  const auto repeat =
      std::ranges::adjacent_find(type->by_name, {}, [&](uint32_t i) { return node[i].text; });
  if (repeat == type->by_name.end()) return type;
  const syntax::Node& later = node[std::max(repeat[0], repeat[1])];
  reporter.report({Code::kRepeatedName, later.text_place(),
                   fmt::format("this record has two fields named `{}`", later.text)});
  return error_type();
}

}  // namespace trawl::check
