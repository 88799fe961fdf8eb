#include "random/comparison.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/error.h"
#include "ingest/ingest.h"
#include "oracle/variants.h"
#include "plan/printer.h"
#include "random/generators.h"
#include "random/judge.h"

namespace trawl::testing {
namespace {

class Comparison {
 public:
  Comparison(Choices& choices, size_t turn, Tally& tally, const Sabotage& sabotage)
      : query_(choices.part([&] { return random_query(choices); })),
        devices_(choices.part([&] { return random_devices(choices); })),
        turn_(turn),
        tally_(tally),
        sabotage_(sabotage),
        snapshot_(ingest::open_json(devices_).snapshot),
        checked_(check::compile(query_)) {}

  /// Empty if all is well.
  std::string run() {
    std::string fault;
    try {
      fault = checked_.plan == nullptr ? "it does not compile:\n" + checked_.render() : compare();
    } catch (const Error&) {
      ++tally_.too_large;
    } catch (const std::logic_error& error) {
      fault = error.what();
    }
    return fault.empty() ? ""
                         : fmt::format("{}\nquery:\n{}\ndevices:\n{}", fault, query_, devices_);
  }

 private:
  std::string compare() {
    Judge judge(*checked_.plan, *snapshot_);
    const Outcome& expected = judge.expected();
    ++(expected.failed()       ? tally_.failing
       : expected.rows.empty() ? tally_.empty
                               : tally_.with_rows);
    if (overflows(expected)) return "";

    // A pass that does not fire makes no difference when it is off.
    auto plan = check::compile(query_).plan;
    std::vector<std::string_view> fired;
    for (const optimizer::Remark& remark : optimize_checked(*plan)) {
      if (remark.fired && std::ranges::count(fired, remark.pass) == 0) fired.push_back(remark.pass);
    }
    for (const std::string_view pass : fired) ++tally_.fired[std::string(pass)];
    const std::string operators = exec::describe_operators(*plan);
    for (const char* name :
         {"hash index", "prefix index", "searched often", "hash group", "sort by"}) {
      tally_.operators[name] += operators.find(name) != std::string::npos ? 1 : 0;
    }
    if (sabotage_) sabotage_(*plan);

    for (const Variant& variant : variants(fired, turn_)) {
      if (!variant.disabled.empty() || !variant.inlines) {
        plan = check::compile(query_).plan;
        optimizer::optimize(*plan, variant.options());
      }
      const Outcome actual = execute(*plan, *snapshot_, variant);
      const std::string fault = judge.fault_in(actual, *plan);
      if (fault.empty()) continue;
      return fmt::format("{}\nwith {}\nexpected {}\nactual   {}\nplan:\n{}", fault,
                         variant.describe(), describe(expected), describe(actual),
                         print_plan(*plan, plan::Brackets::kAnalyses));
    }
    return "";
  }

  const std::string query_;
  const std::string devices_;
  const size_t turn_;
  Tally& tally_;
  const Sabotage& sabotage_;
  const std::shared_ptr<const store::Snapshot> snapshot_;
  const check::Compilation checked_;
};

/// Takes decisions away from a failing case, for as long as it still fails and gets no longer.
class Shrinker {
 public:
  Shrinker(Decisions all, std::string report, size_t turn, const Sabotage& sabotage)
      : all_(std::move(all)), report_(std::move(report)), turn_(turn), sabotage_(sabotage) {}

  std::string run() {
    for (size_t before = SIZE_MAX; report_.size() < before;) {
      before = report_.size();
      shrink(all_);
    }
    return report_;
  }

 private:
  void shrink(Decisions& part) {
    if (part.numbers.empty() && part.parts.empty()) return;
    if (still_fails_with(part, Decisions())) return;
    for (size_t i = 0; i < part.parts.size();) {
      i = still_fails_with(part, part.parts[i]) ? 0 : i + 1;
    }
    for (uint32_t& number : part.numbers) {
      if (number > 0 && !still_fails_with(number, 0U)) still_fails_with(number, number - 1);
    }
    for (Decisions& inner : part.parts) shrink(inner);
  }

  /// Keeps the change if so.
  template <class T>
  bool still_fails_with(T& place, T value) {
    std::swap(place, value);
    Choices replay(all_);
    Tally unused;
    std::string report = Comparison(replay, turn_, unused, sabotage_).run();
    const bool better = !report.empty() && report.size() <= report_.size();
    if (better) {
      report_ = std::move(report);
    } else {
      std::swap(place, value);
    }
    return better;
  }

  Decisions all_;
  std::string report_;
  const size_t turn_;
  const Sabotage& sabotage_;
};

std::string last_words;

/// A crash cannot be shrunk, but its seed can be run again.
void say_last_words(int signal) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, last_words.data(), last_words.size());
  std::signal(signal, SIG_DFL);
}

}  // namespace

std::string find_disagreement(uint64_t first, uint64_t count, Tally& tally,
                              const Sabotage& sabotage) {
  for (const int signal : {SIGSEGV, SIGABRT}) std::signal(signal, say_last_words);
  for (uint64_t seed = first; seed < first + count; ++seed) {
    last_words = fmt::format("crashed on seed {}\n", seed);
    Choices choices(seed);
    std::string report = Comparison(choices, seed, tally, sabotage).run();
    if (report.empty()) continue;
    return fmt::format("seed {}: {}", seed,
                       Shrinker(choices.recorded(), std::move(report), seed, sabotage).run());
  }
  return "";
}

}  // namespace trawl::testing
