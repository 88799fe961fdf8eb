// Compiles a lookup: through an index where its collection is used many times, and otherwise as a
// scan with a test for each key.

#include <algorithm>

#include "builtins/index_search.h"
#include "exec/compiler.h"
#include "exec/control_nodes.h"
#include "exec/field_nodes.h"
#include "exec/hot_list_node.h"
#include "exec/index.h"
#include "exec/reuse_nodes.h"
#include "exec/value_nodes.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::exec {
namespace {

using plan::Expr;
using plan::IndexKind;
using plan::Op;

IndexKind kind_of(const Expr& index) { return static_cast<IndexKind>(index.index); }

/// Whether the one key of an index is the element itself.
bool is_by_element(const Expr& index) {
  return kind_of(index) == IndexKind::kEqual && index.args.size() == 2 &&
         index.args[1]->is(Op::kVariable) && index.args[1]->variable == index.variable;
}

/// Whether two hash lookups are in the same table of the network, or constant, by the same fields.
bool share_an_index(const Expr& one_lookup, const Expr& other_lookup) {
  const Expr& one = *one_lookup.args[0];
  const Expr& other = *other_lookup.args[0];
  const auto same = [&](const Expr* a, const Expr* b) {
    while (a->is(Op::kField) && b->is(Op::kField) && a->index == b->index) {
      a = a->args[0];
      b = b->args[0];
    }
    if (a->is(Op::kVariable) && b->is(Op::kVariable)) {
      return a->variable == one.variable && b->variable == other.variable;
    }
    return a->op == b->op &&
           (a->is(Op::kNetwork) || (a->is(Op::kConstant) && a->index == b->index));
  };
  return one_lookup.index == other_lookup.index && kind_of(one) == IndexKind::kEqual &&
         kind_of(other) == IndexKind::kEqual && std::ranges::equal(one.args, other.args, same);
}

}  // namespace

/// Whether a lookup's collection is new each time, so that an index would be used only once.
bool Compiler::is_scan(const Expr& expr, int loops) const {
  return expr.is(Op::kLookup) && scopes_.level(*expr.args[0]) >= loops;
}

/// The index is built where its collection is known, outside the loops that use it.
NodePtr Compiler::shared_index(const Expr& lookup, int loops) {
  for (const auto& [earlier, node] : indexes_) {
    if (share_an_index(*earlier, lookup)) return node;
  }
  const Expr& index = *lookup.args[0];
  const Variable* anchor = scopes_.anchor(index);
  Flow flow = unlimited_flow_of(*index.args[0], loops);
  flow.reads_outside = anchor != nullptr;
  NodePtr built =
      once_per_anchor(anchor, compile_index(std::move(flow), lookup, index.args.size() - 1, loops));
  if (anchor == nullptr) indexes_.emplace_back(&lookup, built);
  return built;
}

NodePtr Compiler::compile_lookup(const Expr& lookup, int loops) {
  NodePtr index = shared_index(lookup, loops);
  Nodes values;
  for (const Expr* value : std::span(lookup.args).subspan(1)) {
    values.push_back(compile_compared(*value, loops));
  }
  return lookup_node(std::move(index), std::move(values));
}

/// An index over the elements of a flow, by the first `key_count` keys of a lookup.
NodePtr Compiler::compile_index(Flow flow, const Expr& lookup, size_t key_count, int loops) {
  const Expr& index = *lookup.args[0];
  const Variable* element = resolve(index.variable);
  const std::span<Expr* const> keys = std::span(index.args).subspan(1, key_count);
  Nodes outputs = compile_all(keys, loops + 1);
  if (kind_of(index) == IndexKind::kContaining) {
    outputs[0] = present_node(outputs[0], "this subnet is null", keys[0]->place);
  }
  outputs.push_back(path_node(element));
  for (size_t i = 0; i < flow.elements.size(); ++i) {
    Branch& branch = flow.pipeline.branches[i];
    branch.stages.push_back({Stage::Kind::kBind, element, node_of(flow.elements[i])});
    branch.outputs = outputs;
  }
  const bool hashed = kind_of(index) == IndexKind::kEqual;
  Aggregation aggregation = aggregation_of(
      std::move(flow), hashed ? "build hash index of" : "build prefix index of", &index);
  for (const Expr* key : keys) {
    if (hashed) {
      aggregation.keys.push_back(key->type);
    } else {
      aggregation.measures.push_back({Keep::kAll, key->type});
    }
  }
  aggregation.measures.push_back({Keep::kAll, element->type});
  return index_node(std::move(aggregation), kind_of(index), lookup.args[1]->type,
                    lookup.index == plan::kNarrowing);
}

