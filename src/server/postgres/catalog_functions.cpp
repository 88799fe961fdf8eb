#include "server/postgres/catalog_functions.h"

#include <fmt/core.h>

#include "base/blanks.h"
#include "server/postgres/failure.h"
#include "server/sql_access.h"

namespace trawl::server::postgres {
namespace {

/// Some forms repeat an argument, so nested calls could double the text again and again.
constexpr size_t kLongestTerm = size_t{256} << 10;

constexpr TypeKind kBool = TypeKind::kBool;
constexpr TypeKind kInteger = TypeKind::kInteger;
constexpr TypeKind kText = TypeKind::kString;
constexpr TypeKind kAsFirst = TypeKind::kNothing;

struct Form {
  std::string_view names;
  TypeKind type;
  /// `$1` is the first argument, `$*` is all of them, and `$0` is the name.
  std::string_view sql;
};

/// The first is taken that has the name, and asks for no argument that is missing.
constexpr Form kForms[] = {
    {"= <> < <= > >=", kBool, "$1 $0 $2"},
    {"+ - * / %", kInteger, "$1 $0 $2"},
    {"+ -", kInteger, "$0 $1"},
    {"||", kText, "$1 || $2"},
    {"~ ~*", kBool, "matches($1, $2) = 't'"},
    {"!~ !~*", kBool, "matches($1, $2) = 'f'"},
    {"~~ ~~*", kBool, R"($1 LIKE $2 ESCAPE '\')"},
    {"!~~ !~~*", kBool, R"($1 NOT LIKE $2 ESCAPE '\')"},
    {"[]", kText, "json_extract($1, '$[' || ($2 - 1) || ']')"},
    {"::int2 ::int4 ::int8 ::oid", kInteger, "CAST($1 AS INTEGER)"},
    {"::text ::varchar ::bpchar ::char ::name", kText, "CAST($1 AS TEXT)"},
    {"::bool", kBool, "lower($1) IN ('1', 't', 'true', 'on')"},
    {"::regclass to_regclass", kInteger,
     R"(SELECT oid FROM pg_class WHERE oid = $1
        OR relname = replace(replace($1, '"', ''), 'public.', ''))"},
    {"::regtype format_type", kText, "SELECT sql_name FROM pg_type WHERE oid = $1"},
    {"coalesce nullif min max", kAsFirst, "$0($*)"},
    {"count sum length", kInteger, "$0($*)"},
    {"lower upper replace substr ltrim rtrim quote_ident string_to_array generate_series", kText,
     "$0($*)"},
    {"btrim", kText, "trim($*)"},
    {"substring", kText, "substr($*)"},
    {"string_agg", kText, "group_concat($1, $2)"},
    {"array", kText, "json_array($*)"},
    {"unnest", kText, "$1"},
    {"array_lower", kInteger, "1"},
    {"array_upper array_length cardinality", kInteger, "json_array_length($1)"},
    {"array_to_string", kText, "SELECT group_concat(value, $2) FROM json_each($1)"},
    {"current_setting", kText,
     "SELECT coalesce(max(setting), iif($2, NULL, lacks('setting ' || $1))) FROM pg_settings "
     "WHERE name = $1"},
    {"current_setting set_config", kText,
     "SELECT coalesce(max(setting), lacks('setting ' || $1)) FROM pg_settings WHERE name = $1"},
    {"version", kText,
     "SELECT 'PostgreSQL ' || setting || ' (Trawl)' FROM pg_settings WHERE name = "
     "'server_version'"},
    {"current_database current_catalog", kText,
     "SELECT setting FROM pg_settings WHERE name = 'database'"},
    {"current_schema", kText, "'public'"},
    {"current_schemas", kText, R"(iif($1, '["pg_catalog","public"]', '["public"]'))"},
    {"user current_user current_role session_user pg_get_userbyid", kText,
     "SELECT rolname FROM pg_roles"},
    {"pg_encoding_to_char pg_client_encoding getdatabaseencoding", kText, "'UTF8'"},
    {"pg_table_is_visible pg_type_is_visible has_table_privilege has_column_privilege "
     "has_any_column_privilege has_schema_privilege has_database_privilege",
     kBool, "1"},
    {"pg_is_in_recovery pg_relation_is_publishable pg_is_other_temp_schema", kBool, "0"},
    {"pg_get_expr obj_description col_description shobj_description pg_size_pretty", kText, "NULL"},
};

bool has_name(const Form& form, std::string_view name) {
  for (std::string_view rest = form.names; !rest.empty();) {
    if (take_token(rest) == name) return true;
  }
  return false;
}

std::optional<std::string> fill(std::string_view form, std::string_view name,
                                std::span<const Term> arguments) {
  std::string sql;
  for (size_t at = 0; at < form.size(); ++at) {
    const char mark = form[at] == '$' && form[at + 1] != '[' ? form[++at] : '\0';
    if (mark == '\0') {
      sql += form[at];
    } else if (mark == '0') {
      sql += name;
    } else if (mark == '*') {
      for (const Term& each : arguments) sql += (&each == arguments.data() ? "" : ", ") + each.sql;
    } else if (const size_t index = mark - '1'; index < arguments.size()) {
      sql += arguments[index].sql;
    } else {
      return std::nullopt;
    }
  }
  if (sql.size() > kLongestTerm) throw Failure(code::kPastLimit, "this is nested too deeply");
  return sql;
}

}  // namespace

Term catalog_call(std::string_view name, std::span<const Term> arguments) {
  for (const Form& form : kForms) {
    const auto sql = has_name(form, name) ? fill(form.sql, name, arguments) : std::nullopt;
    if (!sql || (form.type == kAsFirst && arguments.empty())) continue;
    return {'(' + *sql + ')', form.type == kAsFirst ? arguments[0].type : form.type};
  }
  return lacking(fmt::format("`{}`", name));
}

Term lacking(std::string_view what) { return {"lacks(" + sql_quoted(what, '\'') + ')'}; }

}  // namespace trawl::server::postgres
