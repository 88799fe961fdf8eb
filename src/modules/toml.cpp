#include <toml++/toml.h>

#include <cmath>
#include <stdexcept>

#include "modules/declarations.h"

namespace trawl::modules {
namespace {

class Reader {
 public:
  explicit Reader(const std::string& path) : path_(path) {}

  [[noreturn]] void refuse(const toml::source_region& at, const std::string& reason) const {
    throw std::runtime_error(place(at) + ": " + reason);
  }

  SourceDeclaration source(const toml::key& name, const toml::node& settings) const {
    using S = SourceDeclaration;
    static const std::map<std::string_view, std::string S::*> kTexts = {
        {"kind", &S::kind},
        {"path", &S::path},
        {"connection", &S::connection},
        {"password_env", &S::password_env},
        {"password_file", &S::password_file},
        {"probe", &S::probe},
        {"sheet", &S::sheet},
        {"separator", &S::separator},
        {"decimal", &S::decimal},
        {"dates", &S::dates}};
    static const std::map<std::string_view, double S::*> kNumbers = {
        {"timeout", &S::timeout}, {"lifetime", &S::lifetime}, {"header_row", &S::header_row}};
    S made{std::string(name.str()), place(name.source())};
    TableDeclaration own{made.name};
    bool has_own = false;
    for (const auto& [key, value] : table(name, settings)) {
      if (kTexts.contains(key.str())) {
        made.*kTexts.at(key.str()) = text(key, value);
      } else if (kNumbers.contains(key.str())) {
        made.*kNumbers.at(key.str()) = number(key, value);
      } else if (key == "lists") {
        made.lists = texts(key, value);
      } else if (key == "tables") {
        for (const auto& [inner, entry] : table(key, value))
          made.tables.push_back(listed(inner, entry));
      } else {
        set(own, key, value);
        has_own = true;
      }
    }
    if (has_own || made.tables.empty()) made.tables.push_back(own);
    return made;
  }

 private:
  std::string place(const toml::source_region& at) const {
    return path_ + ':' + std::to_string(at.begin.line);
  }

  [[noreturn]] void require(const toml::key& key, const char* what) const {
    refuse(key.source(), '`' + std::string(key.str()) + "` must be " + what);
  }

  const toml::table& table(const toml::key& key, const toml::node& value) const {
    if (!value.is_table()) require(key, "a table");
    return *value.as_table();
  }

  std::string text(const toml::key& key, const toml::node& value) const {
    if (!value.is_string()) require(key, "a string");
    return value.as_string()->get();
  }

  double number(const toml::key& key, const toml::node& value) const {
    const double found = value.is_number() ? value.value_or(0.0) : 0;
    if (std::isnan(found) || found < 0.001 || found > 1e6)
      require(key, "a number from 0.001 to 1,000,000");
    return found;
  }

  std::vector<std::string> texts(const toml::key& key, const toml::node& value) const {
    if (!value.is_array()) return {text(key, value)};
    std::vector<std::string> items;
    for (const toml::node& item : *value.as_array()) items.push_back(text(key, item));
    return items;
  }

  TableDeclaration listed(const toml::key& name, const toml::node& entry) const {
    TableDeclaration made{std::string(name.str())};
    if (entry.is_string()) {
      made.table = text(name, entry);
    } else {
      for (const auto& [key, value] : table(name, entry)) set(made, key, value);
    }
    return made;
  }

  void set(TableDeclaration& made, const toml::key& key, const toml::node& value) const {
    if (key == "table" || key == "query") {
      (key == "table" ? made.table : made.query) = text(key, value);
    } else if (key == "key") {
      made.key = texts(key, value);
    } else if (key == "columns") {
      for (const auto& [column, type] : table(key, value))
        made.columns[std::string(column.str())] = text(column, type);
    } else {
      refuse(key.source(),
             key == "password"
                 ? "a password does not belong here; give `password_env` or `password_file`"
                 : "there is no setting `" + std::string(key.str()) + '`');
    }
  }

  const std::string& path_;
};

}  // namespace
}  // namespace trawl::modules

void trawl_read_declarations(const std::string& text, const std::string& path,
                             std::vector<trawl::modules::SourceDeclaration>& sources) {
  const trawl::modules::Reader reader(path);
  try {
    const toml::table file = toml::parse(text);
    for (const auto& [name, settings] : file) sources.push_back(reader.source(name, settings));
  } catch (const toml::parse_error& error) {
    reader.refuse(error.source(), std::string(error.description()));
  }
}
