#include "server/postgres/translation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <deque>

#include "server/postgres/catalog.h"
#include "server/postgres/catalog_functions.h"
#include "server/postgres/failure.h"

namespace trawl::server::postgres {
namespace {

constexpr size_t kMostColumns = 1000;

[[noreturn]] void refuse_syntax(std::string_view what) {
  throw Failure(code::kNotSupported, fmt::format("a query of the catalog cannot have {}", what));
}

void append(std::string& list, std::string_view separator, std::string_view item) {
  list.append(list.empty() ? "" : separator).append(item);
}

Term truth(const std::string& sql) { return {'(' + sql + ')', TypeKind::kBool}; }

std::string lower_case(std::string_view text) {
  std::string lower;
  for (const unsigned char c : text) lower += static_cast<char>(std::tolower(c));
  return lower;
}

/// The name that PostgreSQL gives a column without an alias.
std::string implied_name(Node value) {
  if (const Node cast = value["TypeCast"]) return implied_name(cast["arg"]);
  if (const Node column = value["ColumnRef"]) return std::string(column["fields"].last_name());
  if (const Node call = value["FuncCall"]) return std::string(call["funcname"].last_name());
  const Node keyword = value["SQLValueFunction"];
  return keyword ? lower_case(keyword["op"].text().substr(sizeof "SVFOP")) : "?column?";
}

/// The columns of a translated SELECT are `c0`, `c1` and so on, and its tables `t1`, `t2`.
class Translator {
 public:
  Translator(const Statement& statement, const ColumnsOf& columns_of)
      : statement_(statement), columns_of_(columns_of) {}

  Translation select(Node node) {
    for (const auto& [member, words] :
         {std::pair("withClause", "WITH"), {"intoClause", "INTO"}, {"valuesLists", "VALUES"}}) {
      if (node[member]) refuse_syntax(words);
    }
    scopes_.emplace_front();
    Translation query = node["larg"] ? combination(node) : plain_select(node);
    std::string order;
    for (const Node key : node["sortClause"].items()) {
      const bool descends = key["SortBy"]["sortby_dir"].text() == "SORTBY_DESC";
      append(
          order, ", ",
          key_of(key["SortBy"]["node"], query) + (descends ? " DESC NULLS FIRST" : " NULLS LAST"));
    }
    if (!order.empty()) query.sql += " ORDER BY " + order;
    if (node["limitCount"] || node["limitOffset"]) {
      query.sql += fmt::format(" LIMIT coalesce({}, -1) OFFSET coalesce({}, 0)",
                               term(node["limitCount"]).sql, term(node["limitOffset"]).sql);
    }
    scopes_.pop_front();
    return query;
  }

 private:
  struct Relation {
    std::string name;
    std::vector<std::pair<std::string, Term>> columns;  ///< None for a table that is empty.
  };

  Translation combination(Node node) {
    Translation left = select(node["larg"]);
    left.sql = fmt::format("SELECT * FROM ({}) {}{} SELECT * FROM ({})", left.sql,
                           node["op"].text().substr(sizeof "SETOP"), node["all"] ? " ALL" : "",
                           select(node["rarg"]).sql);
    return left;
  }

  Translation plain_select(Node node) {
    std::string from;
    for (const Node item : node["fromClause"].items()) append(from, ", ", from_item(item));
    Translation query;
    for (const Node target : node["targetList"].items()) add_target(target["ResTarget"], query);
    const std::vector<Node> distinct = node["distinctClause"].items();
    if (!distinct.empty() && !distinct[0].tag().empty()) refuse_syntax("DISTINCT ON");
    query.sql.insert(0, distinct.empty() ? "SELECT " : "SELECT DISTINCT ");
    if (!from.empty()) query.sql += " FROM " + from;
    if (node["whereClause"]) query.sql += " WHERE " + term(node["whereClause"]).sql;
    std::string groups;
    for (const Node key : node["groupClause"].items()) append(groups, ", ", key_of(key, query));
    if (!groups.empty()) query.sql += " GROUP BY " + groups;
    if (node["havingClause"]) query.sql += " HAVING " + term(node["havingClause"]).sql;
    return query;
  }

