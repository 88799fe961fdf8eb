#include "engine/sql/sql_query.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>

#include "base/blanks.h"
#include "base/terminal_text.h"
#include "engine/scan/scan.h"
#include "engine/sql/step_inputs.h"
#include "plan/walk.h"

namespace trawl::engine {
namespace {

using Rows = std::shared_ptr<const output::Table>;

constexpr size_t kMostAtOnce = 8;
constexpr auto kStopInterval = std::chrono::milliseconds(20);

constexpr std::string_view kTimeOfSnapshot =
    "[{time: max(foreach d in network.devices select d.snapshotInfo.collectionTime)}]";

QueryText text_of(const semantic::Step& step) {
  return {.name = step.name, .text = step.text, .inner = std::string(semantic::step_module())};
}

std::shared_ptr<const Query> require_compiled(std::shared_ptr<const Query> query,
                                              std::string_view place) {
  const auto mistake = std::ranges::find_if(query->diagnostics(), &syntax::Diagnostic::is_error);
  if (mistake == query->diagnostics().end()) return query;
  throw Error(Error::Kind::kUsage, fmt::format("{}: {}", place, mistake->message));
}

/// What a plan asks of databases.
std::vector<std::string_view> requests_of(const plan::Plan& plan) {
  std::vector<std::string_view> requests;
  plan::any_node(plan, [&](const plan::Expr& expr) {
    if (expr.calls("_fetch"))
      requests.push_back(unbox<Matcher>(plan.slots[expr.args[0]->index].value)->text());
    return false;
  });
  return requests;
}

/// Runs queries side by side. Those that are unfinished when it ends are aborted.
class Batch {
 public:
  struct Task {
    std::shared_ptr<const Query> query;
    size_t snapshot = 0;
    std::string purpose;
    std::optional<Dataset> inputs;  ///< What it reads in place of the snapshot.
  };

  Batch(Service& service, const SqlAccess& access) : service_(service), access_(access) {}
  ~Batch() {
    for (const Job& job : running_) service_.abort(job.key);
  }

  /// Each answer has rows.
  std::vector<Answer> run(std::span<const Task> tasks) {
    std::vector<Answer> answers;
    while (answers.size() < tasks.size()) {
      while (running_.size() < std::min(kMostAtOnce, tasks.size() - answers.size()))
        start(tasks[answers.size() + running_.size()]);
      answers.push_back(await(tasks[answers.size()]));
    }
    return answers;
  }

 private:
  struct Job {
    std::string key;
    std::future<Answer> answer;
  };

  void start(const Task& task) {
    const auto promise = std::make_shared<std::promise<Answer>>();
    std::future<Answer> answer = promise->get_future();
    const JobStatus job = service_.submit(
        {.query = task.query,
         .data = task.inputs ? *task.inputs : access_.dataset(task.snapshot, *task.query),
         .user = access_.user,
         .timeout = access_.timeout,
         .use_cache = !task.inputs},
        {.label = access_.label,
         .on_done = [promise](const JobStatus& done) { promise->set_value(*done.answer); }});
    running_.push_back({job.key, std::move(answer)});
  }

  Answer await(const Task& task) {
    while (running_.front().answer.wait_for(kStopInterval) != std::future_status::ready) {
      if (access_.stop != nullptr) access_.stop->check();
    }
    Answer answer = running_.front().answer.get();
    running_.pop_front();
    if (access_.on_answer) access_.on_answer(*task.query, task.snapshot, answer);
    if (answer.outcome == Outcome::kOk) return answer;
    throw Error(answer.outcome == Outcome::kAborted       ? Error::Kind::kCancelled
                : answer.outcome == Outcome::kSystemError ? Error::Kind::kInput
                                                          : Error::Kind::kRun,
                fmt::format("{}: {}", task.purpose, answer.message));
  }

  Service& service_;
  const SqlAccess& access_;
  std::deque<Job> running_;
};

}  // namespace

/// One run of a plan.
class SqlQuery::Run {
 public:
  Run(SqlQuery& query, Service& service)
      : query_(query), access_(query.access_), steps_(query.plan_.steps), service_(service) {}

  Rows finish() {
    query_.cache_uses_.assign(steps_.size(), CacheUse::kOff);
    std::vector<Batch::Task> tasks;
    std::vector<std::pair<size_t, int64_t>> owners;  // The step and the snapshot of each task.
    std::map<size_t, Rows> periods;
    for (size_t i = 0; i + 1 < steps_.size(); ++i) {
      const semantic::Step& step = steps_[i];
      if (step.source.empty()) {
        if (chronology_.empty()) list_snapshots();
        periods[i] = run_on_inputs(step);
        inputs_.add(step.name, periods[i]->row_type(), {{periods[i]}});
        continue;
      }
      for (const int64_t number :
           step.periods ? numbers_in(*periods[*step.periods]) : std::vector<int64_t>{0}) {
        tasks.push_back({query_.queries_[i], step.periods ? chronology_[number] : current(),
                         fmt::format("reading {} from `{}`", step.purpose, step.source)});
        owners.emplace_back(i, number);
      }
    }
    const std::vector<Answer> answers = Batch(service_, access_).run(tasks);
    std::vector<std::vector<StepInputs::Part>> parts(steps_.size());
    for (size_t i = 0; i < answers.size(); ++i) {
      const auto [step, number] = owners[i];
      parts[step].push_back({answers[i].rows, number});
      CacheUse& use = query_.cache_uses_[step];
      use = parts[step].size() == 1 ? answers[i].result_cache : least(use, answers[i].result_cache);
    }
    for (size_t i = 0; i < steps_.size(); ++i) {
      if (steps_[i].source.empty()) continue;
      inputs_.add(steps_[i].name, row_type_of(*query_.queries_[i]), std::move(parts[i]),
                  steps_[i].periods.has_value());
    }
    return run_on_inputs(steps_.back());
  }

