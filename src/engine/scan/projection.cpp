#include "engine/scan/projection.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/blanks.h"
#include "engine/condition.h"
#include "engine/sets/keys.h"
#include "value/sets.h"

namespace trawl::engine {
namespace {

std::vector<std::string> all_sets(const Catalog& catalog) {
  std::vector<std::string> sets(kSnapshotSets.begin(), kSnapshotSets.end());
  for (const Field& extension : catalog.find_type("NetworkExtensions")->fields) {
    const TypeRef value = extension.type->fields[0].type;
    if (value->is_collection() && std::ranges::any_of(value->element->fields, &Field::key))
      sets.push_back(extension.name);
  }
  return sets;
}

/// A step through null gives null.
std::string field_expression(std::string_view path) {
  std::string text = "record";
  for (const auto step : std::views::split(path, '.'))
    text += "?." + field_name_text(trim({step.begin(), step.end()}));
  return text;
}

std::string text_for(const Projection& scan, const std::string& set,
                     const std::shared_ptr<const Catalog>& catalog) {
  std::string text = loop_over(set);
  const auto checked = [&](std::string_view what, std::string_view before,
                           const std::string& expression, std::string_view after) {
    try {
      compile_condition(loop_over(set) + std::string(before), expression, after, catalog, what);
    } catch (const Error& error) {
      throw Error(error.kind(),
                  scan.set == "*" ? fmt::format("in {}, {}", set, error.what()) : error.what());
    }
    return "(" + expression + "\n)";
  };
  if (!scan.where.empty())
    text += "where " + checked("the condition", "where ", scan.where, " select {}");

  std::vector<std::string> columns;
  const auto add = [&](const std::string& name, const std::string& expression) {
    columns.push_back(field_name_text(name) + ": " +
                      checked(fmt::format("`{}`", name), "select {x: ", expression, "}"));
  };
  for (const Field& field :
       scan.metadata ? data_model().find_type("RecordMetadata")->fields : std::vector<Field>()) {
    columns.push_back(fmt::format("{0}: metadata(record).{0}", field.name));
  }
  for (const std::string& path : scan.fields) add(path, field_expression(path));
  for (const auto& [name, expression] : scan.expressions) add(name, expression);
  return text + (columns.empty() ? " select record"
                                 : fmt::format(" select {{{}}}", fmt::join(columns, ", ")));
}

}  // namespace

std::string Projection::query_text(const std::shared_ptr<const Catalog>& catalog) const {
  std::vector<std::string> sets = all_sets(catalog != nullptr ? *catalog : data_model());
  if (set != "*") {
    if (std::ranges::count(sets, set) == 0) {
      throw Error(Error::Kind::kUsage, fmt::format("there is no set named `{}`; there are {}", set,
                                                   fmt::join(sets, ", ")));
    }
    return text_for(*this, set, catalog);
  }
  if (!metadata)
    throw Error(Error::Kind::kUsage,
                "a scan of every set is for their metadata, which they all have");
  for (std::string& each : sets) each = "(" + text_for(*this, each, catalog) + ")";
  return fmt::format("{}", fmt::join(sets, " + "));
}

}  // namespace trawl::engine
