#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/queries.h"
#include "engine/sql/sql_query.h"

namespace trawl::cli {
namespace {

/// The given snapshot, after those that its store had before it.
std::vector<store::StoredSnapshot> history_of(const std::string& store,
                                              const store::SnapshotSummary& current) {
  if (store.empty()) return {{"current", current}};
  std::vector<store::StoredSnapshot> snapshots = store::Store(store).list();
  while (snapshots.size() > 1 && snapshots.back().summary.id != current.id) snapshots.pop_back();
  return snapshots;
}

void list_columns(const semantic::Model& model, const semantic::Role& role, output::Format format) {
  TypePool types;
  Arena arena;
  const TypeRef text = scalar_type(TypeKind::kString);
  output::Table table(types.record({{"area", text}, {"column", text}, {"kind", text}}));
  for (const semantic::SubjectArea& area : model.areas) {
    for (const semantic::SubjectArea::Item& item : area.items) {
      if (!area.audience.has(role) || !item.audience.has(role)) continue;
      const semantic::Column& column = model.columns[item.column];
      const std::array<std::string_view, 3> kinds{
          "attribute", semantic::kRuleNames[static_cast<size_t>(column.rule)], "derived"};
      table.add(std::array{make_bytes(arena, area.name), make_bytes(arena, item.full_name()),
                           make_bytes(arena, kinds[static_cast<size_t>(column.kind)])});
    }
  }
  table.print(format, standard_output().destination());
}

engine::ServiceSettings service_for(const exec::RunOptions& run) {
  return {.result_cache_enabled = false,
          .long_timeout = run.timeout,
          .single_query_threads = run.threads,
          .query_memory = run.memory,
          .oui = run.oui};
}

}  // namespace

ExitStatus sql_command(const Settings& settings) {
  const semantic::Model model = semantic::read_model(settings.model_file);
  if (settings.list_columns) {
    list_columns(model, settings.role, settings.format);
    return kSuccess;
  }
  if (count_queries(settings) > 1) throw Error(Error::Kind::kUsage, "`sql` takes one request");
  const engine::QueryText request = read_query(settings, 0);
  const SnapshotRef current = open_needed_snapshot(settings);
  engine::Workspace workspace = workspace_of(given_origin(settings));
  const std::vector<store::StoredSnapshot> snapshots =
      history_of(workspace.store(), current->summary());
  const engine::SqlAccess access{
      .snapshots = snapshots,
      .prepare =
          [&](engine::QueryText text) {
            text.folder = settings.model_file.substr(0, settings.model_file.rfind('/') + 1);
            return std::make_shared<const engine::Query>(
                workspace.prepare(std::move(text), settings.query));
          },
      .dataset =
          [&](size_t index, const engine::Query& query) {
            return workspace.dataset(
                index + 1 == snapshots.size()
                    ? current
                    : store::Store(workspace.store()).open(snapshots[index].name),
                query);
          },
      .role = settings.role};
  try {
    engine::SqlQuery query(model, request.text, access);
    if (settings.explain_sql) {
      standard_output().write(query.explain());
      return kSuccess;
    }
    engine::Service service(service_for(run_options(settings)));
    query.run(service)->print(settings.format, standard_output().destination());
    return kSuccess;
  } catch (const semantic::Mistake& mistake) {
    const syntax::Position at = syntax::Sources().add("", request.text).position(mistake.offset());
    throw Error(Error::Kind::kUsage,
                fmt::format("{}:{}:{}: {}", request.name, at.line, at.column, mistake.what()));
  }
}

}  // namespace trawl::cli
