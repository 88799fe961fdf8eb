#include "engine/schema_path.h"

#include <fmt/core.h>

#include "base/error.h"
#include "syntax/nearest_name.h"

namespace trawl::engine {
namespace {

[[noreturn]] void fail_unknown(std::string_view name, TypeRef owner,
                               std::span<const TypeRef> types) {
  syntax::NearestName nearest(name);
  for (const Field& field : owner->fields) nearest.consider(field.name);
  for (const TypeRef type : types) nearest.consider(type->name);
  std::string message = types.empty()
                            ? fmt::format("{} has no field `{}`", to_string(owner), name)
                            : fmt::format("`{}` is neither a type nor a field of `network`", name);
  if (!nearest.best().empty()) message += fmt::format("; did you mean `{}`?", nearest.best());
  throw Error(Error::Kind::kUsage, message);
}

}  // namespace

TypeRef innermost(TypeRef type) { return type->is_collection() ? innermost(type->element) : type; }

Field find_in_schema(std::string_view path, const Catalog& catalog) {
  Field found{"network", catalog.network()};
  for (bool first = true; !path.empty(); first = false) {
    const std::string_view name = path.substr(0, path.find('.'));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    if (found.type == nullptr) {
      throw Error(Error::Kind::kUsage, fmt::format("`{}` carries no value", found.name));
    }
    const TypeRef owner = innermost(found.type);
    if (const auto index = owner->find(name)) {
      found = owner->fields[*index];
    } else if (const TypeRef named = first ? catalog.find_type(name) : nullptr) {
      found = {named->name, named};
    } else if (!first || name != "network") {
      fail_unknown(name, owner, first ? catalog.named_types() : std::span<const TypeRef>());
    }
  }
  return found;
}

std::string index_path(std::string_view path, const Catalog& catalog) {
  constexpr std::string_view kRoot = "network.";
  std::string plain(path.starts_with(kRoot) ? path.substr(kRoot.size()) : path);
  std::erase_if(plain, [](char c) { return c == '[' || c == ']'; });
  const auto refuse = [&](std::string_view reason) {
    throw Error(Error::Kind::kUsage, fmt::format("`{}` cannot be indexed: {}", path, reason));
  };
  const Field field = find_in_schema(plain, catalog);
  const size_t dot = plain.rfind('.');
  if (dot == std::string::npos || plain.ends_with('.') || plain.find('/') != std::string::npos ||
      !catalog.network()->find(plain.substr(0, plain.find('.')))) {
    refuse("give a field's path from `network`, such as devices.interfaces.mtu");
  }
  for (size_t end = dot; end != std::string::npos; end = plain.rfind('.', end - 1)) {
    if (!innermost(find_in_schema(plain.substr(0, end), catalog).type)->is(TypeKind::kRecord))
      refuse("it lies within a OneOf");
  }
  const TypeRef type = innermost(field.type);
  if (type->is(TypeKind::kRecord)) refuse("it is a record; name one of its fields");
  if (!type->orders_as_words() || (type->is(TypeKind::kOneOf) && !type->is_enum()))
    refuse("it is no plain value");
  if (field.name.starts_with("response") && !plain.starts_with("extensions."))
    refuse("it is raw output");
  return plain;
}

}  // namespace trawl::engine