  void add_target(Node target, Translation& query) {
    const auto add = [&](const std::string& name, const Term& value) {
      if (query.columns.size() == kMostColumns) refuse_syntax("so many columns");
      append(query.sql, ", ", fmt::format("{} AS c{}", value.sql, query.columns.size()));
      query.columns.push_back({name, value.type});
    };
    const std::vector<Node> parts = target["val"]["ColumnRef"]["fields"].items();
    if (parts.empty() || !parts.back()["A_Star"]) {
      return add(target["name"] ? std::string(target["name"].text()) : implied_name(target["val"]),
                 term(target["val"]));
    }
    for (const Relation& relation : scopes_.front()) {
      if (parts.size() > 1 && relation.name != qualifier(parts)) continue;
      if (relation.columns.empty()) add("oid", {"NULL"});
      for (const auto& [name, value] : relation.columns) add(name, value);
    }
  }

  /// Of ORDER BY or GROUP BY, which may name a column of the result.
  std::string key_of(Node key, const Translation& query) {
    const Node name = key["ColumnRef"]["fields"];
    for (size_t i = 0; name.items().size() == 1 && i < query.columns.size(); ++i) {
      if (query.columns[i].name == name.last_name()) return std::to_string(i + 1);
    }
    return term(key).sql;
  }

  std::string from_item(Node item) {
    const Node node = item[item.tag()];
    if (item["JoinExpr"]) return join(node);
    const std::string table = fmt::format("t{}", ++tables_);
    Relation relation{std::string(node["alias"]["aliasname"].text())};
    const std::string rows = item["RangeVar"]         ? stored_rows(node, relation)
                             : item["RangeSubselect"] ? selected_rows(node, relation)
                                                      : function_rows(node, relation);
    const std::vector<Node> renamed = node["alias"]["colnames"].items();
    for (size_t i = 0; i < relation.columns.size(); ++i) {
      relation.columns[i].second.sql.insert(0, table + '.');
      if (i < renamed.size()) relation.columns[i].first = renamed[i]["String"]["sval"].text();
    }
    scopes_.front().push_back(std::move(relation));
    return rows + ' ' + table;
  }

  std::string join(Node node) {
    if (node["usingClause"] || node["isNatural"]) refuse_syntax("a join without ON");
    std::string sql = from_item(node["larg"]);
    const std::string right = from_item(node["rarg"]);
    sql += fmt::format(" {} JOIN ", node["jointype"].text().substr(sizeof "JOIN"));
    sql += node["rarg"]["JoinExpr"] ? '(' + right + ')' : right;
    return node["quals"] ? sql + " ON " + term(node["quals"]).sql : sql;
  }

  std::string stored_rows(Node node, Relation& relation) const {
    if (!is_in_catalog(node)) refuse_syntax("a subject area");
    std::string name(node["relname"].text());
    if (relation.name.empty()) relation.name = name;
    if (node["schemaname"].text() == "information_schema") name.insert(0, "information_schema.");
    for (const auto& column : columns_of_(name)) {
      relation.columns.emplace_back(column.name, Term{sql_quoted(column.name, '"'), column.type});
    }
    return relation.columns.empty() ? "(SELECT 1 WHERE 0)" : sql_quoted(name, '"');
  }

  std::string selected_rows(Node node, Relation& relation) {
    const Translation query = select(node["subquery"]["SelectStmt"]);
    for (const auto& column : query.columns) {
      relation.columns.emplace_back(column.name,
                                    Term{fmt::format("c{}", relation.columns.size()), column.type});
    }
    return '(' + query.sql + ')';
  }

  std::string function_rows(Node node, Relation& relation) {
    const std::vector<Node> functions = node["functions"].items();
    if (functions.size() != 1) refuse_syntax("this in FROM");
    const Node call = functions[0]["List"]["items"].items().at(0);
    const std::string name = implied_name(call);
    const Term value = term(call);
    const bool is_series = name == "generate_series";
    if (relation.name.empty()) relation.name = name;
    relation.columns.emplace_back(relation.name,
                                  Term{"value", is_series ? TypeKind::kInteger : value.type});
    return is_series || name == "unnest" ? "json_each(" + value.sql + ')'
                                         : "(SELECT " + value.sql + " AS value)";
  }

