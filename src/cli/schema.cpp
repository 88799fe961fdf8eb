#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "engine/schema_path.h"
#include "engine/source_catalog.h"
#include "output/listing.h"

namespace trawl::cli {
namespace {

std::string type_text(const Field& field) {
  return field.type == nullptr ? "" : to_string(field.type) + (field.nullable ? "?" : "");
}

std::string description(const Field& field) {
  // The schema's mark for what is not in the published model means nothing to a query.
  std::string doc(field.doc == "ours" ? "" : field.doc);
  if (doc.starts_with("ours; ")) doc.erase(0, doc.find(' ') + 1);
  return !field.key ? doc : doc.empty() ? "key" : "key; " + doc;
}

/// The one that a path leads into, or all that it would list.
engine::SetsRead extensions_on(std::string_view path) {
  for (const std::string_view start : {"network.extensions", "extensions", "NetworkExtensions"}) {
    if (!path.starts_with(start)) continue;
    path.remove_prefix(std::min(start.size() + 1, path.size()));
    return {{std::string(path.substr(0, path.find('.')))}, path.empty()};
  }
  return {};
}

}  // namespace

ExitStatus schema_command(const Settings& settings) {
  const auto catalog =
      engine::open_sources(engine::with_sources_of(settings.query.catalog,
                                                   workspace_of(given_origin(settings)).catalog()),
                           extensions_on(settings.schema_path));
  const Field found =
      engine::find_in_schema(settings.schema_path, catalog != nullptr ? *catalog : data_model());
  std::span<const Field> members(&found, 1);
  if (found.type != nullptr && (!engine::innermost(found.type)->name.empty() ||
                                !engine::innermost(found.type)->fields.empty())) {
    const TypeRef type = engine::innermost(found.type);
    members = type->fields;
    const char* kind = type->is_enum() ? "enum" : type->is(TypeKind::kOneOf) ? "oneof" : "record";
    if (settings.format == output::Format::kTable) {
      standard_output().write(std::string(kind) + (type->name.empty() ? "" : " ") + type->name +
                              "\n\n");
    }
  }
  output::Listing listing({{"name"}, {"type"}, {"description"}});
  for (const Field& member : members) {
    listing.add({member.name, type_text(member), description(member)});
  }
  listing.print(settings.format, standard_output().destination());
  return kSuccess;
}

}  // namespace trawl::cli
