#include "optimizer/pushdown/remote_loop.h"

#include "optimizer/pushdown/join_keys.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::optimizer {
namespace {

using plan::Reduction;
using remote::Aggregate;

constexpr size_t kMostTables = 8;
constexpr size_t kMostConditions = 50;

Aggregate aggregate_of(const Expr& reducer) {
  constexpr Aggregate kByReduction[] = {Aggregate::kNone, Aggregate::kCount, Aggregate::kSum,
                                        Aggregate::kMin, Aggregate::kMax};
  return kByReduction[reducer.index];
}

}  // namespace

RemoteLoop::RemoteLoop(PassContext& context, RemoteReads& reads, Expr& comprehension,
                       size_t position, Expr* consumer, std::vector<const Expr*> scope)
    : context_(context),
      plan_(context.plan),
      reads_(reads),
      comprehension_(comprehension),
      parts_(comprehension.args),
      position_(position),
      loop_(*parts_[position]),
      consumer_(consumer),
      scope_(std::move(scope)),
      translator_(plan_, reads) {}

Expr& RemoteLoop::push() {
  add_loop(loop_);
  const bool whole = take_qualifiers();
  const bool groups = parts_[end()]->is(Op::kGroup);
  if (!whole || !(groups ? take_group() : take_reduction())) {
    if (whole && !groups && !plan::is_distinct(comprehension_) && take_sort()) take_limit();
    take_keys();
    take_columns();
  }
  selection_.tables = translator_.tables;
  std::vector<Expr*> values(translator_.values.size());
  std::ranges::transform(translator_.values, values.begin(),
                         [&](const Expr* value) { return plan::Copier(plan_).copy(*value); });
  loop_.args[0] = reads_.declare(std::move(selection_), std::move(values), loop_.place);
  context_.fired(loop_, "sends {}", reads_.text_of(*loop_.args[0]));
  return reads_.call_of(*loop_.args[0]);
}

size_t RemoteLoop::end() const {
  size_t at = position_;
  while (!parts_[at]->is(Op::kGroup) && !parts_[at]->is(Op::kSelect)) ++at;
  return at;
}

void RemoteLoop::add_loop(const Expr& loop) {
  translator_.rows.push_back(loop.variable);
  translator_.tables.push_back(reads_.table_of(*loop.args[0]));
}

/// A filter that the source takes cannot raise, so it may overtake any other qualifier.
bool RemoteLoop::take_qualifiers() {
  const auto is_let = [](const Expr* part) { return part->is(Op::kBind); };
  bool whole = std::ranges::all_of(std::span(parts_).first(position_), is_let);
  bool adjacent = true;
  for (size_t at = position_ + 1; at < end();) {
    const Expr& part = *parts_[at];
    if (part.is(Op::kForeach)) adjacent = adjacent && take_join(at);
    if (part.is(Op::kForeach) ? adjacent : part.is(Op::kWhere) && take_filter(*part.args[0])) {
      parts_.erase(parts_.begin() + static_cast<ptrdiff_t>(at));
    } else {
      whole = is_let(parts_[at++]) && whole;
    }
  }
  return whole;
}

bool RemoteLoop::take_filter(const Expr& condition) {
  std::optional<Term> term = selection_.conditions.size() < kMostConditions
                                 ? translator_.condition(condition)
                                 : std::nullopt;
  if (term) {
    translator_.assume(*term);
    selection_.conditions.push_back(std::move(*term));
    return true;
  }
  const auto is_row = [&](const Variable* v) {
    return std::ranges::count(translator_.rows, v) > 0;
  };
  if (context_.explaining() && std::ranges::all_of(plan::free_variables(condition), is_row)) {
    context_.declined(condition,
                      "{} runs in Trawl: it can raise an error, or the source would not give it "
                      "the same meaning",
                      condition);
  }
  return false;
}

/// Only on an equality that null cannot meet, since no other lets a database hash or search.
bool RemoteLoop::take_join(size_t position) {
  const remote::Table* table = reads_.table_of(*parts_[position]->args[0]);
  const remote::Table& first = *translator_.tables[0];
  const size_t index = translator_.tables.size();
  if (table == nullptr || table->source != first.source || !first.features.joins ||
      !table->ordered || !first.ordered || index == kMostTables) {
    return false;
  }
  Translator trial = translator_;
  trial.rows.push_back(parts_[position]->variable);
  trial.tables.push_back(table);
  const auto links = [&](const Expr* part) {
    const auto term = part->is(Op::kWhere) ? trial.condition(*part->args[0]) : std::nullopt;
    if (!term) return false;
    trial.assume(*term);
    if (term->kind != Term::kCompare || term->op != "==") return false;
    const Term& a = term->args[0];
    const Term& b = term->args[1];
    return a.kind == Term::kColumn && b.kind == Term::kColumn &&
           (a.table == index) != (b.table == index) && !(a.nullable && b.nullable);
  };
  if (std::ranges::none_of(std::span(parts_).first(end()).subspan(position), links)) return false;
  add_loop(*parts_[position]);
  return true;
}

