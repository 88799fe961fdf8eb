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
  const auto query = std::make_shared<const engine::Query>(
      engine::Query::prepare(read_query(settings, 0), settings.query));
  print_diagnostics(*query);
  if (!query->compiled()) return kWrongUsage;

  const exec::RunOptions options = run_options(settings);
  std::vector<output::Table> sides;
  for (const std::string& operand : std::span(settings.files).last(2)) {
    const auto snapshot = open_snapshot(origin_of(operand, settings), settings);
    try {
      sides.push_back(engine::collect_rows(query, *snapshot, options));
    } catch (const exec::RunError& error) {
      syntax::Diagnostic failure = query->diagnose(error);
      failure.message += ", in " + operand;
      print_diagnostic(failure, *query);
      return kRunFailed;
    }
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
