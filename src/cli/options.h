#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/error.h"
#include "cli/console.h"
#include "cli/settings.h"
#include "engine/source_catalog.h"

/// How Trawl's programs use CLI11. It is slow to compile, so one file of each includes this.
namespace trawl::cli {

using Take = std::function<void(const std::string&)>;

/// An option with one value; the last wins.
inline CLI::Option* add(CLI::App& command, const char* name, const char* value, const char* help,
                        const Take& take) {
  return command.add_option_function<std::string>(name, take, help)->type_name(value)->take_last();
}

inline CLI::Option* add(CLI::App& command, const char* name, const char* value, const char* help,
                        std::string& target) {
  return add(command, name, value, help, [&target](const std::string& text) { target = text; });
}

/// An option that may be given many times, with one value each.
inline CLI::Option* add_many(CLI::App& command, const char* name, const char* value,
                             const char* help, const Take& take) {
  return command.add_option(name)->description(help)->type_name(value)->take_all()->each(take);
}

inline void add_input_options(CLI::App& command, Settings& settings) {
  command.add_flag("--demo", settings.origin.demo, "The built-in demo network");
  add(command, "--os", "OS", "The OS of the device files, such as IOS_XE, if not as detected",
      settings.os);
  add(command, "--inventory", "FILE", "A CSV file of each device's site and tags",
      settings.inventory);
  add_many(command, "--cves", "FILE", "Vulnerabilities, as NVD 2.0 JSON",
           [&](const std::string& text) { settings.cve_files.push_back(text); });
}

inline void add_oui_option(CLI::App& command, Settings& settings) {
  add_many(command, "--oui", "FILE", "An IEEE registry of MAC address owners, as CSV",
           [&](const std::string& text) { settings.oui_files.push_back(text); });
}

inline void add_source_options(CLI::App& command, Settings& settings) {
  const auto declare = [&catalog = settings.query.catalog](std::vector<sources::Source> more) {
    catalog = engine::add_sources(catalog, std::move(more));
  };
  add_many(command, "--sources", "FILE",
           "Files and databases to read as network.extensions, in TOML",
           [declare](const std::string& text) { declare(sources::read_sources(text)); });
  add_many(command, "--data", "NAME=FILE", "One such file: CSV, xlsx, JSON, XML or SQLite",
           [declare](const std::string& text) { declare(sources::source_from_option(text)); });
}

inline bool asks_for_help(int argc, char** argv) {
  return argc > 1 && std::string_view(argv[1]) == "help";
}

/// The first argument, or the one after `help`.
inline std::string_view command_word(int argc, char** argv) {
  const int first = asks_for_help(argc, argv) ? 2 : 1;
  return argc > first ? argv[first] : "";
}

/// Returns false if it has printed the help or the version instead. `command` may be empty.
inline bool parse_arguments(CLI::App& app, int argc, char** argv, std::string_view command) {
  const std::string prefix = command.empty() ? "" : std::string(command) + ' ';
  try {
    asks_for_help(argc, argv) ? app.parse(prefix + "--help") : app.parse(argc, argv);
    return true;
  } catch (const CLI::CallForVersion& version) {
    standard_output().write(std::string(version.what()) + '\n');
  } catch (const CLI::Success&) {
    standard_output().write(app.help());
  } catch (const CLI::ParseError& error) {
    throw Error(Error::Kind::kUsage, error.what() + ("; see `trawl " + prefix + "--help`"));
  }
  return false;
}

}  // namespace trawl::cli