void Compiler::add_scan(Flow& flow, const Expr& loop, const Variable* variable, const Expr& lookup,
                        int loops) {
  const Expr& index = *lookup.args[0];
  aliases_[index.variable] = variable;
  add_loop(flow, loop, variable, *index.args[0], loops);
  if (NodePtr found = find_by_key(lookup))
    flow.pipeline.branches[0].stages.back().found = std::move(found);
  // The test that follows does all that a narrowing lookup is there for.
  if (lookup.index == plan::kNarrowing) return;
  if (loops > 0 && flow.pipeline.branches.size() == 1)
    index_when_hot(flow.pipeline.branches[0].stages, lookup, loops);
  for (size_t i = 1; i < index.args.size(); ++i) {
    const StepId step = add_step("match", index.args[i]);
    flow.add(filter(compile_match(lookup, i, loops), *index.args[i], step));
  }
}

/// What the primary index has for a lookup of devices by a literal name; null for any other.
NodePtr Compiler::find_by_key(const Expr& lookup) {
  const Expr& index = *lookup.args[0];
  const Expr& key = *index.args[1];
  const Expr& name = *lookup.args[1];
  const auto reads = [](const Expr& expr, Op owner, std::string_view field) {
    return expr.is(Op::kField) && expr.args[0]->is(owner) &&
           expr.args[0]->type->fields[expr.index].name == field;
  };
  if (&view_ == &no_snapshot() || kind_of(index) != IndexKind::kEqual || !name.is(Op::kLiteral) ||
      !reads(*index.args[0], Op::kNetwork, "devices") || !reads(key, Op::kVariable, "name") ||
      key.args[0]->variable != index.variable) {
    return nullptr;
  }
  const builtins::IndexTest test{"==", name.type, plan_.slots[name.index].value};
  return constant_node(builtins::search_index(view_, "devices.name", {&test, 1}, arena_));
}

/// Whether key number `i` of the element matches.
NodePtr Compiler::compile_match(const Expr& lookup, size_t i, int loops) {
  const Expr& index = *lookup.args[0];
  const Expr& value = *lookup.args[i];
  Operand key{compile(*index.args[i], loops + 1), index.args[i]->type};
  Operand sought{compile_compared(value, loops), value.type};
  if (!plan::is_path(value) && !value.is(Op::kLiteral)) {
    sought.node = once_per_anchor(scopes_.anchor(value), sought.node);
  }
  if (kind_of(index) == IndexKind::kEqual)
    return test("==", {"T", "T"}, {key, sought}, lookup.place);
  if (kind_of(index) == IndexKind::kContaining) std::swap(key, sought);
  return test("in", {to_string(key.type), "IpSubnet"}, {key, sought}, lookup.place);
}

/// A join may well come back to the same stored lists, as a walk down the tree never does.
void Compiler::index_when_hot(std::vector<Stage>& stages, const Expr& lookup, int loops) {
  const Expr& index = *lookup.args[0];
  if (!plan::is_path(*index.args[0]) || walked_.contains(stages.back().variable) ||
      kind_of(index) != IndexKind::kEqual || plan::free_variables(*index.args[1]).size() > 1 ||
      !plan::is_path(*lookup.args[1])) {
    return;
  }
  const Variable* list = new_variable(index.type);
  ++depth_;
  NodePtr built =
      compile_index(flow_over(list, "scan a list that is searched often"), lookup, 1, loops);
  --depth_;
  NodePtr& lists = stages.back().value;
  lists = hot_list_node(lists, list, std::move(built), compile(*lookup.args[1], loops), states_++);
  // The loop before must not go straight past that.
  if (stages.size() > 1) stages.end()[-2].straight_to.clear();
}

/// `isEmpty` of a lookup of a list's own elements, which is what `in` became. A list that turns out
/// short is searched directly. Null for any other lookup.
NodePtr Compiler::compile_absence(const Expr& lookup, int loops) {
  constexpr Word kShortList = 96;
  const Expr& list = *lookup.args[0]->args[0];
  const Expr& sought = *lookup.args[1];
  if (!is_by_element(*lookup.args[0]) || !plan::is_path(list) || !plan::is_path(sought))
    return nullptr;
  const Place place = lookup.place;
  const TypeRef integer = scalar_type(TypeKind::kInteger);
  const Operand items{compile(list, loops), list.type};
  const NodePtr length = once_per_anchor(
      scopes_.anchor(list), call(plan::builtin_named("length", {"Coll"}), {items}, integer, place));
  const NodePtr is_short =
      test("<=", {"T", "T"}, {{length, integer}, {constant_node(kShortList), integer}}, place);
  const NodePtr found =
      test("in", {"T", "Coll"}, {{compile(sought, loops), sought.type}, items}, place);
  return cases_node(
      {{is_short, place, test("!", {"Bool"}, {{found, scalar_type(TypeKind::kBool)}}, place)}},
      test("isEmpty", {"Coll"}, {{compile(lookup, loops), lookup.type}}, place));
}

NodePtr Compiler::test(std::string_view name, std::initializer_list<std::string_view> parameters,
                       const std::vector<Operand>& operands, Place place) {
  return call(plan::builtin_named(name, parameters), operands, scalar_type(TypeKind::kBool), place);
}

NodePtr Compiler::once_per_anchor(const Variable* anchor, NodePtr node) const {
  return anchor == nullptr ? once_per_run_node(std::move(node))
                           : once_per_binding_node(resolve(anchor), std::move(node));
}

}  // namespace trawl::exec