  static std::string_view qualifier(const std::vector<Node>& parts) {
    return parts.size() > 1 ? parts[parts.size() - 2]["String"]["sval"].text() : "";
  }

  Term column(Node node) const {
    const std::string_view table = qualifier(node["fields"].items());
    const std::string_view name = node["fields"].last_name();
    bool may_be_in_empty_table = false;
    for (const std::vector<Relation>& scope : scopes_) {
      for (const Relation& relation : scope) {
        if (!table.empty() && relation.name != table) continue;
        may_be_in_empty_table |= relation.columns.empty();
        for (const auto& [each, value] : relation.columns) {
          if (each == name) return value;
        }
      }
      if (may_be_in_empty_table) return {"NULL"};
    }
    throw semantic::Mistake(fmt::format("the catalog has no column `{}` here", name),
                            offset_of(node));
  }

  size_t offset_of(Node node) const {
    return std::min(node["location"].number() - statement_.offset, statement_.sql.size());
  }

  Term constant(Node node) const {
    if (node["sval"]) return {sql_quoted(node["sval"]["sval"].text(), '\'')};
    if (node["boolval"]) return truth(node["boolval"]["boolval"] ? "1" : "0");
    if (node["fval"]) return {'(' + std::string(node["fval"]["fval"].text()) + ')'};
    if (!node["ival"]) return node["isnull"] ? Term{"NULL"} : lacking("bit strings");
    const Node written = node["ival"]["ival"];
    const int64_t value = written ? written.number() : unwritten_integer(node);
    return {fmt::format("({})", value), TypeKind::kInteger};
  }

  /// The tree omits the value of a negative integer as it does that of zero.
  int64_t unwritten_integer(Node node) const {
    const char* text = statement_.sql.c_str() + offset_of(node);
    char* end = nullptr;
    const char* digits = text + std::strspn(text, "-( \t\r\n");
    const int64_t size = std::strtoll(digits, &end, 10);
    if (end == digits) refuse_syntax("a comment between a number and its sign");
    return -size;
  }

  std::vector<Term> terms(Node list) {
    std::vector<Term> all;
    for (const Node item : list.items()) all.push_back(term(item));
    return all;
  }

  std::string joined(Node list, std::string_view separator) {
    std::string sql;
    for (const Term& each : terms(list)) append(sql, separator, each.sql);
    return sql;
  }

  Term operation(Node node) {
    const std::string_view kind = node["kind"].text();
    const std::string_view symbol = node["name"].last_name();
    if (!node["lexpr"]) return catalog_call(symbol, std::array{term(node["rexpr"])});
    const Term left = term(node["lexpr"]);
    const Node list = node["rexpr"]["List"]["items"];
    if (kind == "AEXPR_IN") {
      return truth(left.sql + (symbol == "=" ? " IN (" : " NOT IN (") + joined(list, ", ") + ')');
    }
    if (kind == "AEXPR_BETWEEN") return truth(left.sql + " BETWEEN " + joined(list, " AND "));
    Term right = term(node["rexpr"]);
    if (kind == "AEXPR_OP_ANY" && symbol == "=") {
      return truth(fmt::format("{} IN (SELECT value FROM json_each({}))", left.sql, right.sql));
    }
    if (kind == "AEXPR_NULLIF") return catalog_call("nullif", std::array{left, right});
    if (kind != "AEXPR_OP" && !kind.ends_with("LIKE")) return lacking("such operator");
    if (left.type == TypeKind::kBool && node["rexpr"]["A_Const"]["sval"]) {
      right = catalog_call("::bool", std::array{right});
    }
    return catalog_call(symbol, std::array{left, right});
  }