/// The test stays, so the keys need only be all that could match.
void RemoteLoop::take_keys() {
  if (!translator_.features().lists) return;
  for (size_t at = position_ + 1; at < end(); scope_.push_back(parts_[at++])) {
    const Expr& test = *parts_[at]->args[0];
    if (!parts_[at]->is(Op::kWhere) || !test.calls("==")) continue;
    for (const size_t side : {0, 1}) {
      const auto column = Translator(translator_).value(*test.args[side]);
      if (!column || column->kind != Term::kColumn || column->type == TypeKind::kFloat) continue;
      const Expr* keys = list_keys(plan_, reads_, scope_, *test.args[1 - side]);
      if (keys == nullptr || !keys->type->element->is(column->type)) continue;
      selection_.keys = Term{Term::kIn, {*column, {.index = translator_.values.size()}}};
      translator_.values.push_back(keys);
      return;
    }
  }
}

bool RemoteLoop::take_group() {
  const size_t at = end();
  const Expr& group = *parts_[at];
  const Expr& key = reads_.resolve(*group.args[0]);
  const size_t keys = key.is(Op::kRecord) ? key.args.size() : 1;
  const size_t known = translator_.values.size();
  bool taken = translator_.features().groups && keys > 0;
  for (size_t i = 0; taken && i < keys; ++i) {
    taken = key.is(Op::kRecord)
                ? add_output(*key.args[i], Aggregate::kNone, key.type->fields[i].name)
                : add_output(key, Aggregate::kNone, group.variable->name);
  }
  for (const Expr* aggregate : std::span(group.args).subspan(1)) {
    taken = taken && aggregate_of(*aggregate) != Aggregate::kNone &&
            add_output(*aggregate->args[0], aggregate_of(*aggregate), aggregate->variable->name);
  }
  if (!taken) {
    context_.declined(group,
                      "the groups are made in Trawl: a source only counts, sums Integers and finds "
                      "minima and maxima, of values that it compares as Trawl does");
    translator_.values.resize(known);
    selection_.outputs.clear();
    fields_.clear();
    return false;
  }
  selection_.grouped = true;
  selection_.ordered = !is_sorted_by_key(at);
  name_row();
  plan::Builder build(plan_, group.place);
  std::vector<Expr*> parts(keys);
  for (size_t i = 0; i < keys; ++i) parts[i] = output(i);
  std::vector<Expr*> lets = {build.binding(
      Op::kBind, group.variable,
      key.is(Op::kRecord) ? build.node(Op::kRecord, group.variable->type, parts) : parts[0])};
  for (size_t i = 1; i < group.args.size(); ++i)
    lets.push_back(build.binding(Op::kBind, group.args[i]->variable, output(keys + i - 1)));
  const auto gap = parts_.erase(parts_.begin() + static_cast<ptrdiff_t>(position_ + 1),
                                parts_.begin() + static_cast<ptrdiff_t>(at + 1));
  parts_.insert(gap, lets.begin(), lets.end());
  return true;
}

/// Whether the order in which the groups first appear is lost anyway.
bool RemoteLoop::is_sorted_by_key(size_t group) const {
  const Variable* key = parts_[group]->variable;
  if (plan::is_distinct(comprehension_) ||
      std::ranges::count(std::span(parts_).subspan(group), Op::kGroup, &Expr::op) > 1) {
    return false;
  }
  const auto is_key = [&](const Expr& expr) {
    return expr.is(Op::kVariable) && expr.variable == key;
  };
  std::set<uint32_t> fields;
  for (const Expr* sort : std::span(plan::select_of(comprehension_).args).subspan(1)) {
    const Expr& value = reads_.resolve(*sort->args[0]);
    if (is_key(value)) return true;
    if (value.is(Op::kField) && is_key(*value.args[0])) fields.insert(value.index);
  }
  return !fields.empty() && fields.size() == key->type->fields.size();
}

/// The reduction stays, over the one row that the source gives.
bool RemoteLoop::take_reduction() {
  if (consumer_ == nullptr || !consumer_->is(Op::kReduce) || !translator_.features().groups ||
      plan::is_distinct(comprehension_) || plan::is_sorted(comprehension_)) {
    return false;
  }
  const Aggregate aggregate = aggregate_of(*consumer_);
  const Expr& value = *plan::select_of(comprehension_).args[0];
  if (aggregate == Aggregate::kNone ||
      (aggregate == Aggregate::kSum &&
       Translator(translator_).value(value).value_or(Term()).nullable) ||
      !add_output(value, aggregate, "result")) {
    return false;
  }
  fields_[0].nullable = aggregate == Aggregate::kMin || aggregate == Aggregate::kMax;
  selection_.grouped = true;
  name_row();
  parts_.resize(position_ + 1);
  consumer_->args[0] = &comprehension_;
  plan::become(comprehension_, plan::Builder(plan_, loop_.place).comprehension(parts_, output(0)));
  if (aggregate == Aggregate::kCount) consumer_->index = static_cast<uint32_t>(Reduction::kSum);
  return true;
}

