#pragma once

#include <cstdio>

#include "server/query_record.h"
#include "server/settings.h"

namespace trawl::server {

/// A line of JSON for each query. Safe on any thread.
class QueryLog {
 public:
  /// Throws an Error if the file cannot be opened.
  explicit QueryLog(const Settings& settings);

  void write(const QueryRecord& record) const;
  void write(const SqlRecord& record) const;

 private:
  bool wants(const engine::Answer& answer) const;
  void put(const std::string& line) const;

  LogLevel level_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace trawl::server
