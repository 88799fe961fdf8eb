#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/scan/partitions.h"
#include "plan/plan.h"

// A query works record by record if its rows are those that each record of a set gives, put
// together. The loop over that set *drives* it: with only some records there, it gives only their
// rows, while every other loop still sees the whole network.

namespace trawl::engine {

/// A driving loop, whose records are to be put in a slot of the plan.
struct Driver {
  std::string path;  ///< Of the set, from `network`.
  uint32_t slot = 0;
};

/// Which records a run is to have.
struct RecordChoice {
  Partitions partitions;
  std::optional<std::vector<std::string>> keys;
  uint32_t begin = 0;  ///< Their positions in each set.
  uint32_t end = UINT32_MAX;
};

/// A plan that runs on these records. It must not outlive the view.
std::unique_ptr<plan::Plan> with_records(std::shared_ptr<const plan::Plan> plan,
                                         std::span<const Driver> drivers,
                                         const RecordChoice& choice, const View& view);

/// Finds driving loops in a plan as optimizer::Options::rewrite is given it.
class DriverSearch {
 public:
  explicit DriverSearch(plan::Plan& plan) : plan_(plan) {}

  /// Gives the collection a driver in each operand of its `+`, or else returns false. What it
  /// changes then means the same.
  bool drive(plan::Expr& collection);

  /// Goes on into what an expression only names or wraps, and gives that a copy of its own.
  plan::Expr& unwrap(plan::Expr& expr);

  /// Makes a set itself into a driver. Returns false for anything else.
  bool drive_set(plan::Expr& source);

  const std::vector<Driver>& drivers() const { return drivers_; }

  /// The first thing that stood in the way, as in "it groups its rows".
  const std::optional<std::pair<Place, std::string_view>>& obstacle() const { return obstacle_; }

 private:
  bool find_sets(plan::Expr& collection, std::vector<plan::Expr*>& sets);
  bool find_in_comprehension(plan::Expr& comprehension, std::vector<plan::Expr*>& sets);
  std::optional<std::string> path_of(const plan::Expr& expr) const;
  std::optional<std::string> set_path(const plan::Expr& expr) const;
  const plan::Expr* value_named(const plan::Expr& expr) const;
  bool refuse(Place place, std::string_view reason);

  plan::Plan& plan_;
  std::unordered_map<const plan::Variable*, const plan::Expr*> values_;
  std::vector<Driver> drivers_;
  std::optional<std::pair<Place, std::string_view>> obstacle_;
};

}  // namespace trawl::engine
