#include "cli/profile.h"

#include <fmt/core.h>

#include <cmath>

#include "cli/console.h"
#include "output/listing.h"

namespace trawl::cli {
namespace {

using enum TypeKind;

/// To the microsecond.
double milliseconds(std::chrono::nanoseconds time) {
  return std::round(static_cast<double>(time.count()) / 1e3) / 1e3;
}

/// Each step's part of the time of all.
std::vector<double> shares_of(std::span<const exec::StepProfile> steps) {
  double all = 0;
  for (const exec::StepProfile& step : steps) all += static_cast<double>(step.time.count());
  std::vector<double> shares;
  for (const exec::StepProfile& step : steps) {
    shares.push_back(static_cast<double>(step.time.count()) / std::max(all, 1.0));
  }
  return shares;
}

}  // namespace

std::string profile_json(std::span<const exec::StepProfile> steps,
                         std::chrono::nanoseconds runtime) {
  output::Listing objects({{"step"},
                           {"depth", kInteger},
                           {"rowsIn", kInteger},
                           {"rowsOut", kInteger},
                           {"milliseconds", kFloat},
                           {"share", kFloat}});
  for (size_t i = 0; const double share : shares_of(steps)) {
    const exec::StepProfile& step = steps[i++];
    objects.add({step.description, static_cast<int64_t>(step.depth),
                 static_cast<int64_t>(step.rows_in), static_cast<int64_t>(step.rows_out),
                 milliseconds(step.time), std::round(share * 1e4) / 1e4});
  }
  return fmt::format(R"({{"steps":{},"totalMilliseconds":{}}})", objects.json(),
                     milliseconds(runtime));
}

void print_profile(std::span<const exec::StepProfile> steps, std::chrono::nanoseconds runtime,
                   bool as_json) {
  if (as_json) return standard_error().write(profile_json(steps, runtime) + '\n');
  output::Listing table(
      {{"step"}, {"rows in", kInteger}, {"rows out", kInteger}, {"time (ms)"}, {"share"}});
  for (size_t i = 0; const double share : shares_of(steps)) {
    const exec::StepProfile& step = steps[i++];
    table.add({std::string(2 * step.depth, ' ') + step.description,
               static_cast<int64_t>(step.rows_in), static_cast<int64_t>(step.rows_out),
               fmt::format("{:9.3f}", milliseconds(step.time)),
               fmt::format("{:5.1f}%", share * 100)});
  }
  table.print(output::Format::kTable, standard_error().destination());
  print_remark(fmt::format("Total runtime: {:.3f} ms", milliseconds(runtime)));
}

}  // namespace trawl::cli