  static CacheUse least(CacheUse a, CacheUse b) {
    return a == CacheUse::kHit ? b : b == CacheUse::kHit ? a : std::min(a, b);
  }

 private:
  size_t current() const { return access_.snapshots.size() - 1; }

  static std::vector<int64_t> numbers_in(const output::Table& periods) {
    std::vector<int64_t> numbers(periods.column(0).begin(), periods.column(0).end());
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
    return numbers;
  }

  /// A snapshot's time is when its last device was collected, or else when it was imported.
  void list_snapshots() {
    const auto query =
        query_.compile({.name = "time", .text = std::string(kTimeOfSnapshot)}, "time");
    std::vector<Batch::Task> tasks;
    for (size_t i = 0; i <= current(); ++i) tasks.push_back({query, i, "dating a snapshot"});
    std::vector<std::pair<int64_t, size_t>> times;
    for (const Answer& answer : Batch(service_, access_).run(tasks)) {
      const Word time = answer.rows->at(0, 0);
      const Timestamp created = access_.snapshots[times.size()].summary.created;
      times.emplace_back(time != kNull ? time : created.seconds, times.size());
    }
    std::ranges::sort(times);
    const auto arena = std::make_shared<Arena>();
    const auto table = std::make_shared<output::Table>(
        types_.record({{"snapshot", scalar_type(TypeKind::kInteger)},
                       {"name", scalar_type(TypeKind::kString)},
                       {"day", scalar_type(TypeKind::kDate)}}));
    table->keep(arena);
    for (const auto& [seconds, snapshot] : times) {
      const auto day = std::chrono::floor<std::chrono::days>(std::chrono::seconds(seconds));
      table->add(std::array<Word, 3>{std::ssize(chronology_),
                                     make_bytes(*arena, access_.snapshots[snapshot].name),
                                     day.count()});
      chronology_.push_back(snapshot);
    }
    inputs_.add(std::string(semantic::kSnapshotsInput), table->row_type(), {{table}});
  }

  Rows run_on_inputs(const semantic::Step& step) {
    const auto query = require_compiled(std::make_shared<const Query>(Query::prepare(
                                            text_of(step), {.catalog = inputs_.catalog()})),
                                        "this request cannot be run");
    const Dataset base = access_.dataset(current(), *query_.compile({"base", "[{all: true}]"}, ""));
    const Batch::Task task{query, current(), "computing " + step.purpose, inputs_.over(base)};
    return Batch(service_, access_).run({&task, 1})[0].rows;
  }

  SqlQuery& query_;
  const SqlAccess& access_;
  const std::vector<semantic::Step>& steps_;
  Service& service_;
  TypePool types_;
  StepInputs inputs_;
  std::vector<size_t> chronology_;  ///< Indexes of the snapshots, from the earliest.
};

SqlQuery::SqlQuery(const semantic::Model& model, std::string sql, SqlAccess access,
                   semantic::Parameters parameters)
    : sql_(std::move(sql)), access_(std::move(access)) {
  std::map<const semantic::PhysicalTable*, std::shared_ptr<const Query>> tables;
  const auto type_of_table = [&](const semantic::PhysicalTable& table) {
    std::shared_ptr<const Query>& query = tables[&table];
    if (query == nullptr)
      query = compile({table.name, table.declarations + table.rows}, table.place);
    return row_type_of(*query);
  };
  plan_ = semantic::plan_request(model, semantic::parse_select(sql_, parameters), access_.role,
                                 type_of_table);
  for (const semantic::Step& step : plan_.steps)
    queries_.push_back(step.source.empty() ? nullptr : compile(text_of(step), step.place));
}

std::shared_ptr<const Query> SqlQuery::compile(QueryText text, std::string_view place) const {
  return require_compiled(access_.prepare(std::move(text)), place);
}

Rows SqlQuery::run(Service& service) { return Run(*this, service).finish(); }

CacheUse SqlQuery::result_cache() const {
  std::optional<CacheUse> least;
  for (size_t i = 0; i < cache_uses_.size(); ++i) {
    if (queries_[i] != nullptr) least = Run::least(least.value_or(CacheUse::kHit), cache_uses_[i]);
  }
  return least.value_or(CacheUse::kOff);
}

std::string SqlQuery::explain() const {
  std::string text = "Logical request\n";
  const auto add_indented = [&text](std::string_view lines) {
    while (!lines.empty()) {
      const std::string_view line = take_line(lines);
      if (!line.starts_with("import \"@inner\"")) text += fmt::format("    {}\n", harmless(line));
    }
  };
  add_indented(sql_);
  for (size_t i = 0; i < plan_.steps.size(); ++i) {
    const semantic::Step& step = plan_.steps[i];
    text += fmt::format("\n{}: {}", step.name, step.purpose);
    if (!step.source.empty()) text += fmt::format(", from `{}`", step.source);
    if (step.periods) text += ", in each snapshot of " + plan_.steps[*step.periods].name;
    if (!step.source.empty() && !cache_uses_.empty())
      text += fmt::format(" (result cache: {})", name_of(cache_uses_[i]));
    text += '\n';
    add_indented(step.text);
    if (queries_[i] == nullptr) continue;
    for (const std::string_view request : requests_of(queries_[i]->plan())) {
      text += "  Sent to the source:\n";
      add_indented(request);
    }
  }
  return text;
}

}  // namespace trawl::engine
