#include "optimizer/pushdown/remote_reads.h"

#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::optimizer {
namespace {

/// It has no kernel, since it has to wait: see exec/fetch_node.h. A source that fails is like a
/// damaged snapshot, and does not count against totality.
constexpr builtins::Builtin kFetch{
    .signature = "_fetch(request: Pattern<T>, values: V) -> List<T>",
    .doc = "The rows that a source gives for a request.",
    .cost = builtins::Cost::kLarge,
    .reads_environment = true,
};

}  // namespace

RemoteReads::RemoteReads(PassContext& context)
    : plan_(context.plan), tables_(dynamic_cast<const remote::Tables*>(context.options.catalog)) {}

void RemoteReads::note(const Expr& binding) {
  if (binding.is(Op::kLet) || binding.is(Op::kBind)) values_[binding.variable] = binding.args[0];
}

const Expr& RemoteReads::resolve(const Expr& expr) const {
  const Expr& plain = plan::without_idle_conversions(expr);
  if (plain.is(Op::kVariable) && values_.contains(plain.variable))
    return resolve(*values_.at(plain.variable));
  if (plain.is(Op::kConstant) && plan::is_path(call_of(plain))) return resolve(call_of(plain));
  if (!plain.is(Op::kField)) return plain;
  const Expr& record = resolve(*plain.args[0]);
  return record.is(Op::kRecord) ? resolve(*record.args[plain.index]) : plain;
}

const remote::Table* RemoteReads::table_of(const Expr& expr) const {
  if (expr.type == nullptr || !expr.type->is_collection()) return nullptr;
  const Expr* step = &resolve(expr);
  std::string_view names[3];  // `value`, the extension's, and `extensions`.
  for (std::string_view& name : names) {
    if (!step->is(Op::kField)) return nullptr;
    name = step->args[0]->type->fields[step->index].name;
    step = &resolve(*step->args[0]);
  }
  return step->is(Op::kNetwork) && names[2] == "extensions" ? tables_->remote_table(names[1])
                                                            : nullptr;
}

Expr* RemoteReads::declare(remote::Selection selection, std::vector<Expr*> values, Place place) {
  std::vector<Field> fields;
  for (const Expr* value : values) {
    selection.values.push_back(value->type);
    fields.push_back({fmt::format("p{}", fields.size() + 1), value->type});
  }
  plan::Builder build(plan_, place);
  Expr* request =
      plan_.literal(plan_.types.generic(TypeKind::kPattern, selection.row),
                    make_matcher(plan_.arena(), selection.tables[0]->request(selection)), place);
  Expr* call = build.node(
      Op::kBuiltin, plan_.types.list(selection.row),
      {request, build.node(Op::kRecord, plan_.types.record(std::move(fields)), std::move(values))});
  call->builtin = &kFetch;
  const auto earlier = std::ranges::count_if(
      plan_.declarations, [](const plan::Declaration& one) { return one.body->calls("_fetch"); });
  plan_.declarations.push_back(
      {earlier == 0 ? "fetched" : fmt::format("fetched_{}", earlier + 1), {}, call});
  return build.node(Op::kConstant, call->type, {},
                    static_cast<uint32_t>(plan_.declarations.size() - 1));
}

std::string_view RemoteReads::text_of(const Expr& constant) const {
  return unbox<Matcher>(plan_.slots[call_of(constant).args[0]->index].value)->text();
}

void fetch_tables(PassContext& context) {
  RemoteReads reads(context);
  if (!reads.are_possible()) return;
  std::unordered_map<const remote::Table*, const Expr*> fetched;
  for (const plan::Body& body : plan::bodies(context.plan)) {
    plan::for_each_node(*body.expr, [&](Expr& expr) {
      reads.note(expr);
      const remote::Table* table = expr.is(Op::kField) ? reads.table_of(expr) : nullptr;
      if (table == nullptr) return;
      const Expr*& rows = fetched[table];
      if (rows == nullptr) rows = reads.declare(table->everything(), {}, expr.place);
      plan::become(expr, rows);
    });
  }
}

}  // namespace trawl::optimizer
