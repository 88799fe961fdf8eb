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

void QueryLog::write(const QueryRecord& record) const {
  const engine::Answer& answer = record.answer;
  if (level_ < (answer.rows ? LogLevel::kSummary : LogLevel::kErrors)) return;
  std::string line = "{";
  const auto add = [&](std::string_view name, std::string_view text) {
    if (!text.empty()) line += fmt::format(R"("{}":{},)", name, json_string(text));
  };
  add("time", iso_time(epoch_millis()));
  add("user", record.user);
  add("snapshotId", record.snapshot_id);
  add("queryId", record.query_id);
  add("expectedDuration", record.is_short ? "SHORT" : "LONG");
  add("outcome", name_of(answer.outcome));
  add("error", answer.message);
  add("planCache", name_of(record.query.plan_cache()));
  add("resultCache", name_of(answer.result_cache));
  if (level_ >= LogLevel::kText) add("query", record.query.sources()[0].text);
  if (level_ >= LogLevel::kPlan && record.query.compiled()) {
    add("plan", plan::print_plan(record.query.plan(), plan::Brackets::kNone));
  }
  line += fmt::format("\"rows\":{},\"millisExecuting\":{:.3f},\"millisInAll\":{:.3f}}}\n",
                      record.rows(), milliseconds(answer.runtime), milliseconds(record.latency));
  std::fwrite(line.data(), 1, line.size(), file_.get());
  std::fflush(file_.get());
}

}  // namespace trawl::server
