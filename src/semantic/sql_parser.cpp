#include <fmt/format.h>
#include <pg_query.h>
#include <simdjson.h>

#include <algorithm>
#include <memory>

#include "semantic/sql.h"

namespace trawl::semantic {
namespace {

using Json = simdjson::dom::element;
using Kind = Expr::Kind;

// The tree leaves out every member that is zero, false or empty.

std::optional<Json> member(Json node, std::string_view name) {
  Json found;
  return node[name].get(found) == simdjson::SUCCESS ? std::optional(found) : std::nullopt;
}

std::string text_of(Json node, std::string_view name) {
  const std::optional<Json> found = member(node, name);
  return found ? std::string(std::string_view(*found)) : "";
}

std::vector<Json> list_of(Json node, std::string_view name) {
  std::vector<Json> items;
  if (const std::optional<Json> found = member(node, name)) {
    for (const Json item : simdjson::dom::array(*found)) items.push_back(item);
  }
  return items;
}

/// The last part of a name such as `pg_catalog.int4`.
std::string last_name(Json node, std::string_view name) {
  return text_of(list_of(node, name).back()["String"], "sval");
}

class TreeReader {
 public:
  TreeReader(const std::string& sql, Parameters parameters)
      : sql_(sql), parameters_(parameters), tree_(parse_tree(sql)) {}

