#include <fmt/core.h>

#include "base/decode_text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "engine/collect.h"
#include "engine/sets/keys.h"
#include "engine/sets/tables.h"
#include "output/listing.h"

namespace trawl::cli {
namespace {

void list_tables(engine::Workspace& workspace, const Settings& settings) {
  const state::Records records(workspace.database(), engine::now_in_milliseconds());
  output::Listing listing({{"name"},
                           {"columns"},
                           {"key"},
                           {"ttlSeconds", TypeKind::kInteger},
                           {"rows", TypeKind::kInteger}});
  for (const state::Set& set : records.sets()) {
    if (set.is_table())
      listing.add(
          {set.name, set.columns, set.key, set.ttl.value_or(0) / 1000, records.count(set.name)});
  }
  listing.print(settings.format, standard_output().destination());
}

void show_table(engine::Workspace& workspace, const std::string& name, const Settings& settings) {
  engine::require_table({workspace.database(), 0}, name);
  const auto query =
      std::make_shared<const engine::Query>(workspace.prepare({name, engine::source_of(name)}, {}));
  const engine::Dataset data = workspace.dataset(open_needed_snapshot(settings), *query);
  engine::collect_rows(query, *data.view, {})
      .print(settings.format, standard_output().destination());
}

void put(engine::Workspace& workspace, const std::string& name, const std::string& source,
         const Settings& settings) {
  const bool is_json = source.starts_with('{') || source.starts_with('[');
  const std::string text = decode_text(is_json         ? source
                                       : source == "-" ? local_files().standard_input().read_rest()
                                                       : local_files().read(source));
  const size_t count = engine::put_rows(workspace, name,
                                        is_json         ? "<rows>"
                                        : source == "-" ? "<stdin>"
                                                        : source,
                                        text, {settings.update.ttl, settings.generation});
  print_remark(fmt::format("Wrote {} to {}", count_of(count, "row"), name));
}

}  // namespace

ExitStatus table_command(const Settings& settings) {
  const std::string& verb = settings.verb;
  const bool takes_more = verb == "put" || verb == "delete";
  const size_t wanted = verb == "list" ? 0 : takes_more ? 2 : 1;
  if (takes_more ? settings.operands.size() < wanted : settings.operands.size() != wanted) {
    throw Error(Error::Kind::kUsage, fmt::format("`table {}` takes {}", verb,
                                                 wanted == 0     ? "no operand"
                                                 : wanted == 1   ? "the table's name"
                                                 : verb == "put" ? "the table's name, then its rows"
                                                                 : "the table's name, then keys"));
  }
  engine::Workspace workspace(needed_store(settings));
  if (verb == "list") {
    list_tables(workspace, settings);
    return kSuccess;
  }
  const std::string& name = settings.operands[0];
  const auto rest = std::span(settings.operands).subspan(1);
  if (verb == "create") {
    if (settings.columns.empty())
      throw Error(Error::Kind::kUsage,
                  "give the table's columns, as in `--columns device:String,since:Date`");
    const std::string first = settings.columns.substr(0, settings.columns.find_first_of(":,"));
    engine::create_table(workspace, name, settings.columns,
                         settings.key_columns.empty() ? first : settings.key_columns,
                         settings.update.ttl);
  } else if (verb == "drop") {
    engine::drop_table(workspace, name);
  } else if (verb == "show") {
    show_table(workspace, name, settings);
  } else if (verb == "delete") {
    print_remark(fmt::format("Deleted {} from {}",
                             count_of(engine::delete_rows(workspace, name, rest), "row"), name));
  } else {
    for (const std::string& source : rest) put(workspace, name, source, settings);
  }
  return kSuccess;
}

}  // namespace trawl::cli
