#include <algorithm>

#include "exec/compiler.h"
#include "exec/control_nodes.h"
#include "exec/fetch_node.h"
#include "exec/field_nodes.h"
#include "exec/reuse_nodes.h"
#include "exec/value_nodes.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::exec {
namespace {

using plan::Expr;
using plan::Op;

/// Looking for repeats costs about a quarter of this.
constexpr int kWorthAMemo = 12;
constexpr size_t kMostMemoInputs = 3;

/// Longer lists are looked up through an index, which does not mind boxes.
constexpr size_t kMostTranslatedItems = 64;

bool same_path(const Expr& a, const Expr& b) {
  if (a.op != b.op || a.index != b.index || a.variable != b.variable) return false;
  return !a.is(Op::kField) || same_path(*a.args[0], *b.args[0]);
}

/// Adds the different paths that start at one of `variables`. Fails unless they are a few scalars.
bool find_inputs(const Expr& expr, std::span<const plan::Variable* const> variables,
                 std::vector<const Expr*>& inputs) {
  if (!plan::is_path(expr)) {
    return std::ranges::all_of(
        expr.args, [&](const Expr* arg) { return find_inputs(*arg, variables, inputs); });
  }
  if (std::ranges::count(variables, plan::path_root(expr).variable) == 0) return true;
  if (std::ranges::none_of(inputs, [&](const Expr* input) { return same_path(*input, expr); })) {
    inputs.push_back(&expr);
  }
  return expr.type->orders_as_words() && inputs.size() <= kMostMemoInputs;
}

bool is_concatenation(const Expr& expr) {
  return expr.calls("+") && expr.type->is(TypeKind::kString);
}

void add_pieces(Expr& expr, std::vector<Expr*>& pieces) {
  if (!is_concatenation(expr)) {
    pieces.push_back(&expr);
    return;
  }
  for (Expr* arg : expr.args) add_pieces(*arg, pieces);
}

}  // namespace

/// Network data repeats, so a costly expression runs once for each different input in a batch.
NodePtr Compiler::compile(const Expr& expr, int loops) {
  if (loops == 0 || expr.is(Op::kRecord) || plan::cost_up_to(expr, kWorthAMemo) < kWorthAMemo) {
    return compile_operation(expr, loops);
  }
  std::vector<const Variable*> inner;
  const Variable* anchor = nullptr;
  for (const Variable* variable : plan::free_variables(expr)) {
    if (scopes_.level(variable) == loops) {
      inner.push_back(variable);
    } else if (anchor == nullptr || scopes_.before(anchor, variable)) {
      anchor = variable;
    }
  }
  std::vector<const Expr*> inputs;
  const bool narrower = !inner.empty() && find_inputs(expr, inner, inputs) &&
                        (loops != memo_.loops || inputs.size() < memo_.inputs ||
                         (memo_.anchored && anchor == nullptr));
  if (!narrower) return compile_operation(expr, loops);

  const Memo outer = std::exchange(memo_, {loops, inputs.size(), anchor != nullptr});
  NodePtr value = compile_operation(expr, loops);
  memo_ = outer;
  Nodes nodes;
  for (const Expr* input : inputs) nodes.push_back(compile_path(*input, loops));
  return once_per_input_node(std::move(nodes), resolve(anchor), std::move(value), states_++);
}

Nodes Compiler::compile_all(std::span<Expr* const> exprs, int loops) {
  Nodes nodes;
  for (const Expr* expr : exprs) nodes.push_back(compile(*expr, loops));
  return nodes;
}

NodePtr Compiler::compile_operation(const Expr& expr, int loops) {
  const auto operand = [&](size_t i) { return compile(*expr.args[i], loops); };
  switch (expr.op) {
    case Op::kLiteral: return constant_node(plan_.slots[expr.index].value);
    case Op::kVariable:
    case Op::kField: return compile_path(expr, loops);
    case Op::kConstant: return compile_declaration(expr.index);
    case Op::kNetwork: return network_node();
    case Op::kRecord: return record_node(compile_all(expr.args, loops));
    case Op::kList: return list_node(compile_all(expr.args, loops));
    case Op::kAlternative: return alternative_node(expr.index, operand(0));
    case Op::kIf:
    case Op::kAnd:
    case Op::kOr: return compile_cases(expr, loops);
    case Op::kLet: {
      NodePtr value = operand(0);
      return let_node(expr.variable, std::move(value), operand(1));
    }
    case Op::kWhen: return compile_when(expr, loops);
    case Op::kBuiltin: return compile_builtin(expr, loops);
    case Op::kCall: {
      Nodes arguments = compile_all(expr.args, loops);
      return call_node(plan_.declarations[expr.index].parameters, std::move(arguments),
                       compile_declaration(expr.index));
    }
    case Op::kConvert: return convert_node(operand(0), expr.args[0]->type, expr.type);
    default: break;
  }
  ++depth_;
  NodePtr node =
      expr.is(Op::kReduce) ? compile_reduction(expr, loops) : compile_collection(expr, loops);
  --depth_;
  return node;
}

