#include "sources/databases/sqlite.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <utility>

#include "sources/spelling.h"
#include "value/text_form.h"

namespace trawl::sources {
namespace {

using modules::Cells;
using modules::ColumnFacts;
using modules::Parameter;
using modules::Poll;

/// By SQLite's own rules of affinity, and then by custom. Only the former make values comparable:
/// a time or a Bool may be spelled in many ways. Nothing if the values have to tell.
std::optional<ColumnFacts> column_of_type(const char* name, const std::string& type) {
  const auto has = [&](std::string_view part) { return type.find(part) != std::string::npos; };
  if (has("int")) return ColumnFacts{name, TypeKind::kInteger, true};
  if (has("char") || has("clob") || has("text"))
    return ColumnFacts{name, TypeKind::kString, true, "", " COLLATE BINARY"};
  if (has("blob")) return std::nullopt;
  if (has("real") || has("floa") || has("doub")) return ColumnFacts{name, TypeKind::kFloat, true};
  if (has("dec") || has("num")) return ColumnFacts{name, TypeKind::kFloat};
  if (has("bool")) return ColumnFacts{name, TypeKind::kBool};
  if (has("datetime") || has("timestamp")) return ColumnFacts{name, TypeKind::kTimestamp};
  if (has("date")) return ColumnFacts{name, TypeKind::kDate};
  return std::nullopt;
}

std::string as_json(const Parameter& list) {
  std::string json = "[";
  for (const std::string& item : list.items) {
    if (json.size() > 1) json += ',';
    json += list.kind == TypeKind::kString ? json_string(item) : item;
  }
  return json + ']';
}

class Sqlite final : public modules::Connection {
 public:
  explicit Sqlite(const std::string& path) {
    constexpr int kStepsBetweenPolls = 20'000;
    constexpr int kBusyMilliseconds = 10;
    sqlite3* opened = nullptr;
    const int status =
        sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
    database_.reset(opened);
    if (status != SQLITE_OK) throw std::runtime_error(path + ": " + sqlite3_errstr(status));
    sqlite3_progress_handler(
        opened, kStepsBetweenPolls,
        [](void* self) { return static_cast<Sqlite*>(self)->may_go_on() ? 0 : 1; }, this);
    sqlite3_busy_handler(
        opened,
        [](void* self, int /*tries*/) {
          sqlite3_sleep(kBusyMilliseconds);
          return static_cast<Sqlite*>(self)->may_go_on() ? 1 : 0;
        },
        this);
  }

  modules::TableFacts describe(const modules::Relation& relation, const Poll& poll) override {
    modules::TableFacts facts;
    const Statement all = prepare("SELECT * FROM " + relation.sql(), poll);
    const bool is_utf8 = first_cell("PRAGMA encoding", poll) == "UTF-8";
    for (int i = 0; i < sqlite3_column_count(all.get()); ++i) {
      const char* name = sqlite3_column_name(all.get(), i);
      const char* type = sqlite3_column_decltype(all.get(), i);
      const auto declared = column_of_type(name, lower_case(type != nullptr ? type : ""));
      ColumnFacts& column =
          facts.columns.emplace_back(declared ? *declared : sample(name, relation, poll));
      if (column.kind == TypeKind::kString && !is_utf8) column.comparable = false;
    }
    if (relation.query.empty()) read_catalog(relation.table, facts, poll);
    return facts;
  }

  void run(const std::string& sql, std::span<const Parameter> parameters,
           const modules::RowVisitor& visit, const Poll& poll) override {
    const Statement statement = prepare(sql, poll);
    sqlite3_stmt* raw = statement.get();
    const int count = std::min<int>(sqlite3_bind_parameter_count(raw), std::ssize(parameters));
    for (int i = 0; i < count; ++i) check(bind(raw, i + 1, parameters[i]));
    std::vector<std::optional<std::string_view>> cells(sqlite3_column_count(raw));
    std::vector<std::string> floats(cells.size());
    while (check(sqlite3_step(raw)) == SQLITE_ROW) {
      for (int i = 0; i < std::ssize(cells); ++i) {
        const int type = sqlite3_column_type(raw, i);
        if (type == SQLITE_NULL) {
          cells[i].reset();
        } else if (type == SQLITE_FLOAT) {
          // SQLite's own text has only 15 digits.
          cells[i] = floats[i] = fmt::format("{:#}", sqlite3_column_double(raw, i));
        } else {
          const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(raw, i));
          cells[i] = std::string_view(text, sqlite3_column_bytes(raw, i));
        }
      }
      visit(cells);
    }
  }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

