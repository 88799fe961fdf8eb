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

}  // namespace

void print_profile(std::span<const exec::StepProfile> steps, std::chrono::nanoseconds runtime,
                   bool as_json) {
  double all = 0;
  for (const exec::StepProfile& step : steps) all += static_cast<double>(step.time.count());
  output::Listing objects({{"step"},
                           {"depth", kInteger},
                           {"rowsIn", kInteger},
                           {"rowsOut", kInteger},
                           {"milliseconds", kFloat},
                           {"share", kFloat}});
  output::Listing table(
      {{"step"}, {"rows in", kInteger}, {"rows out", kInteger}, {"time (ms)"}, {"share"}});
  for (const exec::StepProfile& step : steps) {
    const double share = static_cast<double>(step.time.count()) / std::max(all, 1.0);
    const auto rows_in = static_cast<int64_t>(step.rows_in);
    const auto rows_out = static_cast<int64_t>(step.rows_out);
    objects.add({step.description, static_cast<int64_t>(step.depth), rows_in, rows_out,
                 milliseconds(step.time), std::round(share * 1e4) / 1e4});
    table.add({std::string(2 * step.depth, ' ') + step.description, rows_in, rows_out,
               fmt::format("{:9.3f}", milliseconds(step.time)),
               fmt::format("{:5.1f}%", share * 100)});
  }
  if (as_json) {
    return standard_error().write(fmt::format("{{\"steps\":{},\"totalMilliseconds\":{}}}\n",
                                              objects.json(), milliseconds(runtime)));
  }
  table.print(output::Format::kTable, standard_error().destination());
  print_remark(fmt::format("Total runtime: {:.3f} ms", milliseconds(runtime)));
}

}  // namespace trawl::cli
