#include "server/query_log.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstring>

#include "plan/printer.h"
#include "server/wall_clock.h"
#include "value/text_form.h"

namespace trawl::server {
namespace {

double milliseconds(std::chrono::nanoseconds time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

void add(std::string& line, std::string_view name, std::string_view text) {
  if (!text.empty()) line += fmt::format(R"("{}":{},)", name, json_string(text));
}

/// The members that every line has.
std::string begin_line(std::string_view user, std::string_view snapshot_id,
                       const engine::Answer& answer) {
  std::string line = "{";
  add(line, "time", iso_time(epoch_millis()));
  add(line, "user", user);
  add(line, "snapshotId", snapshot_id);
  add(line, "outcome", name_of(answer.outcome));
  add(line, "error", answer.message);
  add(line, "resultCache", name_of(answer.result_cache));
  return line + fmt::format(R"("rows":{},)", answer.rows ? answer.rows->size() : 0);
}

}  // namespace

QueryLog::QueryLog(const Settings& settings)
    : level_(settings.log_level.value_or(settings.log_file.empty() ? LogLevel::kOff
                                                                   : LogLevel::kSummary)),
      file_(stderr, [](std::FILE* file) { return file == stderr ? 0 : std::fclose(file); }) {
  if (settings.log_file.empty()) return;
  // Appending lets the file be rotated by emptying it.
  const int descriptor = ::open(settings.log_file.c_str(),
                                O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) {
    throw Error(Error::Kind::kInput,
                fmt::format("cannot open {}: {}", settings.log_file, std::strerror(errno)));
  }
  file_.reset(fdopen(descriptor, "a"));
}

bool QueryLog::wants(const engine::Answer& answer) const {
  return level_ >= (answer.rows ? LogLevel::kSummary : LogLevel::kErrors);
}

void QueryLog::write(const QueryRecord& record) const {
  if (!wants(record.answer)) return;
  std::string line = begin_line(record.user, record.snapshot_id, record.answer);
  add(line, "queryId", record.query_id);
  add(line, "expectedDuration", record.is_short ? "SHORT" : "LONG");
  add(line, "planCache", name_of(record.query.plan_cache()));
  if (level_ >= LogLevel::kText) add(line, "query", record.query.sources()[0].text);
  if (level_ >= LogLevel::kPlan && record.query.compiled()) {
    add(line, "plan", plan::print_plan(record.query.plan(), plan::Brackets::kNone));
  }
  put(line + fmt::format("\"millisExecuting\":{:.3f},\"millisInAll\":{:.3f}}}\n",
                         milliseconds(record.answer.runtime), milliseconds(record.latency)));
}

void QueryLog::write(const SqlRecord& record) const {
  if (!wants(record.answer)) return;
  std::string line = begin_line(record.user, record.snapshot_id, record.answer);
  add(line, "language", "SQL");
  if (level_ >= LogLevel::kText) add(line, "query", record.sql);
  if (level_ >= LogLevel::kPlan) add(line, "plan", record.plan);
  put(line + fmt::format("\"millisInAll\":{:.3f}}}\n", milliseconds(record.latency)));
}

void QueryLog::put(const std::string& line) const {
  std::fwrite(line.data(), 1, line.size(), file_.get());
  std::fflush(file_.get());
}

}  // namespace trawl::server