  /// Nothing may be thrown through SQLite.
  bool may_go_on() {
    try {
      (*poll_)();
      return true;
    } catch (...) {
      stopped_ = std::current_exception();
      return false;
    }
  }

  int check(int status) const {
    if (stopped_) std::rethrow_exception(stopped_);
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return status;
    throw std::runtime_error(sqlite3_errmsg(database_.get()));
  }

  Statement prepare(const std::string& sql, const Poll& poll) {
    poll_ = &poll;
    sqlite3_stmt* raw = nullptr;
    check(sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &raw, nullptr));
    Statement statement(raw, sqlite3_finalize);
    if (sqlite3_stmt_readonly(raw) == 0)
      throw std::runtime_error("a source is only read, never written");
    return statement;
  }

  static int bind(sqlite3_stmt* statement, int number, const Parameter& parameter) {
    if (!parameter.is_list && parameter.items.empty()) return sqlite3_bind_null(statement, number);
    const std::string text = parameter.is_list ? as_json(parameter) : parameter.items[0];
    if (parameter.is_list || parameter.kind >= TypeKind::kString)
      return sqlite3_bind_text64(statement, number, text.data(), text.size(), SQLITE_TRANSIENT,
                                 SQLITE_UTF8);
    if (parameter.kind != TypeKind::kFloat)
      return sqlite3_bind_int64(statement, number, std::stoll(text));
    double value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return sqlite3_bind_double(statement, number, value);
  }

  std::string first_cell(const std::string& sql, const Poll& poll) {
    std::string text;
    run(sql, {}, [&](Cells cells) { text = cells[0].value_or(""); }, poll);
    return text;
  }

  /// The names of the storage classes happen to sort from narrow to wide, after `blob`.
  ColumnFacts sample(const char* name, const modules::Relation& relation, const Poll& poll) {
    const std::string widest =
        first_cell(fmt::format("SELECT max(nullif(typeof(t.{}), 'null')) FROM {} t",
                               modules::quote_name(name), relation.sql()),
                   poll);
    if (widest == "integer") return {name, TypeKind::kInteger, true};
    if (widest == "real") return {name, TypeKind::kFloat};
    if (widest == "blob") return {name, TypeKind::kString, false, "nullif(hex(", "), '')"};
    return {name, TypeKind::kString};
  }

  /// Adds nullability and order, which a view does not have.
  void read_catalog(const std::string& table, modules::TableFacts& facts, const Poll& poll) {
    enum : size_t { kName, kNeverNull, kInKey, kWithoutRowid };
    constexpr const char* kColumns =
        "SELECT c.name, c.\"notnull\" OR (c.pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) "
        "WHERE origin = 'pk')), c.pk > 0, t.wr FROM pragma_table_list(?1) t, pragma_table_info(?1) "
        "c WHERE t.type = 'table' ORDER BY c.pk";
    const auto take_column = [&](Cells cells) {
      const auto column = std::ranges::find(facts.columns, *cells[kName], &ColumnFacts::name);
      if (column != facts.columns.end())
        column->nullable = cells[kNeverNull] != "1" || !column->before.empty();
      facts.order_has_min = cells[kWithoutRowid] != "1";
      if (facts.order_has_min) {
        facts.order = {"_rowid_"};
      } else if (cells[kInKey] == "1") {
        facts.order.emplace_back(*cells[kName]);
      }
    };
    const Parameter name{.items = {table}};
    run(kColumns, {&name, 1}, take_column, poll);
  }

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, sqlite3_close};
  const Poll* poll_ = nullptr;
  std::exception_ptr stopped_;
};

}  // namespace

std::unique_ptr<modules::Connection> connect_to_sqlite(const std::string& path) {
  return std::make_unique<Sqlite>(path);
}

std::string only_sqlite_table(modules::Connection& connection, const Poll& poll) {
  std::vector<std::string> names;
  connection.run(
      "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'",
      {}, [&](Cells cells) { names.emplace_back(*cells[0]); }, poll);
  if (names.size() == 1) return names[0];
  if (names.empty()) throw std::runtime_error("it has no table");
  throw std::runtime_error(fmt::format("name one of its tables, as in `FILE#{}`; it has {}",
                                       names[0], fmt::join(names, ", ")));
}

}  // namespace trawl::sources
