#include "server/postgres/catalog.h"

#include <fmt/core.h>
#include <re2/re2.h>
#include <sqlite3.h>

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "base/embedded_file.h"
#include "server/postgres/translation.h"
#include "server/postgres/values.h"

namespace trawl {
std::span<const EmbeddedFile> catalog_files();
}

namespace trawl::server::postgres {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kLongestRun = std::chrono::seconds(5);
constexpr int kLongestValue = 64 << 10;
constexpr size_t kLargestResult = size_t{16} << 20;
constexpr int64_t kLongestSeries = 1000;
constexpr int64_t kFirstOid = 16384;

constexpr std::pair<std::string_view, std::string_view> kOtherSettings[] = {
    {"server_version_num", "150000"}, {"search_path", "public"},
    {"max_identifier_length", "255"}, {"transaction_isolation", "read committed"},
    {"transaction_read_only", "on"},  {"lc_collate", "C"},
};

std::string_view text_of(sqlite3_value* value) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
  return {text, static_cast<size_t>(sqlite3_value_bytes(value))};
}

// Functions that SQLite lacks. Arrays are JSON.

using Arguments = sqlite3_value**;

std::string matches(Arguments arguments) {
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(false);
  const RE2 pattern(text_of(arguments[1]), options);
  if (!pattern.ok()) throw Failure(code::kDataError, "bad regular expression: " + pattern.error());
  return RE2::PartialMatch(text_of(arguments[0]), pattern) ? "t" : "f";
}

std::string quote_ident(Arguments arguments) {
  static const RE2 plain("[a-z_][a-z0-9_]*");
  const std::string_view name = text_of(arguments[0]);
  return RE2::FullMatch(name, plain) ? std::string(name) : sql_quoted(name, '"');
}

std::string string_to_array(Arguments arguments) {
  std::string_view rest = text_of(arguments[0]);
  const std::string_view separator = text_of(arguments[1]);
  boost::json::array parts;
  while (!rest.empty()) {
    const std::string_view part =
        rest.substr(0, separator.empty() ? rest.npos : rest.find(separator));
    parts.emplace_back(part);
    rest.remove_prefix(std::min(rest.size(), part.size() + separator.size()));
  }
  return boost::json::serialize(parts);
}

std::string generate_series(Arguments arguments) {
  const int64_t first = sqlite3_value_int(arguments[0]);
  const int64_t last = sqlite3_value_int(arguments[1]);
  if (last - first >= kLongestSeries) throw Failure(code::kPastLimit, "this series is too long");
  boost::json::array numbers;
  for (int64_t number = first; number <= last; ++number) numbers.emplace_back(number);
  return boost::json::serialize(numbers);
}

std::string lacks(Arguments arguments) {
  throw Failure(code::kNotSupported, fmt::format("the catalog has no {}", text_of(arguments[0])));
}

/// Null if any argument is.
template <std::string (*kFunction)(Arguments)>
void call_function(sqlite3_context* context, int count, Arguments arguments) {
  for (sqlite3_value* argument : std::span(arguments, count)) {
    if (sqlite3_value_type(argument) == SQLITE_NULL) return;
  }
  try {
    const std::string result = kFunction(arguments);
    sqlite3_result_text(context, result.data(), result.size(), SQLITE_TRANSIENT);
  } catch (const std::exception& failure) {
    sqlite3_result_error(context, failure.what(), -1);
  }
}

class Catalog {
 public:
  Catalog() {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open(":memory:", &opened);
    database_.reset(opened);
    check(status);
    define<matches>("matches", 2);
    define<quote_ident>("quote_ident", 1);
    define<string_to_array>("string_to_array", 2);
    define<generate_series>("generate_series", 2);
    define<lacks>("lacks", 1);
    execute(std::string(catalog_files().front().text));
  }

  /// `values` are those of the columns that `target` lists after the table's name.
  template <class... Values>
  void insert(std::string_view target, const Values&... values) {
    std::string row;
    ((row += ',' + sql_quoted(fmt::format("{}", values), '\'')), ...);
    execute(fmt::format("INSERT INTO {} VALUES ({})", target, row.substr(1)));
  }

  SqlColumns columns_of(const std::string& table) const {
    const Query query = prepare(
        "SELECT name, type FROM pragma_table_info(?1) WHERE ?1 IN (SELECT name FROM sqlite_schema)",
        {table});
    SqlColumns columns;
    while (step(query)) {
      const std::string_view type = text_of(sqlite3_column_value(query.get(), 1));
      columns.push_back({std::string(text_of(sqlite3_column_value(query.get(), 0))),
                         type == "INT"    ? TypeKind::kInteger
                         : type == "BOOL" ? TypeKind::kBool
                                          : TypeKind::kString});
    }
    return columns;
  }

  TableRef run(const Translation& select, const SqlParameters& parameters) {
    deadline_ = Clock::now() + kLongestRun;
    const auto is_late = [](void* self) -> int {
      return Clock::now() > static_cast<Catalog*>(self)->deadline_;
    };
    sqlite3_progress_handler(database_.get(), 100, is_late, this);
    sqlite3_limit(database_.get(), SQLITE_LIMIT_LENGTH, kLongestValue);
    return read_rows(prepare(select.sql, parameters), select.columns);
  }

