#include "sources/databases/database_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "sources/databases/request.h"
#include "sources/databases/sql_writer.h"
#include "sources/databases/sqlite.h"

namespace trawl::sources {
namespace {

using modules::ColumnFacts;
using modules::TableDeclaration;

modules::Relation relation_of(const TableDeclaration& declared) {
  const size_t dot = declared.table.find('.');
  return {dot == std::string::npos ? "" : declared.table.substr(0, dot),
          declared.table.substr(dot + 1),
          declared.query.substr(0, declared.query.find_last_not_of("; \t\r\n") + 1)};
}

class DatabaseTable final : public Schema,
                            public SqlTable,
                            public std::enable_shared_from_this<DatabaseTable> {
 public:
  DatabaseTable(std::shared_ptr<Database> database, const TableDeclaration& declared)
      : database_(std::move(database)) {
    relation = relation_of(declared);
    database_->use([&](modules::Connection& connection, const modules::Poll& poll) {
      if (relation.table.empty() && relation.query.empty())
        relation.table = only_sqlite_table(connection, poll);
      facts = connection.describe(relation, poll);
      amend(declared);
    });
    std::vector<Field> fields;
    for (const ColumnFacts& column : facts.columns) {
      fields.push_back({column.name, scalar_type(column.kind), column.nullable});
      comparable.push_back(column.comparable);
    }
    row = types_.record(std::move(fields));
    rows_ = types_.list(row);
    source = database_.get();
    features = database_->dialect.features;
    ordered = !facts.order.empty();
    version_ = fmt::format("{} {} {:d} {}", write_sql(everything(), database_->dialect, false).sql,
                           to_string(row), facts.order_has_min, fmt::join(comparable, ""));
  }

  TypeRef type() const override { return rows_; }
  const remote::Table* table() const override { return this; }
  std::string version() const override { return version_; }

  State state() const override {
    State now = database_->state();
    now.version += fmt::format(".{:x}", hash_bytes(version_));
    now.load = [self = shared_from_this()](Arena& arena) {
      return self->request(self->everything())->bind(no_snapshot(), nullptr)(arena, {});
    };
    return now;
  }

  std::shared_ptr<const remote::Request> request(
      const remote::Selection& selection) const override {
    return sql_request(database_, selection);
  }

 private:
  ColumnFacts& column_named(const std::string& name) {
    const auto count = std::ranges::count(facts.columns, name, &ColumnFacts::name);
    if (count == 1) return *std::ranges::find(facts.columns, name, &ColumnFacts::name);
    throw std::runtime_error(count == 0 ? "it has no column `" + name + '`'
                                        : "it has two columns named `" + name + '`');
  }

  void amend(const TableDeclaration& declared) {
    for (const ColumnFacts& column : facts.columns) column_named(column.name);
    for (const auto& [name, type] : declared.columns) {
      ColumnFacts& column = column_named(name);
      const TypeKind kind = scalar_type_named(type)->kind;
      if (kind != column.kind) column = {.name = name, .kind = kind, .nullable = column.nullable};
    }
    if (declared.key.empty()) return;
    facts.order = declared.key;
    for (const std::string& name : declared.key) {
      ColumnFacts& column = column_named(name);
      column.nullable = false;
      facts.order_has_min =
          declared.key.size() == 1 && column.comparable && column.kind == TypeKind::kInteger;
    }
  }

  std::shared_ptr<Database> database_;
  TypePool types_;
  TypeRef rows_ = nullptr;
  std::string version_;
};

}  // namespace

std::vector<Source> database_sources(const modules::SourceDeclaration& declaration) {
  const auto database = std::make_shared<Database>(declaration);
  std::vector<Source> sources;
  sources.reserve(declaration.tables.size());
  for (const TableDeclaration& table : database->declaration.tables)
    sources.push_back({table.name, [database, &table] {
                         return std::make_shared<DatabaseTable>(database, table);
                       }});
  return sources;
}

}  // namespace trawl::sources
