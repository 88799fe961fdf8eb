#include "engine/scan/partitions.h"

#include <fmt/core.h>

#include <ranges>

#include "base/blanks.h"
#include "base/error.h"
#include "base/number_text.h"

namespace trawl::engine {

Partitions::Partitions(std::string_view text) {
  for (const auto piece : std::views::split(text, ',')) {
    const std::string_view range(piece.begin(), piece.end());
    const size_t dash = range.find('-');
    const auto first = parse_integer(trim(range.substr(0, dash)));
    const auto last = dash == range.npos ? first : parse_integer(trim(range.substr(dash + 1)));
    if (!first || !last || *first > *last || *last >= kPartitions) {
      members_.reset();
      break;
    }
    for (int64_t partition = *first; partition <= *last; ++partition) members_.set(partition);
  }
  if (members_.none()) {
    throw Error(
        Error::Kind::kUsage,
        fmt::format(
            "partitions are numbers and ranges from 0 to {}, such as 0-2047,4000; not `{:.80}`",
            kPartitions - 1, text));
  }
}

std::string Partitions::text() const {
  std::string text;
  for (uint32_t first = 0; first < kPartitions; ++first) {
    if (!members_[first]) continue;
    uint32_t last = first;
    while (last + 1 < kPartitions && members_[last + 1]) ++last;
    text += fmt::format("{}{}", text.empty() ? "" : ",", first);
    if (last > first) text += fmt::format("-{}", last);
    first = last;
  }
  return text;
}

}  // namespace trawl::engine