  Select read() {
    Json root;
    if (parser_.parse(tree_).get(root) != simdjson::SUCCESS) fail("this is nested too deeply");
    const std::vector<Json> statements = list_of(root, "stmts");
    const auto select =
        statements.size() == 1 ? member(statements[0]["stmt"], "SelectStmt") : std::nullopt;
    if (!select) fail("a request is one SELECT");
    for (const auto& [name, words] : {std::pair("larg", "UNION, INTERSECT or EXCEPT"),
                                      {"withClause", "WITH"},
                                      {"intoClause", "INTO"},
                                      {"valuesLists", "VALUES"},
                                      {"windowClause", "WINDOW"},
                                      {"lockingClause", "locks"}}) {
      if (member(*select, name)) fail(fmt::format("logical SQL has no {}", words));
    }
    return read_select(*select);
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { throw Mistake(message, at_); }

  Select read_select(Json node) {
    Select select;
    for (const Json on : list_of(node, "distinctClause")) {
      if (simdjson::dom::object(on).size() > 0) fail("logical SQL has no DISTINCT ON");
      select.distinct = true;
    }
    for (const Json target : list_of(node, "targetList")) {
      select.items.push_back(
          {expr(target["ResTarget"]["val"]), text_of(target["ResTarget"], "name")});
    }
    if (select.items.empty()) fail("name the columns to select");
    for (const Json from : list_of(node, "fromClause")) read_from(from, select);
    for (const char* clause : {"whereClause", "havingClause"}) {
      if (const auto condition = member(node, clause)) add_conjuncts(expr(*condition), select);
    }
    select.group_by = exprs(node, "groupClause");
    select.order_by = exprs(node, "sortClause");
    if (text_of(node, "limitOption") == "LIMIT_OPTION_WITH_TIES") fail("for ties, filter on RANK");
    select.limit = count(node, "limitCount");
    select.offset = count(node, "limitOffset").value_or(0);
    return select;
  }

  void read_from(Json from, Select& select) {
    const std::optional<Json> range = member(from, "RangeVar");
    if (!range || select.from) fail("FROM takes one subject area; the model knows the joins");
    move_to(*range);
    select.from = leaf(Kind::kName, text_of(*range, "relname"));
    if (const auto alias = member(*range, "alias"))
      select.from_alias = text_of(*alias, "aliasname");
  }

  static void add_conjuncts(Expr condition, Select& select) {
    if (!condition.calls("and")) return select.conditions.push_back(std::move(condition));
    for (Expr& part : condition.args) add_conjuncts(std::move(part), select);
  }

  std::optional<int64_t> count(Json node, std::string_view name) {
    const std::optional<Json> written = member(node, name);
    const Expr number = written ? expr(*written) : Expr{};
    if (number.kind == Kind::kNull) return std::nullopt;
    const std::optional<int64_t> value = whole_number(number);
    if (!value || *value < 0) fail("LIMIT and OFFSET take a whole number");
    return std::min<int64_t>(*value, INT64_MAX / 2);
  }

  void move_to(Json node) {
    const std::optional<Json> location = member(node, "location");
    if (location && int64_t(*location) >= 0) at_ = int64_t(*location);
  }

  Expr leaf(Kind kind, std::string text) const { return {kind, std::move(text), {}, at_}; }

  std::vector<Expr> exprs(Json node, std::string_view name) {
    std::vector<Expr> all;
    for (const Json item : list_of(node, name)) all.push_back(expr(item));
    return all;
  }

  Expr expr(Json wrapped) {
    const auto [tag, node] = *simdjson::dom::object(wrapped).begin();
    move_to(node);
    if (tag == "A_Const") return constant(node);
    if (tag == "ParamRef") return parameter(node);
    if (tag == "ColumnRef") return name(node);
    Expr call = leaf(Kind::kCall, "");
    if (tag == "A_Expr") return operation(node, std::move(call));
    if (tag == "FuncCall") return function(node, std::move(call));
    if (tag == "CaseExpr") return choice(node, std::move(call));
    if (tag == "SortBy") return order_term(node, std::move(call));
    if (tag == "BoolExpr") {
      const std::string op = text_of(node, "boolop");
      call.text = op == "AND_EXPR" ? "and" : op == "OR_EXPR" ? "or" : "not";
      call.args = exprs(node, "args");
    } else if (tag == "CoalesceExpr") {
      call.text = "coalesce";
      call.args = exprs(node, "args");
    } else if (tag == "NullTest") {
      call.text = "is null";
      call.args.push_back(expr(node["arg"]));
      if (text_of(node, "nulltesttype") == "IS_NOT_NULL") return negated(std::move(call));
    } else if (tag == "TypeCast") {
      call.text = "cast";
      call.args.push_back(expr(node["arg"]));
      call.args.push_back(leaf(Kind::kString, last_name(node["typeName"], "names")));
    } else {
      fail(tag == "SubLink" ? "logical SQL has no subqueries" : "logical SQL has no such syntax");
    }
    return call;
  }

  static Expr negated(Expr test) {
    Expr negation{Kind::kCall, "not", {}, test.at};
    negation.args.push_back(std::move(test));
    return negation;
  }

  Expr constant(Json node) const {
    if (const auto text = member(node, "sval")) return leaf(Kind::kString, text_of(*text, "sval"));
    if (const auto flag = member(node, "boolval"))
      return leaf(Kind::kBool, member(*flag, "boolval") ? "true" : "false");
    if (const auto number = member(node, "fval")) {
      Expr wide = leaf(Kind::kInteger, text_of(*number, "fval"));
      if (!whole_number(wide)) wide.kind = Kind::kFloat;
      return wide;
    }
    if (const auto number = member(node, "ival")) {
      const std::optional<Json> value = member(*number, "ival");
      return leaf(Kind::kInteger, value ? std::to_string(int64_t(*value)) : unwritten_integer());
    }
    if (!member(node, "isnull")) fail("logical SQL has no such constant");
    return leaf(Kind::kNull, "NULL");
  }

  /// The tree omits the value of a negative integer as it does that of zero.
  std::string unwritten_integer() const {
    size_t first = at_;
    for (; first < sql_.size() && std::isdigit(static_cast<uint8_t>(sql_[first])) == 0; ++first) {
      if (sql_.compare(first, 2, "--") == 0 || sql_.compare(first, 2, "/*") == 0)
        fail("a comment cannot stand between a number and its sign");
    }
    const std::string digits =
        sql_.substr(first, sql_.find_first_not_of("0123456789", first) - first);
    return std::to_string(-std::stoll(digits));
  }

  Expr parameter(Json node) const {
    const std::optional<Json> number = member(node, "number");
    if (!number || uint64_t(*number) > parameters_.size()) fail("this parameter has no value");
    const std::optional<std::string>& value = parameters_[uint64_t(*number) - 1];
    if (value && !simdjson::validate_utf8(*value)) fail("the value of this parameter is not UTF-8");
    return value ? leaf(Kind::kString, *value) : leaf(Kind::kNull, "NULL");
  }

  Expr name(Json node) const {
    std::vector<std::string> parts;
    for (const Json field : list_of(node, "fields")) {
      const std::optional<Json> word = member(field, "String");
      parts.push_back(word ? text_of(*word, "sval") : "*");
    }
    return leaf(Kind::kName, fmt::to_string(fmt::join(parts, ".")));
  }

  Expr operation(Json node, Expr call) {
    const std::string kind = text_of(node, "kind");
    const std::string symbol = last_name(node, "name");
    if (const auto left = member(node, "lexpr")) call.args.push_back(expr(*left));
    const Json right = node["rexpr"];
    const std::optional<Json> list = member(right, "List");
    for (const Json item : list ? list_of(*list, "items") : std::vector{right})
      call.args.push_back(expr(item));

    struct Form {
      std::string_view kind, name, negation;
    };
    static constexpr Form kForms[] = {{"AEXPR_IN", "in", "<>"},
                                      {"AEXPR_LIKE", "like", "!~~"},
                                      {"AEXPR_ILIKE", "ilike", "!~~*"},
                                      {"AEXPR_BETWEEN", "between", ""},
                                      {"AEXPR_NOT_BETWEEN", "between", "NOT BETWEEN"},
                                      {"AEXPR_NULLIF", "nullif", ""},
                                      {"AEXPR_NOT_DISTINCT", "is not distinct from", ""},
                                      {"AEXPR_DISTINCT", "is not distinct from", "="}};
    const Form* form = std::ranges::find(kForms, kind, &Form::kind);
    if (form == std::end(kForms) && kind != "AEXPR_OP") fail("logical SQL has no such operator");
    call.text = kind == "AEXPR_OP" ? symbol : form->name;
    return kind != "AEXPR_OP" && symbol == form->negation ? negated(std::move(call)) : call;
  }

  Expr function(Json node, Expr call) {
    call.text = last_name(node, "funcname");
    for (const char* extra : {"agg_star", "agg_distinct", "agg_filter", "agg_order"}) {
      if (member(node, extra))
        fail("measures aggregate by their own rules; select one, such as Devices.Count");
    }
    call.args = exprs(node, "args");
    const std::optional<Json> window = member(node, "over");
    if (window && (!call.is_rank() || !call.args.empty()))
      refuse(call, "only RANK() and DENSE_RANK() take OVER");
    if (window) {
      call.args = exprs(*window, "partitionClause");
      for (Expr& term : exprs(*window, "orderClause")) call.args.push_back(std::move(term));
    } else if (call.is_rank() && call.args.size() == 1) {
      call.args.push_back(leaf(Kind::kBool, "false"));
      call.args = {{Kind::kCall, "desc", std::move(call.args), call.at}};
    }
    if (call.is_rank() && (call.args.empty() || !call.args.back().is_order_term()))
      refuse(call, "write RANK(value), or RANK() OVER (ORDER BY value)");
    return call;
  }

  Expr choice(Json node, Expr call) {
    call.text = "case";
    if (const auto subject = member(node, "arg")) {
      call.text = "case of";
      call.args.push_back(expr(*subject));
    }
    for (const Json branch : list_of(node, "args")) {
      call.args.push_back(expr(branch["CaseWhen"]["expr"]));
      call.args.push_back(expr(branch["CaseWhen"]["result"]));
    }
    const std::optional<Json> otherwise = member(node, "defresult");
    call.args.push_back(otherwise ? expr(*otherwise) : leaf(Kind::kNull, "NULL"));
    return call;
  }

  Expr order_term(Json node, Expr call) {
    if (member(node, "useOp")) fail("logical SQL has no ORDER BY … USING");
    call.text = text_of(node, "sortby_dir") == "SORTBY_DESC" ? "desc" : "asc";
    call.args.push_back(expr(node["node"]));
    const std::string nulls = text_of(node, "sortby_nulls");
    const bool nulls_first =
        nulls == "SORTBY_NULLS_DEFAULT" ? call.text == "desc" : nulls == "SORTBY_NULLS_FIRST";
    call.args.push_back(leaf(Kind::kBool, nulls_first ? "true" : "false"));
    call.at = call.args[0].at;
    return call;
  }

  const std::string& sql_;
  Parameters parameters_;
  std::string tree_;
  simdjson::dom::parser parser_;
  size_t at_ = 0;  ///< Of the last node that had a place.
};

/// libpg_query counts characters, from 1.
size_t offset_of_character(std::string_view text, int number) {
  size_t offset = 0;
  for (; offset < text.size(); ++offset) {
    if ((text[offset] & 0xc0) != 0x80 && --number <= 0) break;
  }
  return offset;
}

}  // namespace

std::string parse_tree(const std::string& sql) {
  if (sql.size() > kMostSqlBytes) throw Mistake("the SQL is longer than 64 KB", 0);
  if (!simdjson::validate_utf8(sql) || sql.find('\0') != sql.npos)
    throw Mistake("the SQL is not UTF-8 text", 0);
  PgQueryParseResult result = pg_query_parse(sql.c_str());
  const std::unique_ptr<PgQueryParseResult, void (*)(PgQueryParseResult*)> owner(
      &result, [](PgQueryParseResult* done) { pg_query_free_parse_result(*done); });
  if (result.error == nullptr) return result.parse_tree;
  throw Mistake(result.error->message, offset_of_character(sql, result.error->cursorpos));
}

Select parse_select(const std::string& sql, Parameters parameters) {
  return TreeReader(sql, parameters).read();
}

Expr parse_expression(const std::string& sql) {
  Select select = parse_select("SELECT (" + sql + "\n)");
  if (select.items.size() != 1 || select.from) throw Mistake("this is not one expression", 0);
  return std::move(select.items[0].expr);
}

}  // namespace trawl::semantic
