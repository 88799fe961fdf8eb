#include "cli/command_line.h"

#include <fmt/core.h>

#include <array>

#include "base/decode_text.h"
#include "cli/console.h"
#include "cli/option_values.h"
#include "cli/options.h"
#include "cli/server_program.h"
#include "syntax/nearest_name.h"

namespace trawl::cli {
namespace {

constexpr std::string_view kExamples = R"(Examples:
  trawl run --demo -e 'foreach d in network.devices select {d.name, d.platform.os}'
  trawl run --snapshot backups/ audit.nqe --format csv
  trawl check --snapshot backups/ --html report.html
  trawl find 192.0.2.104 --demo
  trawl import backups/ --into fleet.trawl
  trawl schema devices.interfaces

Exit status: 0 success; 1 `check` found violations; 2 wrong usage, or a query that does not compile;
3 a query failed while running; 4 input or a store could not be read or written.)";

void add_format(CLI::App& command, Settings& settings, const char* help) {
  add(command, "-f,--format", "FORMAT", help,
      [&](const std::string& text) { settings.format = parse_format(text); });
}

void add_row_format(CLI::App& command, Settings& settings) {
  add_format(command, settings, "table (the default), csv, json, jsonl or markdown");
}

void add_text_options(CLI::App& command, Settings& settings, const char* files) {
  command.add_option("FILE", settings.files, files)->type_name("");
  add(command, "-e,--expression", "TEXT", "The query itself", [&](const std::string& text) {
    settings.expression = decode_text(text);
  })->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  add_many(command, "--library", "DIR", "A folder of modules, searched after the query's own",
           [&](const std::string& text) { settings.query.libraries.push_back(text); });
}

void add_query_options(CLI::App& command, Settings& settings,
                       const char* files = "Query files; - is standard input") {
  engine::QueryOptions& query = settings.query;
  add_text_options(command, settings, files);
  add_many(command, "--param", "NAME=VALUE", "An argument of the @query function",
           [&](const std::string& text) { query.arguments.push_back(parse_argument(text)); });
  add(command, "--params", "JSON", "Several arguments, as an object", query.arguments_json);
}

void add_ingest_options(CLI::App& command, Settings& settings) {
  add_input_options(command, settings);
  add(command, "--threads", "N", "How many threads to use; by default, one for each core",
      [&](const std::string& text) { settings.run.threads = parse_threads(text); });
}

/// `explain` takes them too, so that any `run` can be explained by changing one word.
void add_run_options(CLI::App& command, Settings& settings) {
  add(command, "-s,--snapshot", "PATH[@NAME]",
      "A store, device files, an archive, a git revision or JSON; also TRAWL_SNAPSHOT",
      settings.origin.location);
  add_ingest_options(command, settings);
  add_oui_option(command, settings);
  add_source_options(command, settings);
  add(command, "--memory", "SIZE", "The most that a query may use, such as 512MB",
      [&](const std::string& text) { settings.run.memory = parse_size(text); });
  add(command, "--timeout", "DURATION", "The longest that a query may run, such as 30s",
      [&](const std::string& text) { settings.run.timeout = parse_timeout(text); });
  add_many(command, "--disable", "PASS[,PASS]", "Optimizer passes to switch off, or all",
           [&](const std::string& text) {
             settings.query.optimizer.disabled.push_back(parse_pass(text));
           })
      ->delimiter(',');
  command.add_flag("--no-cache", settings.no_cache, "Reuse no plan or result");
}

void add_scan_options(CLI::App& command, Settings& settings) {
  engine::ScanOptions& scan = settings.scan;
  add(command, "--partitions", "RANGES", "Only the records in these, such as 0-2047",
      [&](const std::string& text) { scan.partitions.emplace(text); });
  add_many(command, "--key", "KEY", "Only the record with this key", [&](const std::string& text) {
    (scan.keys ? *scan.keys : scan.keys.emplace()).push_back(decode_text(text));
  });
  add(command, "--page-size", "N", "Stop after so many rows",
      [&](const std::string& text) {
        scan.page_size = parse_count("--page-size", text);
        if (scan.page_size == 0U) throw Error(Error::Kind::kUsage, "a page has at least one row");
      })
      ->needs(add(command, "--cursor", "FILE",
                  "Go on from where this says, and note there how far this got",
                  settings.cursor_file));
  add(command, "--rate", "N", "The most records a second",
      [&](const std::string& text) { scan.records_per_second = parse_rate(text); });
}

void declare_scan(CLI::App& command, Settings& settings) {
  engine::Projection& projection = settings.projection;
  add(command, "SET", "", "devices (the default), endpoints, a table, or * for all",
      projection.set);
  add(command, "--where", "CONDITION", "In NQE, on device, endpoint, row or record",
      [&](const std::string& text) { projection.where = decode_text(text); })
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  command.add_flag(
      "--metadata", projection.metadata,
      "Each record's set, key, digest, partition, generation, last update and time to live");
  add_many(command, "--fields", "PATH[,PATH]", "Fields such as name,platform.os",
           [&](const std::string& text) { projection.fields.push_back(text); })
      ->delimiter(',');
  add_many(command, "--select", "NAME=EXPRESSION", "A column that is computed",
           [&](const std::string& text) {
             const auto [name, expression] = parse_argument(text);
             projection.expressions.emplace_back(name, expression);
           });
  add_row_format(command, settings);
  add_run_options(command, settings);
  add_scan_options(command, settings);
}

void declare_run(CLI::App& command, Settings& settings) {
  add_scan_options(command, settings);
  add_query_options(command, settings);
  add_row_format(command, settings);
  add_run_options(command, settings);
  // This comes after --format, so sees its value.
  const auto profile = [&](const CLI::results_t& values) {
    settings.run.profile = true;
    settings.profile_as_json = parse_profile_as_json(values[0], settings.format);
    return true;
  };
  command
      .add_option("--profile", profile,
                  "Report each step's rows and time on standard error; also --profile=json")
      ->expected(0)
      ->take_last();
}

void declare_explain(CLI::App& command, Settings& settings) {
  add_query_options(command, settings);
  add_format(command, settings, "text (the default) or json");
  command.add_flag("--plain", settings.explain.plain, "Leave out the brackets of the analyses");
  command.add_flag("--physical", settings.explain.physical, "Print the operators that will run");
  command.add_flag("--normalized", settings.explain.normalized,
                   "Print the text that the plan is cached under, and its parameters");
  add_run_options(command, settings);
  settings.query.optimizer.explain = true;
}

void add_secrets_flag(CLI::App& command, Settings& settings) {
  command.add_flag("--show-secrets", settings.show_secrets,
                   "Leave passwords, keys and SNMP communities unmasked");
}

void declare_check(CLI::App& command, Settings& settings) {
  add_query_options(command, settings, "Query files, or folders of them; by default, the library");
  command.add_flag("--allow-no-data", settings.allow_no_data,
                   "Succeed even if no device has the data for a check that is named");
  add(command, "-f,--format", "FORMAT",
      "table (the default), csv, json, jsonl, markdown, junit, sarif or html",
      [&](const std::string& text) { settings.report_format = parse_report_format(text); });
  for (const char* option : {"--junit", "--sarif", "--html"}) {
    add(command, option, "FILE", "Write the report to a file in that format too",
        [&settings, option](const std::string& path) {
          settings.report_files.emplace_back(parse_report_format(option + 2), path);
        });
  }
  add(command, "--rows", "N", "The most rows of a check in a table, Markdown or HTML, or all",
      [&](const std::string& text) { settings.most_rows = parse_rows(text); });
  add_secrets_flag(command, settings);
  command.add_flag("--list", settings.list_checks, "Name the checks, and run none");
  add_run_options(command, settings);
}

void declare_diff(CLI::App& command, Settings& settings) {
  add_query_options(command, settings,
                    "A query file, unless -e is given; then BEFORE and AFTER, two snapshots");
  add_row_format(command, settings);
  command.add_flag("--exit-code", settings.exit_code,
                   "Exit with status 1 if there is a difference");
  add_run_options(command, settings);
}

void declare_find(CLI::App& command, Settings& settings) {
  add(command, "WHAT", "", "An IP address, a subnet, a MAC address or any text",
      [&](const std::string& text) { settings.target = decode_text(text); })
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  add_row_format(command, settings);
  add_secrets_flag(command, settings);
  add_run_options(command, settings);
}

void declare_sql(CLI::App& command, Settings& settings) {
  add_text_options(command, settings, "A file with the request; - is standard input");
  add(command, "--model", "FILE", "A business model, beside the built-in one", settings.model_file);
  add(command, "--role", "NAME", "See the model as this role does",
      [&](const std::string& text) { settings.role = text; });
  command.add_flag("--explain", settings.explain_sql, "Print the plan, and run nothing");
  command.add_flag("--list", settings.list_columns, "List the columns of each subject area");
  add_run_options(command, settings);
  add_row_format(command, settings);
}

void add_store_of_tables(CLI::App& command, Settings& settings) {
  add(command, "-s,--snapshot", "STORE",
      "A store, for the types of its tables; also TRAWL_SNAPSHOT", settings.origin.location);
  add_source_options(command, settings);
}

void declare_lint(CLI::App& command, Settings& settings) {
  add_store_of_tables(command, settings);
  add_query_options(command, settings, "Query files, or folders of them; - is standard input");
  add_format(command, settings, "text (the default); or rows of csv, json, jsonl or markdown");
}

void declare_import(CLI::App& command, Settings& settings) {
  add(command, "SOURCE", "",
      "Device files, an archive, REPOSITORY@REVISION or a JSON snapshot folder",
      [&](const std::string& text) { settings.origin.location = text; })
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  add(command, "--into", "STORE", "The store's folder, made if need be", settings.store)
      ->required();
  add(command, "--name", "NAME", "What to call the snapshot; by default, its id",
      settings.snapshot_name);
  add_ingest_options(command, settings);
}

void declare_snapshots(CLI::App& command, Settings& settings) {
  command.add_option("STORE,-s,--snapshot", settings.store, "The store; also TRAWL_SNAPSHOT")
      ->type_name("");
  add_row_format(command, settings);
}

void declare_schema(CLI::App& command, Settings& settings) {
  add_store_of_tables(command, settings);
  command.add_option("PATH", settings.schema_path, "A type, or a path such as devices.interfaces")
      ->type_name("");
  add_row_format(command, settings);
}

void add_store(CLI::App& command, Settings& settings) {
  add(command, "-s,--snapshot", "STORE[@NAME]", "The store; also TRAWL_SNAPSHOT",
      settings.origin.location);
  add_row_format(command, settings);
}

void add_verb(CLI::App& command, Settings& settings, const std::vector<std::string>& verbs,
              const char* operands) {
  command.add_option("ACTION", settings.verb)->required()->check(CLI::IsMember(verbs));
  // Not as a positional option, which would take a JSON array for a list of several values.
  command.allow_extras()->footer(std::string("After the action: ") + operands);
  command.callback([&] {
    settings.operands = command.remaining();
    for (const std::string& operand : settings.operands) {
      if (operand.starts_with("--")) throw CLI::ExtrasError({operand});
    }
  });
  add_store(command, settings);
}

void add_ttl(CLI::App& command, Settings& settings) {
  add(command, "--ttl", "DURATION", "How long until what is written expires, such as 30d; or never",
      [&](const std::string& text) { settings.update.ttl = parse_ttl(text); });
}

void declare_index(CLI::App& command, Settings& settings) {
  add_verb(command, settings, {"create", "drop", "list"},
           "paths such as devices.interfaces.ethernet.macAddress");
}

void declare_table(CLI::App& command, Settings& settings) {
  add_verb(command, settings, {"create", "drop", "list", "show", "put", "delete"},
           "the table; then for put, files of CSV or JSON, - or JSON itself; for delete, keys");
  add(command, "--columns", "NAME:TYPE,...", "For create, as in device:String,since:Date",
      settings.columns);
  add(command, "--key", "NAME,...", "For create: the columns of the key; by default the first",
      settings.key_columns);
  add_ttl(command, settings);
  add(command, "--if-generation", "N",
      "For put: only if each row is at this generation; 0 if it must be new",
      [&](const std::string& text) { settings.generation = parse_count("--if-generation", text); });
}

void add_operations(CLI::App& command, std::vector<engine::Operation>& operations) {
  using enum engine::Operation::Kind;
  // They apply in the order in which they are written.
  const auto add_operation = [&](const char* name, const char* value, const char* help,
                                 engine::Operation::Kind kind, const std::string& field = "") {
    add(command, name, value, help, [&operations, kind, field](const std::string& text) {
      operations.push_back(parse_operation(kind, field + text));
    })->trigger_on_parse();
  };
  add_operation("--add-tag", "TAG", "Add a tag", kAppend, "tags=");
  add_operation("--remove-tag", "TAG", "Remove a tag, even one of the snapshot's own", kRemove,
                "tags=");
  add_operation("--location", "NAME", "Set the location", kSet, "location=");
  add_operation("--set", "FIELD=VALUE", "Set a column, or attributes.NAME", kSet);
  add_operation("--increment", "FIELD[=N]", "Add to a number", kIncrement);
  add_operation("--append", "FIELD=VALUE", "Append to a list or a text", kAppend);
  add_operation("--remove", "FIELD[=VALUE]", "Remove a field, or a value from a list", kRemove);
  command.add_flag_callback(
      "--touch", [&] { operations.push_back({kTouch}); },
      "Count as a write, and renew the time to live");
  command.add_flag_callback(
      "--delete", [&] { operations.push_back({kDelete}); },
      "Delete a row, or all that was set on a device");
}

void declare_update(CLI::App& command, Settings& settings) {
  engine::UpdateRequest& update = settings.update;
  add_store(command, settings);
  add_many(command, "--in", "SET", "devices (the default), endpoints, a table, or * for all",
           [&](const std::string& text) { update.sets.push_back(text); });
  add(command, "--where", "CONDITION", "In NQE, on device, endpoint, row or record",
      [&](const std::string& text) { update.where = decode_text(text); })
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  add_many(command, "--key", "KEY", "The key of a record to change",
           [&](const std::string& text) { update.keys.push_back(decode_text(text)); });
  add_operations(command, update.operations);
  add(command, "--lua", "FILE", "Lua that defines update(record, meta)", settings.lua_file);
  add_ttl(command, settings);
  add(command, "--rate", "N", "The most records a second",
      [&](const std::string& text) { update.records_per_second = parse_rate(text); });
  command.add_flag("--dry-run", settings.dry_run, "Print what would change, and change nothing");
  command.add_flag("--list", settings.list_updates, "List the updates, with their progress");
  command.add_flag("--resume", settings.resume, "Finish the updates that were interrupted");
  add(command, "--abort", "ID", "Stop an update for good",
      [&](const std::string& text) { settings.update_to_abort = parse_count("--abort", text); });
}

struct Entry {
  const char* name;
  const char* help;
  void (*declare)(CLI::App&, Settings&);
  Command command;  ///< Null if the server's program has it.
};

constexpr auto kCommands = std::to_array<Entry>({
    {"run", "Run queries and print their rows", declare_run, run_command},
    {"check", "Run queries as checks, and report violations", declare_check, check_command},
    {"diff", "Compare a query's rows in two snapshots", declare_diff, diff_command},
    {"find", "Say where an address or some text is", declare_find, find_command},
    {"sql", "Ask a business model in logical SQL", declare_sql, sql_command},
    {"explain", "Print a query's optimized plan, and why", declare_explain, explain_command},
    {"lint", "Look for mistakes in queries, without running them", declare_lint, lint_command},
    {"import", "Add a snapshot to a store", declare_import, import_command},
    {"snapshots", "List the snapshots in a store", declare_snapshots, snapshots_command},
    {"scan", "Read the records of a set, without writing a query", declare_scan, scan_command},
    {"index", "Create, drop or list a store's indexes", declare_index, index_command},
    {"table", "Keep tables of your own in a store", declare_table, table_command},
    {"update", "Change tags, locations, attributes or rows of tables", declare_update,
     update_command},
    {"schema", "Describe the data model", declare_schema, schema_command},
    {"serve", "Serve the HTTP API"},
    {"jobs", "List or abort a server's long queries"},
    {"users", "Manage a server's users"},
    {"roles", "Manage a server's roles"},
    {"tokens", "Manage a server's API tokens"},
});

[[noreturn]] void fail_unknown_command(std::string_view written) {
  syntax::NearestName nearest(written);
  for (const Entry& entry : kCommands) nearest.consider(entry.name);
  throw Error(
      Error::Kind::kUsage,
      fmt::format("unknown command `{}`; {}", written,
                  nearest.best().empty() ? "see `trawl --help`"
                                         : fmt::format("did you mean `{}`?", nearest.best())));
}

}  // namespace

