#include "engine/scan/driver.h"

#include <algorithm>
#include <unordered_set>

#include "engine/sets/keys.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::engine {
namespace {

using plan::Expr;
using plan::Op;

/// In the order of the set.
std::vector<Word> chosen_records(const std::string& path, const RecordChoice& choice,
                                 const View& view) {
  const ColumnId set = *find_column(view, path);
  const uint32_t end = std::min(choice.end, view.info(set).rows);
  std::vector<Word> records;
  if (choice.keys && path == "devices") {
    for (const std::string& key : *choice.keys) records.push_back(find_record(view, path, key));
    std::erase_if(records, [&](Word record) {
      return record == kNull || row_of(record) < choice.begin || row_of(record) >= end;
    });
    std::ranges::sort(records);
    records.erase(std::unique(records.begin(), records.end()), records.end());
  } else {
    for (uint32_t row = choice.begin; row < end; ++row) records.push_back(stored_row(set, row));
  }
  if (choice.partitions.is_all() && !choice.keys) return records;
  std::unordered_set<std::string_view> keys;
  if (choice.keys) keys.insert(choice.keys->begin(), choice.keys->end());
  std::erase_if(records, [&](Word record) {
    const std::string_view key = view.facts(record).value_or(RecordFacts()).key;
    return !choice.partitions.has_key(key) || (choice.keys && !keys.contains(key));
  });
  return records;
}

}  // namespace

std::unique_ptr<plan::Plan> with_records(std::shared_ptr<const plan::Plan> plan,
                                         std::span<const Driver> drivers,
                                         const RecordChoice& choice, const View& view) {
  auto bound = std::make_unique<plan::Plan>(std::move(plan));
  for (const auto& [path, slot] : drivers) {
    const std::vector<Word> records = chosen_records(path, choice, view);
    const NewWords list = allocate_list(bound->arena(), records.size());
    std::ranges::copy(records, list.parts.begin());
    bound->slots[slot].value = list.word;
  }
  return bound;
}

bool DriverSearch::drive(Expr& collection) {
  std::vector<Expr*> sets;
  if (!find_sets(collection, sets)) return false;
  for (Expr* set : sets) drive_set(*set);
  return true;
}

Expr& DriverSearch::unwrap(Expr& expr) {
  if (const Expr* value = value_named(expr)) {
    plan::become(expr, plan::Copier(plan_).copy(*value));
    return unwrap(expr);
  }
  if (expr.is(Op::kLet)) {
    values_[expr.variable] = expr.args[0];
    return unwrap(*expr.args[1]);
  }
  return &plan::without_idle_conversions(expr) != &expr || expr.calls("bag") ? unwrap(*expr.args[0])
                                                                             : expr;
}

bool DriverSearch::drive_set(Expr& source) {
  const std::optional<std::string> path = set_path(source);
  if (!path) return false;
  Expr* records =
      plan_.literal(plan_.types.list(scalar_type(TypeKind::kInteger)), empty_list(), source.place);
  plan_.slots.back().opaque = true;
  drivers_.push_back({*path, records->index});
  source = {.op = Op::kBuiltin,
            .type = source.type,
            .place = source.place,
            .args = {plan::detach(plan_, source), records},
            .builtin = builtins::find_builtins("_scan")[0]};
  return true;
}

bool DriverSearch::find_sets(Expr& collection, std::vector<Expr*>& sets) {
  Expr& expr = unwrap(collection);
  if (set_path(expr)) {
    sets.push_back(&expr);
    return true;
  }
  if (expr.is(Op::kComprehension)) return find_in_comprehension(expr, sets);
  if (expr.is(Op::kConvert)) return find_sets(*expr.args[0], sets);
  if (expr.is(Op::kLimit)) return refuse(expr.place, "it has a `limit`");
  if (expr.calls("distinct")) return refuse(expr.place, "it has `distinct`");
  if (!expr.calls("+")) return false;
  const size_t before = sets.size();
  if (find_sets(*expr.args[0], sets) && find_sets(*expr.args[1], sets)) return true;
  sets.resize(before);
  return false;
}

bool DriverSearch::find_in_comprehension(Expr& comprehension, std::vector<Expr*>& sets) {
  const Expr& select = plan::select_of(comprehension);
  const auto group = std::ranges::find(comprehension.args, Op::kGroup, &Expr::op);
  if (group != comprehension.args.end()) return refuse((*group)->place, "it groups its rows");
  if (plan::is_distinct(comprehension)) return refuse(select.place, "it has `distinct`");
  if (plan::is_sorted(comprehension)) return refuse(select.place, "it has `order by`");
  return std::ranges::any_of(comprehension.args, [&](Expr* part) {
    if (part->is(Op::kBind)) values_[part->variable] = part->args[0];
    if (!part->is(Op::kForeach)) return false;
    // Tried on a copy, so that a list which does not drive keeps its name and is made once.
    Expr* source = plan::Copier(plan_).copy(*part->args[0]);
    if (!find_sets(*source, sets)) return false;
    part->args[0] = source;
    return true;
  });
}

std::optional<std::string> DriverSearch::path_of(const Expr& expr) const {
  if (expr.is(Op::kNetwork)) return "";
  if (const Expr* value = value_named(expr)) return path_of(*value);
  const std::optional<std::string> owner =
      expr.is(Op::kField) ? path_of(*expr.args[0]) : std::nullopt;
  if (!owner) return std::nullopt;
  return (owner->empty() ? "" : *owner + '.') + expr.args[0]->type->fields[expr.index].name;
}

std::optional<std::string> DriverSearch::set_path(const Expr& expr) const {
  std::optional<std::string> path = expr.type->is_collection() ? path_of(expr) : std::nullopt;
  if (!path || is_snapshot_set(*path)) return path;
  // Of the extensions, only tables have keys.
  const bool is_table = path->starts_with("extensions.") &&
                        std::ranges::any_of(expr.type->element->fields, &Field::key);
  return is_table ? path : std::nullopt;
}

const Expr* DriverSearch::value_named(const Expr& expr) const {
  if (expr.is(Op::kConstant)) return plan_.declarations[expr.index].body;
  const auto value = expr.is(Op::kVariable) ? values_.find(expr.variable) : values_.end();
  return value != values_.end() ? value->second : nullptr;
}

bool DriverSearch::refuse(Place place, std::string_view reason) {
  if (!obstacle_) obstacle_.emplace(place, reason);
  return false;
}

}  // namespace trawl::engine
