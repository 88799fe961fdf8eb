#include "syntax/nearest_name.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace trawl::syntax {
namespace {

constexpr size_t kLongestName = 64;

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

/// How many insertions, deletions, changes and swaps of neighbours turn one into the other.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::array<std::array<size_t, kLongestName + 1>, kLongestName + 1> cost;
  for (size_t i = 0; i <= a.size(); ++i) cost[i][0] = i;
  for (size_t j = 0; j <= b.size(); ++j) cost[0][j] = j;
  for (size_t i = 1; i <= a.size(); ++i) {
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t change = cost[i - 1][j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1);
      cost[i][j] = std::min({change, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

bool contains(std::string_view whole, std::string_view part) {
  return !std::ranges::search(whole, part, same_letter).empty();
}

}  // namespace

void NearestName::consider(std::string_view candidate) {
  if (candidate == written_ || std::max(candidate.size(), written_.size()) > kLongestName) return;
  const size_t distance = edit_distance(written_, candidate);
  const bool near = distance <= (written_.size() + 1) / 3 ||
                    (written_.size() >= 3 && contains(candidate, written_));
  if (near && distance < best_distance_) {
    best_ = candidate;
    best_distance_ = distance;
  }
}

}  // namespace trawl::syntax