Command parse_command_line(int argc, char** argv, Settings& settings) {
  CLI::App app("Query networks in NQE, from config backups and show output.", "trawl");
  app.set_version_flag("-V,--version", "trawl " TRAWL_VERSION);
  const std::string_view word = command_word(argc, argv);
  const Entry* chosen = nullptr;
  for (const Entry& entry : kCommands) {
    CLI::App* command = app.add_subcommand(entry.name, entry.help);
    if (word != entry.name) continue;
    if (entry.command == nullptr) become_server_program(argv);
    entry.declare(*command, settings);
    chosen = &entry;
  }
  app.require_subcommand(0, 1);
  app.footer(std::string(kExamples));
  if (chosen == nullptr && !word.empty() && !word.starts_with('-')) fail_unknown_command(word);
  if (const char* snapshot = std::getenv("TRAWL_SNAPSHOT")) settings.default_snapshot = snapshot;

  if (!parse_arguments(app, argc, argv, chosen != nullptr ? word : "")) return nullptr;
  if (settings.origin.demo && !settings.origin.location.empty()) {
    throw Error(Error::Kind::kUsage, "give either --demo or the path of a network, not both");
  }
  if (chosen != nullptr) return chosen->command;
  standard_error().write(app.help());
  throw Error(Error::Kind::kUsage, "name a command");
}

}  // namespace trawl::cli