 private:
  using Query = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  void check(int status) const {
    if (status == SQLITE_OK || status == SQLITE_DONE) return;
    if (status != SQLITE_INTERRUPT)
      throw Failure(code::kNotSupported, sqlite3_errmsg(database_.get()));
    throw Failure(code::kPastLimit, "a query of the catalog may run for 5 seconds");
  }

  template <std::string (*kFunction)(Arguments)>
  void define(const char* name, int arguments) {
    check(sqlite3_create_function(database_.get(), name, arguments, SQLITE_UTF8, nullptr,
                                  call_function<kFunction>, nullptr, nullptr));
  }

  void execute(const std::string& sql) {
    check(sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr));
  }

  Query prepare(const std::string& sql, const SqlParameters& parameters) const {
    sqlite3_stmt* made = nullptr;
    check(sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &made, nullptr));
    Query query(made, sqlite3_finalize);
    const size_t count = sqlite3_bind_parameter_count(made);
    if (count > parameters.size()) throw Failure(code::kBadRequest, "a parameter has no value");
    for (size_t i = 0; i < count; ++i) {
      if (const std::optional<std::string>& value = parameters[i]) {
        check(sqlite3_bind_text(made, i + 1, value->data(), value->size(), SQLITE_TRANSIENT));
      }
    }
    return query;
  }

  bool step(const Query& query) const {
    const int status = sqlite3_step(query.get());
    if (status != SQLITE_ROW) check(status);
    return status == SQLITE_ROW;
  }

  TableRef read_rows(const Query& query, const SqlColumns& columns) const {
    const auto types = std::make_shared<TypePool>();
    const auto arena = std::make_shared<Arena>();
    std::vector<Field> fields;
    for (const auto& column : columns) {
      fields.push_back({std::to_string(fields.size()), scalar_type(column.type)});
    }
    const auto table = std::make_shared<output::Table>(types->record(std::move(fields)));
    table->keep(types);
    table->keep(arena);
    std::vector<Word> row(columns.size());
    for (size_t bytes = 0; step(query); table->add(row)) {
      for (size_t i = 0; i < row.size(); ++i) {
        sqlite3_value* value = sqlite3_column_value(query.get(), i);
        row[i] = sqlite3_value_type(value) == SQLITE_NULL ? kNull
                 : columns[i].type == TypeKind::kString
                     ? make_bytes(*arena, text_of(value))
                     : make_integer(*arena, sqlite3_value_int64(value));
        bytes += sizeof(Word) + sqlite3_value_bytes(value);
      }
      if (bytes > kLargestResult) throw Failure(code::kPastLimit, "this result is over 16 MB");
    }
    return table;
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
  Clock::time_point deadline_;
};

void add_server(const SqlCaller& caller, const std::string& database, Catalog& catalog) {
  for (const auto& [name, value] : kReportedSettings) catalog.insert("pg_settings", name, value);
  for (const auto& [name, value] : kOtherSettings) catalog.insert("pg_settings", name, value);
  catalog.insert("pg_settings", "database", database);
  catalog.insert("pg_roles (rolname)", caller.user.name);
  const std::shared_ptr<const Atlas> atlas = caller.site.networks.atlas();
  for (const Network& network : atlas->networks) {
    catalog.insert("pg_database (oid, datname)", network.id, network.name);
  }
  for (const WireType& type : wire_types()) {
    catalog.insert("pg_type (oid, typname, typlen, sql_name)", type.oid, type.name, type.size,
                   type.sql_name);
  }
}

void add_areas(const SqlCaller& caller, bool with_columns, Catalog& catalog) {
  int64_t oid = kFirstOid;
  for (const semantic::SubjectArea& area : visible_areas(caller.site, caller.user)) {
    catalog.insert("pg_class (oid, relname, relnatts)", ++oid, area.name, area.items.size());
    for (size_t i = 0; with_columns && i < area.items.size(); ++i) {
      const auto kind = caller.snapshot ? item_type(caller, area, area.items[i]) : std::nullopt;
      const WireType& type = wire_type(kind.value_or(TypeKind::kString));
      catalog.insert("pg_attribute (attrelid, attname, attnum, atttypid, attlen)", oid,
                     area.items[i].full_name(), i + 1, type.oid, type.size);
    }
  }
}

/// It takes a plan to type each column, which most statements can be spared.
bool reads_columns(const Statement& statement) {
  return std::ranges::any_of(statement.node.find_all("relname"), [](Node name) {
    return name.text() == "pg_attribute" || name.text() == "columns";
  });
}

}  // namespace

bool is_in_catalog(Node table) {
  const std::string_view schema = table["schemaname"].text();
  return schema.empty() ? table["relname"].text().starts_with("pg_")
                        : schema == "pg_catalog" || schema == "information_schema";
}

SqlResult query_catalog(const SqlCaller& caller, const std::string& database,
                        const Statement& statement, const SqlParameters& parameters) {
  Catalog catalog;
  const Translation select =
      translate(statement, [&](const std::string& table) { return catalog.columns_of(table); });
  add_server(caller, database, catalog);
  add_areas(caller, reads_columns(statement), catalog);
  return {select.columns, catalog.run(select, parameters)};
}

}  // namespace trawl::server::postgres
