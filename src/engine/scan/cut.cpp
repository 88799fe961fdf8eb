#include "engine/scan/cut.h"

#include <algorithm>

#include "engine/scan/row_codec.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::engine {
namespace {

using plan::Expr;
using plan::Op;
using plan::Reduction;

Reduction reduction_of(const Expr& aggregate) { return static_cast<Reduction>(aggregate.index); }

/// Of equal composites it matters which is kept.
bool merges(const Expr* aggregate) {
  return reduction_of(*aggregate) != Reduction::kCollect &&
         aggregate->variable->type->orders_as_words();
}

class Cut {
 public:
  explicit Cut(plan::Plan& plan) : plan_(plan), search_(plan), build_(plan, plan.main->place) {}

  /// Returns whether the query can be cut.
  bool find() {
    query_ = &search_.unwrap(*plan_.main);
    if (query_->is(Op::kLimit)) {
      limit_ = query_;
      query_ = &search_.unwrap(*limit_->args[0]);
    }
    // A part could meet an error in a record that one machine stops short of.
    if (!query_->is(Op::kComprehension) || (limit_ != nullptr && !plan::is_sorted(*query_)))
      return false;
    if (!find_first_loop()) return false;
    std::vector<Expr*>& parts = query_->args;
    boundary_ =
        std::ranges::find_if(
            parts, [](const Expr* part) { return part->is(Op::kGroup) || part->is(Op::kSelect); }) -
        parts.begin();
    return std::ranges::all_of(sent(),
                               [](Expr* const* value) { return can_encode((*value)->type); });
  }

  Driver to_part() {
    Expr* position = build_.node(Op::kBuiltin, integer(), {build_.use(record_)});
    position->builtin = builtins::find_builtins("_position")[0];
    std::vector<Expr*> row = {position};
    for (Expr** value : sent()) row.push_back(*value);
    std::vector<Expr*> parts(query_->args.begin(),
                             query_->args.begin() + static_cast<ptrdiff_t>(boundary_));
    if (is_reduced()) parts.push_back(reduce(row));

    Expr* record = build_.node(Op::kRecord, row_type(), row);
    Expr* part = build_.comprehension(std::move(parts), record);
    if (limit_ != nullptr && boundary().is(Op::kSelect) && !plan::is_distinct(*query_))
      part = keep_first(part);
    // What wraps the query stays, since it may bind names that this reads.
    Expr& whole = limit_ != nullptr ? *limit_ : *query_;
    whole = *part;
    retype(*plan_.main, whole);
    plan_.primary_key = {};
    return search_.drivers()[0];
  }

  uint32_t to_merge() {
    const TypeRef type = row_type();
    const plan::Variable* row = plan_.variable("row", type);
    const bool reduced = is_reduced();
    for (size_t column = 1; Expr * *value : sent())
      *value = build_.field(build_.use(row), column++);
    for (Expr* aggregate : reduced ? aggregates() : std::span<Expr*>()) {
      if (reduction_of(*aggregate) == Reduction::kCount)
        aggregate->index = static_cast<uint32_t>(Reduction::kSum);
    }
    Expr* rows = plan_.literal(plan_.types.list(type), empty_list(), query_->place);
    plan_.slots.back().opaque = true;
    std::vector<Expr*>& parts = query_->args;
    parts.erase(parts.begin(), parts.begin() + static_cast<ptrdiff_t>(boundary_));
    parts.insert(parts.begin(), build_.binding(Op::kForeach, row, rows));
    return rows->index;
  }

 private:
  static TypeRef integer() { return scalar_type(TypeKind::kInteger); }

  Expr& boundary() const { return *query_->args[boundary_]; }
  std::span<Expr*> aggregates() const {
    return boundary().is(Op::kGroup) ? std::span(boundary().args).subspan(1) : std::span<Expr*>();
  }