  Term choice(Node node) {
    Term result = term(node["defresult"]);
    std::string sql = node["arg"] ? "CASE " + term(node["arg"]).sql : "CASE";
    for (const Node branch : node["args"].items()) {
      const Term value = term(branch["CaseWhen"]["result"]);
      if (value.type != TypeKind::kString && result.sql == "NULL") result.type = value.type;
      sql += " WHEN " + term(branch["CaseWhen"]["expr"]).sql + " THEN " + value.sql;
    }
    return {fmt::format("({} ELSE {} END)", sql, result.sql), result.type};
  }

  Term subquery(Node node) {
    const std::string_view kind = node["subLinkType"].text();
    const Translation query = select(node["subselect"]["SelectStmt"]);
    const std::string rows = '(' + query.sql + ')';
    if (kind == "EXISTS_SUBLINK") return truth("EXISTS " + rows);
    if (kind == "ARRAY_SUBLINK") return {"(SELECT json_group_array(c0) FROM " + rows + ')'};
    if (kind == "EXPR_SUBLINK" && !query.columns.empty()) return {rows, query.columns[0].type};
    const bool is_in = !node["operName"] || node["operName"].last_name() == "=";
    return kind == "ANY_SUBLINK" && is_in ? truth(term(node["testexpr"]).sql + " IN " + rows)
                                          : lacking("such subquery");
  }

  Term function(Node node) {
    if (node["over"] || node["agg_filter"] || node["agg_distinct"])
      return lacking("such aggregate");
    return catalog_call(node["funcname"].last_name(), terms(node["args"]));
  }

  Term term(Node wrapped) {
    const std::string_view tag = wrapped.tag();
    const Node node = wrapped[tag];
    if (!wrapped) return {"NULL"};
    if (tag == "A_Const") return constant(node);
    if (tag == "ColumnRef") return column(node);
    if (tag == "ParamRef") return {fmt::format("?{}", node["number"].number())};
    if (tag == "A_Expr") return operation(node);
    if (tag == "CaseExpr") return choice(node);
    if (tag == "SubLink") return subquery(node);
    if (tag == "FuncCall") return function(node);
    if (tag == "CollateClause") return term(node["arg"]);
    if (tag == "SQLValueFunction") return catalog_call(implied_name(wrapped), {});
    if (tag == "CoalesceExpr") return catalog_call("coalesce", terms(node["args"]));
    if (tag == "A_ArrayExpr") return catalog_call("array", terms(node["elements"]));
    if (tag == "TypeCast") {
      if (node["typeName"]["arrayBounds"]) return term(node["arg"]);
      return catalog_call(fmt::format("::{}", node["typeName"]["names"].last_name()),
                          std::array{term(node["arg"])});
    }
    if (tag == "A_Indirection") {
      const Node index = node["indirection"].items().at(0)["A_Indices"]["uidx"];
      return catalog_call("[]", std::array{term(node["arg"]), term(index)});
    }
    if (tag == "NullTest") {
      const bool is_null = node["nulltesttype"].text() == "IS_NULL";
      return truth(term(node["arg"]).sql + (is_null ? " IS NULL" : " IS NOT NULL"));
    }
    if (tag != "BoolExpr") return lacking("such syntax");
    const std::string_view op = node["boolop"].text();
    return truth((op == "NOT_EXPR" ? "NOT " : "") +
                 joined(node["args"], op == "OR_EXPR" ? " OR " : " AND "));
  }

  const Statement& statement_;
  const ColumnsOf& columns_of_;
  std::deque<std::vector<Relation>> scopes_;  ///< The innermost is first.
  size_t tables_ = 0;
};

}  // namespace

Translation translate(const Statement& statement, const ColumnsOf& columns_of) {
  const Node show = statement.node["VariableShowStmt"];
  if (!show) return Translator(statement, columns_of).select(statement.node["SelectStmt"]);
  const std::string name(show["name"].text());
  if (name == "all") return {"SELECT * FROM pg_settings", columns_of("pg_settings")};
  const Term value = catalog_call("current_setting", std::array{Term{sql_quoted(name, '\'')}});
  return {"SELECT " + value.sql, {{name}}};
}

}  // namespace trawl::server::postgres
