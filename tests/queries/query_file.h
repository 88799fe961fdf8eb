#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace trawl::testing {

/// One case of a `.test` file. The format is described in README.md, beside this file.
struct QueryCase {
  std::string name;
  int line = 0;
  std::string query;
  std::string params;
  std::map<std::string, std::string> modules;
  std::string devices;  ///< As in `devices.jsonl`.
  std::string network = "{}";

  std::vector<std::string> fires;
  std::vector<std::string> never;
  std::vector<std::string> remarks;
  std::vector<std::string> plan;    ///< Pieces of the plain plan, in order.
  std::vector<std::string> absent;  ///< Pieces that it does not have.
  std::vector<std::string> marked;  ///< Pieces of the plan with brackets, in order.
  std::optional<std::vector<std::string>> hazards;

  std::optional<std::vector<std::string>> rows;
  bool ordered = true;
  std::optional<std::string> compile_error;
  std::optional<std::string> run_error;
  bool optimized_only = false;
};

std::vector<QueryCase> read_query_file(const std::string& path);

}  // namespace trawl::testing
