#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/queries.h"
#include "engine/collect.h"
#include "engine/difference.h"

namespace trawl::cli {
namespace {

/// With `--snapshot`, the operands are only what follows its `@`.
engine::Origin origin_of(const std::string& operand, const Settings& settings) {
  const std::string& shared = settings.origin.location;
  return {shared.empty() ? operand : shared + '@' + operand};
}

}  // namespace

ExitStatus diff_command(const Settings& settings) {
  if (settings.files.size() != (settings.expression ? 2 : 3) || settings.origin.demo) {
    throw Error(Error::Kind::kUsage,
                "give a query and two snapshots: `trawl diff FILE BEFORE AFTER`");
  }
  const exec::RunOptions options = run_options(settings);
  const engine::QueryText text = read_query(settings, 0);
  std::shared_ptr<const engine::Query> query;
  std::vector<output::Table> sides;
  for (const std::string& operand : std::span(settings.files).last(2)) {
    const engine::Origin origin = origin_of(operand, settings);
    engine::Workspace workspace = workspace_of(origin);
    query = std::make_shared<const engine::Query>(workspace.prepare(text, settings.query));
    if (sides.empty() || !query->compiled()) print_diagnostics(*query);
    if (!query->compiled()) return kWrongUsage;
    const auto snapshot = workspace.dataset(open_snapshot(origin, settings), *query).view;
    try {
      sides.push_back(engine::collect_rows(query, *snapshot, options));
    } catch (const exec::RunError& error) {
      syntax::Diagnostic failure = query->diagnose(error);
      failure.message += ", in " + operand;
      print_diagnostic(failure, *query);
      return kRunFailed;
    }
  }

  if (!identical(sides[0].row_type(), sides[1].row_type())) {
    throw Error(Error::Kind::kUsage,
                "the query's columns have other types in each store, since their tables differ");
  }

  const engine::Difference difference(sides[0], sides[1], query->plan().primary_key.columns);
  const bool for_people = is_for_people(settings.format);
  print_while_read([&] {
    (for_people ? difference.with_arrows() : difference.with_old_values())
        .print(settings.format, standard_output().destination());
  });
  if (for_people) print_remark(difference.summary());
  return settings.exit_code && !difference.empty() ? kFound : kSuccess;
}

}  // namespace trawl::cli
