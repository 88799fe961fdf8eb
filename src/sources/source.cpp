#include "sources/source.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/decode_text.h"
#include "base/file_system.h"
#include "base/module_entry.h"
#include "sources/databases/database_table.h"
#include "sources/files/file_source.h"
#include "sources/spelling.h"

namespace trawl::sources {
namespace {

using modules::SourceDeclaration;
using modules::TableDeclaration;

constexpr size_t kLargestDeclarations = size_t{1} << 20;

/// Empty if the name does not tell.
std::string kind_of_file(const std::string& path) {
  static const std::map<std::string, std::string> kKinds = {
      {"csv", "csv"},   {"tsv", "csv"},   {"txt", "csv"},       {"xlsx", "xlsx"},
      {"xlsm", "xlsx"}, {"json", "json"}, {"jsonl", "jsonl"},   {"ndjson", "jsonl"},
      {"xml", "xml"},   {"db", "sqlite"}, {"sqlite", "sqlite"}, {"sqlite3", "sqlite"}};
  const auto found = kKinds.find(lower_case(path.substr(path.rfind('.') + 1)));
  return found != kKinds.end() ? found->second : "";
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, text) > 0;
}

bool is_database(const SourceDeclaration& source) {
  return is_one_of(source.kind, {"sqlite", "postgresql", "odbc"});
}

void require(bool holds, const SourceDeclaration& source, std::string_view rule) {
  if (!holds) throw Error(Error::Kind::kUsage, fmt::format("{}: {}", source.place, rule));
}

void check_table(const SourceDeclaration& source, const TableDeclaration& table) {
  require(
      !table.name.empty() && field_name_text(table.name) == table.name, source,
      fmt::format("`{}` cannot name a source: use letters, digits and `_`, and start with a letter",
                  table.name));
  for (const auto& [column, name] : table.columns) {
    const TypeRef type = scalar_type_named(name);
    require(type != nullptr && type->kind >= TypeKind::kBool && type->kind <= TypeKind::kDuration,
            source, fmt::format("the column `{}` cannot be of type `{}`", column, name));
  }
  require(table.table.empty() || table.query.empty(), source, "give `table` or `query`, not both");
  require(!table.table.empty() || !table.query.empty() || source.connection.empty(), source,
          "give `table`, `query` or `tables`");
  require(is_database(source) ||
              (source.tables.size() == 1 && table.table.empty() && table.query.empty() &&
               table.key.empty() && source.probe.empty() && source.lifetime == 0),
          source, "`table`, `tables`, `query`, `key`, `probe` and `lifetime` are for databases");
  require(table.columns.empty() || !source.kind.starts_with("json"), source,
          "JSON has its own types, and takes no `columns`");
}

void check(const SourceDeclaration& source) {
  const bool connects = is_one_of(source.kind, {"postgresql", "odbc"});
  require(is_database(source) || is_one_of(source.kind, {"csv", "xlsx", "json", "jsonl", "xml"}),
          source, "`kind` must be csv, xlsx, json, jsonl, xml, sqlite, postgresql or odbc");
  require(source.connection.empty() != connects && source.path.empty() == connects, source,
          connects ? "give a `connection`, and no `path`" : "give a `path`, and no `connection`");
  require(!connects ||
              !RE2::PartialMatch(source.connection, R"((?i)(password|\bpwd)\s*=|://[^/@]*:[^/]*@)"),
          source,
          "a password does not belong in `connection`; give `password_env` or `password_file`");
  require(source.password_env.empty() || source.password_file.empty(), source,
          "give `password_env` or `password_file`, not both");
  require(source.separator.size() <= 1, source, "`separator` must be one character");
  require(is_one_of(source.decimal, {"", ".", ","}), source, R"(`decimal` must be "." or ",")");
  require(is_one_of(source.dates, {"", "dmy", "mdy"}), source, R"(`dates` must be "dmy" or "mdy")");
  for (const TableDeclaration& table : source.tables) check_table(source, table);
}

std::vector<Source> sources_of(const SourceDeclaration& source) {
  check(source);
  return is_database(source) ? database_sources(source) : std::vector{file_source(source)};
}

}  // namespace

std::vector<Source> read_sources(const std::string& path) {
  std::string bytes = local_files().open(path).read_rest(kLargestDeclarations + 1);
  if (bytes.size() > kLargestDeclarations)
    throw Error(Error::Kind::kUsage, path + " is larger than 1 MB");
  std::vector<SourceDeclaration> declared;
  try {
    module_entry<decltype(trawl_read_declarations)>("trawl_toml.so", "trawl_read_declarations")(
        decode_text(std::move(bytes)), path, declared);
  } catch (const std::runtime_error& error) {
    throw Error(Error::Kind::kUsage, error.what());
  }
  std::vector<Source> sources;
  for (SourceDeclaration& source : declared) {
    for (std::string* file : {&source.path, &source.password_file}) {
      if (!file->empty() && !file->starts_with('/')) file->insert(0, path, 0, path.rfind('/') + 1);
    }
    if (source.kind.empty()) source.kind = kind_of_file(source.path);
    std::ranges::move(sources_of(source), std::back_inserter(sources));
  }
  return sources;
}

std::vector<Source> source_from_option(std::string_view text) {
  const size_t sign = std::min(text.find('='), text.size());
  SourceDeclaration source{std::string(text.substr(0, sign)), "--data"};
  require(sign + 1 < text.size(), source, "give NAME=FILE");
  source.path = text.substr(sign + 1);
  source.tables = {{source.name}};
  if (const size_t mark = source.path.rfind('#');
      mark != std::string::npos && local_files().status(source.path).kind == FileKind::kMissing) {
    source.sheet = source.path.substr(mark + 1);
    source.path.resize(mark);
  }
  source.kind = kind_of_file(source.path);
  require(
      !source.kind.empty(), source,
      "the file must end in .csv, .tsv, .xlsx, .json, .jsonl, .xml, .db or .sqlite; `--sources` "
      "can give the kind of any other");
  if (source.kind != "xlsx") source.tables[0].table = std::exchange(source.sheet, {});
  return sources_of(source);
}

}  // namespace trawl::sources