  /// `foreach x in (foreach ... select e)` becomes `foreach ... let x = e`, until it is over a set.
  bool find_first_loop() {
    std::vector<Expr*>& parts = query_->args;
    const auto loop = std::ranges::find_if(
        parts, [](const Expr* part) { return !part->is(Op::kBind) && !part->is(Op::kWhere); });
    if (!(*loop)->is(Op::kForeach)) return false;
    Expr& source = *(*loop)->args[0];
    record_ = (*loop)->variable;
    const Expr& inner = search_.unwrap(source);
    if (&inner != &plan::without_idle_conversions(source)) return false;
    if (search_.drive_set(source)) return true;
    if (!inner.is(Op::kComprehension) || plan::is_distinct(inner) || plan::is_sorted(inner) ||
        std::ranges::count(inner.args, Op::kGroup, &Expr::op) > 0)
      return false;
    *loop = build_.binding(Op::kBind, record_, plan::select_of(inner).args[0]);
    parts.insert(loop, inner.args.begin(), inner.args.end() - 1);
    return find_first_loop();
  }

  /// The places of the values that cross the boundary: a group's key and what its aggregates take,
  /// or else what is selected and its sort keys.
  std::vector<Expr**> sent() const {
    std::vector<Expr**> values = {boundary().args.data()};
    for (Expr* part : std::span(boundary().args).subspan(1)) values.push_back(part->args.data());
    return values;
  }

  /// Whether a part sends one row for each group, or for each distinct value.
  bool is_reduced() const {
    return boundary().is(Op::kGroup) ? std::ranges::all_of(aggregates(), merges)
                                     : plan::is_distinct(*query_) && !plan::is_sorted(*query_);
  }

  TypeRef row_type() const {
    std::vector<Field> fields = {{"position", integer()}};
    for (Expr** value : sent())
      fields.push_back({"v" + std::to_string(fields.size()), (*value)->type});
    for (size_t i = 0; is_reduced() && i < aggregates().size(); ++i)
      fields[i + 2].type = aggregates()[i]->variable->type;
    return plan_.types.record(std::move(fields));
  }

  /// Groups the rows by their first value, and makes `row` that of a group.
  Expr* reduce(std::vector<Expr*>& row) {
    const auto bind = [&](Op op, Expr*& value, TypeRef type, Reduction reduction) {
      Expr* binding = build_.binding(op, plan_.variable("sent", type), value);
      binding->index = static_cast<uint32_t>(reduction);
      value = build_.use(binding->variable);
      return binding;
    };
    Expr* group = bind(Op::kGroup, row[1], row[1]->type, {});
    group->args.push_back(bind(Op::kAggregate, row[0], integer(), Reduction::kMin));
    for (size_t column = 2; const Expr* aggregate : aggregates()) {
      group->args.push_back(
          bind(Op::kAggregate, row[column++], aggregate->variable->type, reduction_of(*aggregate)));
    }
    return group;
  }

  /// Only a part's first rows can be among the first of all.
  Expr* keep_first(Expr* part) {
    Expr& select = plan::select_of(*part);
    for (const Expr* key : std::span(boundary().args).subspan(1))
      select.args.push_back(plan::Copier(plan_).copy(*key));
    return build_.node(Op::kLimit, part->type, {part, limit_->args[1]});
  }

  static void retype(Expr& wrapper, const Expr& inner) {
    if (&wrapper == &inner) return;
    if (!wrapper.is(Op::kLet)) {
      const bool holds_inner = wrapper.args[0] == &inner;
      plan::become(wrapper, wrapper.args[0]);
      if (!holds_inner) retype(wrapper, inner);
      return;
    }
    wrapper.type = inner.type;
    retype(*wrapper.args[1], inner);
  }

  plan::Plan& plan_;
  DriverSearch search_;
  plan::Builder build_;
  Expr* limit_ = nullptr;
  Expr* query_ = nullptr;
  const plan::Variable* record_ = nullptr;
  size_t boundary_ = 0;  ///< The first `group`, or else the `select`.
};

}  // namespace

std::optional<Driver> cut_to_part(plan::Plan& plan) {
  Cut cut(plan);
  return cut.find() ? std::optional(cut.to_part()) : std::nullopt;
}

std::optional<uint32_t> cut_to_merge(plan::Plan& plan) {
  Cut cut(plan);
  return cut.find() ? std::optional(cut.to_merge()) : std::nullopt;
}

}  // namespace trawl::engine
