#include "semantic/navigator.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace trawl::semantic {
namespace {

/// Whether one value of `key` means one value of `attribute`.
bool determines(const Model& model, ColumnId key, ColumnId attribute) {
  const Column& fine = model.columns[key];
  const Column& coarse = model.columns[attribute];
  return key == attribute || (fine.table == coarse.table && fine.level >= coarse.level &&
                              model.tables[fine.table].levels[fine.level].key == key);
}

std::vector<ColumnId> grain_of(const Model& model, const Source& source) {
  std::vector<ColumnId> grain;
  for (const auto& [id, expr] : source.columns) {
    if (model.columns[id].kind == Column::Kind::kAttribute) grain.push_back(id);
  }
  return grain;
}

/// The most rows that its grain allows.
double size_of(const Model& model, const Source& source) {
  std::map<size_t, double> by_dimension;
  for (const ColumnId id : grain_of(model, source)) {
    const Column& column = model.columns[id];
    double& size = by_dimension[column.table];
    size = std::max(size, model.tables[column.table].levels[column.level].size);
  }
  double product = 1;
  for (const auto& [dimension, size] : by_dimension) product *= size;
  return product;
}

class Navigator {
 public:
  Navigator(const Model& model, const Request& request) : model_(model), request_(request) {
    std::vector<Expr> exprs = request.keys;
    exprs.insert(exprs.end(), request.filters.begin(), request.filters.end());
    attributes_ = attributes_in(exprs);
  }

  std::vector<Branch> navigate() const {
    std::vector<Branch> branches;
    for (size_t i = 0; i < request_.measures.size(); ++i) {
      const Measure& measure = request_.measures[i];
      const Source* source = source_for(measure);
      const auto same = std::ranges::find_if(branches, [&](const Branch& branch) {
        return branch.source == source && branch.shifts == measure.shifts;
      });
      (same != branches.end() ? *same : branches.emplace_back(source, measure.shifts))
          .measures.push_back(i);
    }
    if (branches.empty() && !attributes_.empty()) branches.push_back({source_of_attributes()});
    std::ranges::stable_partition(branches, [](const Branch& each) { return each.shifts.empty(); });
    return branches;
  }

 private:
  /// The first attribute that the source cannot give; null if it can give all.
  const Expr* out_of_reach(const Source& source) const {
    const auto found = std::ranges::find_if(
        attributes_, [&](const Expr& each) { return !find_path(model_, source, each.index); });
    return found != attributes_.end() ? &*found : nullptr;
  }

  bool can_shift(const Source& source, const Measure& measure) const {
    return std::ranges::all_of(measure.shifts, [&](const Shift& shift) {
      return find_path(model_, source, model_.tables[shift.calendar].levels[shift.period].key)
          .has_value();
    });
  }

  /// Whether each row of the request comes from one row of the source.
  bool has_same_grain(const Source& source, const Measure& measure) const {
    const auto is_fixed = [&](ColumnId id) {
      return std::ranges::any_of(request_.keys, [&](const Expr& key) {
        return key.kind == Expr::Kind::kColumn && determines(model_, key.index, id);
      });
    };
    return std::ranges::all_of(grain_of(model_, source), is_fixed) &&
           std::ranges::all_of(measure.shifts,
                               [](const Shift& shift) { return shift.ago.has_value(); });
  }

  const Source* source_for(const Measure& measure) const {
    const Column& column = model_.columns[measure.column];
    const bool rolls_up = column.rule != Rule::kAverage && column.rule != Rule::kCountDistinct;
    const Source* detail = nullptr;
    const Source* best = nullptr;
    for (const Source& source : model_.tables[column.table].sources) {
      if (!source.columns.contains(measure.column)) continue;
      if (detail == nullptr) detail = &source;
      if (out_of_reach(source) != nullptr || !can_shift(source, measure)) continue;
      if (&source != detail && !rolls_up && !has_same_grain(source, measure)) continue;
      if (best == nullptr || best == detail || size_of(model_, source) < size_of(model_, *best))
        best = &source;
    }
    if (best != nullptr) return best;
    if (detail == nullptr) throw Mistake(fmt::format("no source has {}", column.name), 0);
    if (const Expr* missing = out_of_reach(*detail))
      refuse(*missing, fmt::format("{} is not known by {}", column.name, missing->text));
    throw Mistake(fmt::format("{} is not known by the period that it is shifted by", column.name),
                  0);
  }

  /// A dimension's own source has all its members; a fact's, only those that occur.
  const Source* source_of_attributes() const {
    for (const bool of_dimension : {true, false}) {
      const Source* best = nullptr;
      for (const LogicalTable& table : model_.tables) {
        for (const Source& source : table.sources) {
          if (table.levels.empty() == of_dimension || out_of_reach(source) != nullptr) continue;
          if (best == nullptr || size_of(model_, source) < size_of(model_, *best)) best = &source;
        }
      }
      if (best != nullptr) return best;
    }
    std::vector<std::string_view> names;
    names.reserve(attributes_.size());
    for (const Expr& attribute : attributes_) names.push_back(attribute.text);
    refuse(attributes_.back(), fmt::format("no source relates {}", fmt::join(names, " and ")));
  }

  const Model& model_;
  const Request& request_;
  std::vector<Expr> attributes_;
};

}  // namespace

std::optional<Path> find_path(const Model& model, const Source& source, ColumnId attribute) {
  const LogicalTable& dimension = model.tables[model.columns[attribute].table];
  if (source.columns.contains(attribute)) return Path{attribute};
  if (source.history == model.columns[attribute].table) return Path{};
  for (const LogicalTable::Level& level : dimension.levels) {
    if (!source.columns.contains(level.key) || !determines(model, level.key, attribute)) continue;
    if (dimension.is_calendar) return Path{level.key};
    for (const Source& lookup : dimension.sources) {
      if (lookup.columns.contains(level.key) && lookup.columns.contains(attribute))
        return Path{level.key, &lookup};
    }
  }
  return std::nullopt;
}

bool is_summary(const Model& model, const Source& source, ColumnId measure) {
  const std::vector<Source>& sources = model.tables[model.columns[measure].table].sources;
  return std::any_of(sources.data(), &source,
                     [&](const Source& earlier) { return earlier.columns.contains(measure); });
}

std::vector<Branch> navigate(const Model& model, const Request& request) {
  return Navigator(model, request).navigate();
}

std::optional<Period> finest_period(const Model& model, size_t calendar,
                                    std::span<const Expr> exprs) {
  std::optional<Period> finest;
  for (const Expr& attribute : attributes_in(exprs)) {
    const Column& column = model.columns[attribute.index];
    if (column.table == calendar) finest = std::max(finest, {static_cast<Period>(column.level)});
  }
  return finest;
}

}  // namespace trawl::semantic