/// A literal string that the dictionary has becomes its word there, to be compared as one.
NodePtr Compiler::compile_compared(const Expr& expr, int loops) {
  const Expr& value = expr.is(Op::kConstant) ? *plan_.declarations[expr.index].body : expr;
  const Word word = value.is(Op::kLiteral) ? plan_.slots[value.index].value : kNull;
  if (word == kNull) return compile(expr, loops);
  const auto translate = [&](Word text) {
    return text == kNull ? text : view_.find_text(bytes_of(text)).value_or(text);
  };
  if (value.type->is(TypeKind::kString)) return constant_node(translate(word));
  if (!value.type->is_collection() || !value.type->element->is(TypeKind::kString) ||
      boxed_items(word).size() > kMostTranslatedItems) {
    return constant_node(word);
  }
  const NewWords list = allocate_list(arena_, boxed_items(word).size());
  std::ranges::transform(boxed_items(word), list.parts.begin(), translate);
  return constant_node(list.word);
}

NodePtr Compiler::compile_declaration(uint32_t index) {
  if (declarations_[index] != nullptr) return declarations_[index];
  const plan::Declaration& declaration = plan_.declarations[index];
  const bool constant = declaration.parameters.empty();
  const Memo outer = std::exchange(memo_, {});
  NodePtr body = compile(*declaration.body, constant ? 0 : 1);
  memo_ = outer;
  if (constant && !declaration.body->is(Op::kLiteral)) body = once_per_run_node(std::move(body));
  return declarations_[index] = body;
}

NodePtr Compiler::compile_path(const Expr& expr, int loops, bool only_presence) {
  std::vector<FieldRead> fields;
  const Expr* root = &expr;
  for (; root->is(Op::kField); root = root->args[0]) {
    fields.push_back({root->index, root->args[0]->type->fields[root->index].name, root->place});
  }
  std::ranges::reverse(fields);
  if (root->is(Op::kVariable)) {
    return (only_presence ? presence_node : path_node)(resolve(root->variable), std::move(fields));
  }
  NodePtr node = compile(*root, loops);
  for (const FieldRead& field : fields) node = field_node(std::move(node), field);
  return node;
}

NodePtr Compiler::compile_cases(const Expr& expr, int loops) {
  std::vector<Case> cases;
  const auto add = [&](const Expr& condition, const auto& result, bool when) {
    cases.push_back({compile(condition, loops), condition.place, result(), when});
  };
  if (expr.is(Op::kIf)) {
    const Expr* link = &expr;
    for (; link->is(Op::kIf); link = link->args[2]) {
      add(*link->args[0], [&] { return compile(*link->args[1], loops); }, true);
    }
    return cases_node(std::move(cases), compile(*link, loops));
  }
  std::vector<const Expr*> operands;
  const Expr* link = &expr;
  for (; link->is(expr.op); link = link->args[0]) operands.push_back(link->args[1]);
  operands.push_back(link);
  const bool decides = expr.is(Op::kOr);
  const auto decided = [&] { return constant_node(decides ? 1 : 0); };
  for (size_t i = operands.size(); i-- > 1;) add(*operands[i], decided, decides);
  return cases_node(std::move(cases),
                    present_node(compile(*operands[0], loops), kNullCondition, operands[0]->place));
}

NodePtr Compiler::compile_when(const Expr& expr, int loops) {
  NodePtr subject = compile(*expr.args[0], loops);
  std::vector<Arm> arms;
  for (const Expr* arm : std::span(expr.args).subspan(1)) {
    arms.push_back({arm->index, arm->variable, compile(*arm->args[0], loops)});
  }
  return when_node(std::move(subject), expr.args[0]->type, std::move(arms), expr.place);
}

NodePtr Compiler::compile_builtin(const Expr& expr, int loops) {
  if (expr.calls("_fetch")) return fetch_node(plan_, expr, compile(*expr.args[1], loops), fetches_);
  if (expr.calls("isEmpty") && expr.args[0]->is(Op::kLookup)) {
    if (NodePtr absence = compile_absence(*expr.args[0], loops)) return absence;
  }
  if (expr.calls("distinct")) return compile_distinct(expr, loops);
  if (expr.calls("isPresent") && expr.args[0]->is(Op::kField)) {
    const Operand presence{compile_path(*expr.args[0], loops, true), expr.args[0]->type};
    return call(*expr.builtin, {presence}, expr.type, expr.place);
  }
  const builtins::Builtin* builtin = expr.builtin;
  std::vector<Expr*> operands;
  if (is_concatenation(expr)) {
    builtin = &plan::builtin_named("_concat", {"String", "String"});
    for (Expr* arg : expr.args) add_pieces(*arg, operands);
  } else {
    operands = expr.args;
  }
  const bool compares = builtin->totality == builtins::Totality::kAlways || expr.calls("in");
  std::vector<Operand> compiled;
  compiled.reserve(operands.size());
  for (const Expr* operand : operands) {
    compiled.push_back(
        {compares ? compile_compared(*operand, loops) : compile(*operand, loops), operand->type});
  }
  return call(*builtin, compiled, expr.type, expr.place);
}

NodePtr Compiler::call(const builtins::Builtin& builtin, const std::vector<Operand>& operands,
                       TypeRef result, Place place) {
  BuiltinCall made{.builtin = &builtin, .result_type = result, .place = place, .state = states_++};
  for (const auto& [node, type] : operands) {
    made.arguments.push_back(node);
    made.argument_types.push_back(type);
  }
  return builtin_node(std::move(made));
}

}  // namespace trawl::exec
