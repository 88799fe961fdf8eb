#pragma once

#include <string>
#include <string_view>

namespace trawl::syntax {

/// Finds what a user meant by a name that does not exist.
class NearestName {
 public:
  explicit NearestName(std::string_view written) : written_(written) {}

  /// Of equally near candidates, the first wins.
  void consider(std::string_view candidate);

  /// Empty if no candidate is near enough to be a slip of the hand.
  const std::string& best() const { return best_; }

 private:
  std::string_view written_;
  std::string best_;
  size_t best_distance_ = std::string::npos;
};

}  // namespace trawl::syntax
