#include "queries/query_file.h"

#include <fmt/core.h>

#include <fstream>
#include <stdexcept>

namespace trawl::testing {
namespace {

/// A line that starts with `== ` or `-- `, and the lines below it.
struct Section {
  bool starts_case = false;
  std::string head;
  int line = 0;
  std::vector<std::string> lines;

  std::string text() const {
    std::string joined;
    for (const std::string& one : lines) joined += (&one == lines.data() ? "" : "\n") + one;
    // A carriage return would not survive every editor and checkout.
    for (size_t at = 0; (at = joined.find("␍", at)) != std::string::npos;) {
      joined.replace(at, std::string_view("␍").size(), "\r");
    }
    return joined;
  }
};

std::vector<Section> read_sections(const std::string& path) {
  std::ifstream file(path);
  std::vector<Section> sections(1);
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    if (line.starts_with("== ") || line.starts_with("-- ")) {
      sections.push_back({line[0] == '=', line.substr(3), number});
    } else {
      sections.back().lines.push_back(line);
    }
  }
  sections.erase(sections.begin());
  for (Section& section : sections) {
    while (!section.lines.empty() && section.lines.back().empty()) section.lines.pop_back();
  }
  return sections;
}

/// Returns whether it knows the directive.
bool apply(const Section& section, QueryCase& test) {
  const size_t space = section.head.find(' ');
  const std::string word = section.head.substr(0, space);
  const std::string rest = space == std::string::npos ? "" : section.head.substr(space + 1);
  const std::map<std::string, std::vector<std::string>*> lists = {
      {"fires", &test.fires}, {"never", &test.never},   {"remark", &test.remarks},
      {"plan", &test.plan},   {"absent", &test.absent}, {"marked", &test.marked}};
  if (lists.contains(word)) {
    lists.at(word)->push_back(rest);
  } else if (word == "rows") {
    test.rows = section.lines;
    test.ordered = rest != "in any order";
  } else if (word == "hazards") {
    test.hazards = section.lines;
  } else if (word == "error" || word == "refused") {
    (word == "error" ? test.run_error : test.compile_error) = rest;
  } else if (word == "params") {
    test.params = rest;
  } else if (word == "module") {
    test.modules[rest] = section.text();
  } else if (word == "devices" || word == "network") {
    (word == "devices" ? test.devices : test.network) = section.text();
  } else {
    test.optimized_only = section.head == "optimized only";
    return test.optimized_only;
  }
  return true;
}

}  // namespace

std::vector<QueryCase> read_query_file(const std::string& path) {
  QueryCase common;
  std::vector<QueryCase> cases;
  for (const Section& section : read_sections(path)) {
    if (section.starts_case) {
      cases.push_back(common);
      cases.back().name = section.head;
      cases.back().line = section.line;
      cases.back().query = section.text();
    } else if (!apply(section, cases.empty() ? common : cases.back())) {
      throw std::runtime_error(fmt::format("{}:{}: unknown directive", path, section.line));
    }
  }
  return cases;
}

}  // namespace trawl::testing
