#pragma once

#include <map>
#include <string>
#include <vector>

/// All that the program and the reader of TOML know of each other. The names are those of
/// docs/sources.md.
namespace trawl::modules {

/// What becomes one extension.
struct TableDeclaration {
  std::string name;
  std::string table;
  std::string query;
  std::vector<std::string> key;
  std::map<std::string, std::string> columns;  ///< The names of their types.
};

struct SourceDeclaration {
  std::string name;
  std::string place;  ///< Where it is declared, for messages.
  std::string kind;
  std::string path;
  std::vector<TableDeclaration> tables;  ///< At least one.

  std::string connection;
  std::string password_env;
  std::string password_file;
  std::string probe;
  double timeout = 60;
  double lifetime = 0;

  std::string sheet;
  std::string separator;
  std::string decimal;
  std::string dates;
  double header_row = 0;
  std::vector<std::string> lists;
};

}  // namespace trawl::modules

/// Throws a std::runtime_error that starts with the place in `path`, and quotes no value.
extern "C" [[gnu::visibility("default")]] void trawl_read_declarations(
    const std::string& text, const std::string& path,
    std::vector<trawl::modules::SourceDeclaration>& sources);