/// Returns whether the rows now come in their final order.
bool RemoteLoop::take_sort() {
  std::vector<Expr*>& select = plan::select_of(comprehension_).args;
  const size_t known = translator_.values.size();
  for (const Expr* key : std::span(select).subspan(1)) {
    auto term = translator_.features().sorts ? translator_.value(*key->args[0]) : std::nullopt;
    if (!term) {
      context_.declined(*key, "sorted in Trawl: the source would not order {} alike",
                        *key->args[0]);
      translator_.values.resize(known);
      selection_.sort.clear();
      return false;
    }
    selection_.sort.push_back({std::move(*term), key->index != 0});
  }
  select.resize(1);
  return true;
}

void RemoteLoop::take_limit() {
  if (consumer_ == nullptr || !consumer_->is(Op::kLimit) || !translator_.features().limits) return;
  const Expr& count = *consumer_->args[1];
  if (count.is(Op::kLiteral) && !plan_.rely_on(count, plan::Trait::kNegative))
    selection_.limit = translator_.value(count);
}

void RemoteLoop::take_columns() {
  // What only the source needed must not keep its columns in the request.
  for (size_t at = end(); at-- > position_ + 1;) {
    const auto reads = [&](const Expr* part) { return plan::reads(*part, parts_[at]->variable); };
    if (parts_[at]->is(Op::kBind) && std::ranges::none_of(std::span(parts_).subspan(at + 1), reads))
      parts_.erase(parts_.begin() + static_cast<ptrdiff_t>(at));
  }
  for (Expr* part : std::span(parts_[end()]->args).subspan(1)) {
    if (part->is(Op::kAggregate) && aggregate_of(*part) == Aggregate::kCount &&
        translator_.row_of(*part->args[0])) {
      part->args[0] = plan::Builder(plan_, part->place).boolean(true);
    }
  }
  const std::span<Expr*> rest = std::span(parts_).subspan(position_ + 1);
  std::set<std::pair<size_t, size_t>> read;
  for (const Expr* part : rest) find_columns(*part, read);
  // Rows that agree in all that is read give nothing that `distinct` would keep.
  selection_.grouped = translator_.features().groups && !read.empty() &&
                       parts_[end()]->is(Op::kSelect) && plan::is_distinct(comprehension_);
  for (const auto& [table, index] : read) {
    const Field& field = translator_.tables[table]->row->fields[index];
    selection_.outputs.push_back({translator_.column(table, index)});
    selection_.grouped = selection_.grouped && translator_.tables[table]->comparable[index];
    add_field(field.name, field.type, selection_.outputs.back().term.nullable);
  }
  name_row();
  for (Expr* part : rest) redirect(*part);
}

bool RemoteLoop::add_output(const Expr& value, Aggregate aggregate, const std::string& name) {
  const bool counts = aggregate == Aggregate::kCount;
  if (aggregate == Aggregate::kSum && !value.type->is(TypeKind::kInteger)) return false;
  std::optional<Term> term = counts ? Term() : translator_.value(value);
  if (!term) return false;
  add_field(name, counts ? scalar_type(TypeKind::kInteger) : value.type,
            term->nullable && aggregate != Aggregate::kSum);
  selection_.outputs.push_back({std::move(*term), aggregate});
  return true;
}

void RemoteLoop::add_field(std::string name, TypeRef type, bool nullable) {
  while (std::ranges::count(fields_, name, &Field::name) > 0) name += '_';
  fields_.push_back({std::move(name), type, nullable});
}

void RemoteLoop::find_columns(const Expr& expr, std::set<std::pair<size_t, size_t>>& read) const {
  if (const auto table = translator_.row_of(expr.is(Op::kField) ? *expr.args[0] : expr)) {
    for (size_t i = 0; i < translator_.tables[*table]->comparable.size(); ++i) {
      if (!expr.is(Op::kField) || i == expr.index) read.emplace(*table, i);
    }
    return;
  }
  for (const Expr* arg : expr.args) find_columns(*arg, read);
}

/// Makes what read the loops' old variables read the new one.
void RemoteLoop::redirect(Expr& expr) {
  const auto table = translator_.row_of(expr.is(Op::kField) ? *expr.args[0] : expr);
  if (!table) {
    for (Expr* arg : expr.args) redirect(*arg);
    return;
  }
  const auto column = [&](size_t index) {
    const auto found = std::ranges::find_if(selection_.outputs, [&](const auto& one) {
      return one.term.table == *table && one.term.index == index;
    });
    return output(found - selection_.outputs.begin());
  };
  const Place place = expr.place;
  if (expr.is(Op::kField)) {
    plan::become(expr, column(expr.index));
  } else if (translator_.tables.size() == 1) {
    expr.variable = loop_.variable;
  } else {
    expr = {Op::kRecord, expr.type};
    for (size_t i = 0; i < expr.type->fields.size(); ++i) expr.args.push_back(column(i));
  }
  expr.place = place;
}

void RemoteLoop::name_row() {
  selection_.row = plan_.types.record(fields_);
  loop_.variable = plan_.variable(loop_.variable->name, selection_.row);
}

Expr* RemoteLoop::output(size_t index) {
  plan::Builder build(plan_, loop_.place);
  return build.field(build.use(loop_.variable), index);
}

}  // namespace trawl::optimizer
