#include "oracle/reference.h"

#include <algorithm>
#include <map>
#include <optional>

#include "base/error.h"
#include "base/memory_budget.h"
#include "plan/walk.h"
#include "value/compare.h"
#include "value/retain.h"
#include "value/text_form.h"

namespace trawl::testing {
namespace {

using plan::Expr;
using plan::Op;

/// One binding of the variables in scope, the latest first.
struct Binding {
  const plan::Variable* variable;
  Word value;
  const Binding* outer;
};

using Bindings = std::vector<const Binding*>;

class Evaluator {
 public:
  Evaluator(const plan::Plan& plan, const View& view, OnFailure on_failure)
      : plan_(plan),
        view_(view),
        on_failure_(on_failure),
        high_(on_failure == OnFailure::kUseHighValues) {}

  std::vector<std::string> rows() {
    const TypeRef type = plan_.main->type->element;
    std::vector<std::string> texts;
    std::vector<Word> keys;
    for (const Word row : elements(*plan_.main, nullptr)) {
      if (row == kNull) fail("a row is null");
      for (const Word earlier : keys) {
        if (same_key(type, earlier, row)) fail("two rows have one primary key");
      }
      if (!plan_.primary_key.columns.empty()) keys.push_back(row);
      ByteBuffer text;
      append_json(view_, type, row, text);
      texts.emplace_back(text.view());
    }
    return texts;
  }

 private:
  bool same_key(TypeRef type, Word a, Word b) {
    return std::ranges::all_of(plan_.primary_key.columns, [&](uint32_t i) {
      return compare(type->fields[i].type, field_of(view_, a, i, arena_),
                     field_of(view_, b, i, arena_)) == 0;
    });
  }

  int compare(TypeRef type, Word a, Word b) const {
    const std::strong_ordering order = compare_values(view_, type, a, b);
    return static_cast<int>(std::is_gt(order)) - static_cast<int>(std::is_lt(order));
  }

  /// Raises, or else makes up a value.
  Word failure(TypeRef type, std::string_view message) {
    if (on_failure_ == OnFailure::kStop) fail(message);
    return made_up(type, 0);
  }

  Word made_up(TypeRef type, int depth) {
    if (type->is(TypeKind::kString)) return make_bytes(arena_, high_ ? "x" : "");
    if (type->is_collection()) {
      const bool filled = high_ && depth < 2 && !type->element->is(TypeKind::kNothing);
      return list(filled ? std::vector{made_up(type->element, depth + 1)} : std::vector<Word>());
    }
    if (type->is(TypeKind::kOneOf)) {
      const TypeRef carried = type->fields[0].type;
      return carried == nullptr ? 0 : make_alternative(arena_, 0, made_up(carried, depth));
    }
    if (type->is(TypeKind::kSet)) return make_bytes(arena_, "");
    if (type->is(TypeKind::kMatchBlocks)) return empty_list();
    if (!type->is(TypeKind::kRecord)) return high_ ? 1 : 0;
    const NewWords record = allocate_record(arena_, type->fields.size());
    for (size_t i = 0; i < record.parts.size(); ++i)
      record.parts[i] = made_up(type->fields[i].type, depth);
    return record.word;
  }

  Word list(const std::vector<Word>& items) {
    const NewWords made = allocate_list(arena_, items.size());
    std::ranges::copy(items, made.parts.begin());
    return made.word;
  }

  const Binding* bind(const Binding* outer, const plan::Variable* variable, Word value) {
    return arena_.make<Binding>(variable, value, outer);
  }

  Word present(const Expr& expr, const Binding* binding) {
    const Word value = evaluate(expr, binding);
    return value != kNull ? value : failure(expr.type, "a value is null");
  }

  bool holds(const Expr& expr, const Binding* binding) { return present(expr, binding) != 0; }

  std::span<const Word> elements(const Expr& expr, const Binding* binding) {
    return elements_of(view_, present(expr, binding), arena_);
  }

  std::vector<Word> operands(const Expr& expr, const Binding* binding) {
    std::vector<Word> values;
    values.reserve(expr.args.size());
    for (const Expr* arg : expr.args) values.push_back(evaluate(*arg, binding));
    return values;
  }

  Word evaluate(const Expr& expr, const Binding* binding) {
    const std::vector<Expr*>& args = expr.args;
    switch (expr.op) {
      case Op::kLiteral: return plan_.slots[expr.index].value;
      case Op::kVariable:
        while (binding->variable != expr.variable) binding = binding->outer;
        return binding->value;
      case Op::kConstant: return constant(expr.index);
      case Op::kNetwork: return view_.network();
      case Op::kField: return field_of(view_, present(*args[0], binding), expr.index, arena_);
      case Op::kRecord: {
        const NewWords record = allocate_record(arena_, args.size());
        std::ranges::copy(operands(expr, binding), record.parts.begin());
        return record.word;
      }
      case Op::kList: return list(operands(expr, binding));
      case Op::kAlternative:
        return make_alternative(arena_, expr.index, evaluate(*args[0], binding));
      case Op::kIf: return evaluate(*args[holds(*args[0], binding) ? 1 : 2], binding);
      case Op::kAnd: return holds(*args[0], binding) && holds(*args[1], binding) ? 1 : 0;
      case Op::kOr: return holds(*args[0], binding) || holds(*args[1], binding) ? 1 : 0;
      case Op::kLet:
        return evaluate(*args[1], bind(binding, expr.variable, evaluate(*args[0], binding)));
      case Op::kWhen: return when(expr, binding);
      case Op::kBuiltin: return builtin(expr, operands(expr, binding));
      case Op::kCall: return call(plan_.declarations[expr.index], operands(expr, binding));
      case Op::kConvert:
        return convert(view_, args[0]->type, expr.type, evaluate(*args[0], binding), arena_);
      case Op::kComprehension: return comprehension(expr, binding);
      case Op::kLimit: return limit(expr, binding);
      default: broken_invariant("a plan that is not optimized");
    }
  }

  Word constant(uint32_t index) {
    if (!constants_.contains(index)) {
      const Word value = evaluate(*plan_.declarations[index].body, nullptr);
      constants_[index] = value;
    }
    return constants_[index];
  }

  Word call(const plan::Declaration& function, const std::vector<Word>& values) {
    const Binding* binding = nullptr;
    for (size_t i = 0; i < values.size(); ++i)
      binding = bind(binding, function.parameters[i], values[i]);
    return evaluate(*function.body, binding);
  }

  Word when(const Expr& expr, const Binding* binding) {
    const Word subject = evaluate(*expr.args[0], binding);
    for (const Expr* arm : std::span(expr.args).subspan(1)) {
      if (arm->index != plan::kOtherwise &&
          (subject == kNull || alternative_of(subject) != arm->index))
        continue;
      if (arm->variable != nullptr) binding = bind(binding, arm->variable, carried_by(subject));
      return evaluate(*arm->args[0], binding);
    }
    return failure(expr.type, "no arm matches");
  }

  Word builtin(const Expr& expr, const std::vector<Word>& values) {
    std::vector<Vector> vectors;
    std::vector<TypeRef> types;
    for (size_t i = 0; i < values.size(); ++i) {
      vectors.push_back(Vector::flat(&values[i]));
      types.push_back(expr.args[i]->type);
    }
    Word result = kNull;
    try {
      expr.builtin->kernel({vectors, types, expr.type, 1, view_, nullptr, arena_, states_[&expr]},
                           &result);
    } catch (const Fault& fault) {
      return failure(expr.type, fault.message);
    }
    return result;
  }

  Word limit(const Expr& expr, const Binding* binding) {
    const std::span<const Word> items = elements(*expr.args[0], binding);
    Word count = present(*expr.args[1], binding);
    if (count < 0) count = failure(expr.args[1]->type, "the limit is negative");
    return make_list(arena_, items.first(std::min<size_t>(items.size(), count)));
  }

  Word comprehension(const Expr& expr, const Binding* outer) {
    const std::span<Expr* const> qualifiers(expr.args.data(), expr.args.size() - 1);
    Bindings bindings = {outer};
    for (size_t i = 0; i < qualifiers.size(); ++i) {
      const Expr& qualifier = *qualifiers[i];
      if (qualifier.is(Op::kGroup)) {
        bindings = group(qualifier, bindings, outer);
      } else if (!qualifier.is(Op::kBind) || is_used(expr, i)) {
        bindings = apply(qualifier, bindings);
      }
    }
    return select(plan::select_of(expr), bindings);
  }

  /// Whether something after a `let` reads it, other than a `let` that is not used itself.
  bool is_used(const Expr& comprehension, size_t position) {
    const Expr* let = comprehension.args[position];
    if (!used_.contains(let)) {
      bool used = false;
      for (size_t i = position + 1; i < comprehension.args.size() && !used; ++i) {
        const Expr& later = *comprehension.args[i];
        used = plan::reads(later, let->variable) &&
               (!later.is(Op::kBind) || is_used(comprehension, i));
      }
      used_[let] = used;
    }
    return used_[let];
  }

  Bindings apply(const Expr& qualifier, const Bindings& bindings) {
    const Expr& operand = *qualifier.args[0];
    Bindings result;
    for (const Binding* binding : bindings) {
      if (qualifier.is(Op::kBind)) {
        result.push_back(bind(binding, qualifier.variable, evaluate(operand, binding)));
      } else if (qualifier.is(Op::kForeach)) {
        for (const Word item : elements(operand, binding)) {
          result.push_back(bind(binding, qualifier.variable, item));
        }
      } else if (holds(operand, binding)) {
        result.push_back(binding);
      }
    }
    return result;
  }

  /// Where `value` is among `values`, to which it is added if it is new.
  size_t place_among(std::vector<Word>& values, TypeRef type, Word value) const {
    const auto found =
        std::ranges::find_if(values, [&](Word other) { return compare(type, other, value) == 0; });
    const auto position = static_cast<size_t>(found - values.begin());
    if (position == values.size()) values.push_back(value);
    return position;
  }

  Bindings group(const Expr& qualifier, const Bindings& bindings, const Binding* outer) {
    const Expr& members = *qualifier.args[1];
    std::vector<Word> keys;
    std::map<size_t, std::vector<Word>> groups;
    for (const Binding* binding : bindings) {
      const Word member = evaluate(*members.args[0], binding);
      const Word key = evaluate(*qualifier.args[0], binding);
      groups[place_among(keys, qualifier.args[0]->type, key)].push_back(member);
    }
    Bindings result;
    for (const auto& [i, items] : groups) {
      result.push_back(
          bind(bind(outer, qualifier.variable, keys[i]), members.variable, list(items)));
    }
    return result;
  }

  Word select(const Expr& expr, const Bindings& bindings) {
    std::vector<std::vector<Word>> rows;  // Each is the value, then its sort keys.
    std::vector<Word> seen;
    for (const Binding* binding : bindings) {
      std::vector<Word> row = {evaluate(*expr.args[0], binding)};
      for (size_t i = 1; i < expr.args.size(); ++i)
        row.push_back(evaluate(*expr.args[i]->args[0], binding));
      if (expr.index == 0 || place_among(seen, expr.args[0]->type, row[0]) == rows.size())
        rows.push_back(row);
    }
    std::ranges::stable_sort(rows, [&](const std::vector<Word>& a, const std::vector<Word>& b) {
      for (size_t i = 1; i < expr.args.size(); ++i) {
        const int order = compare(expr.args[i]->args[0]->type, a[i], b[i]);
        if (order != 0) return (order < 0) != (expr.args[i]->index != 0);
      }
      return false;
    });
    std::vector<Word> items(rows.size());
    std::ranges::transform(rows, items.begin(),
                           [](const std::vector<Word>& row) { return row[0]; });
    return list(items);
  }

  const plan::Plan& plan_;
  const View& view_;
  const OnFailure on_failure_;
  const bool high_;
  MemoryBudget budget_{size_t{32} << 20};
  Arena arena_{&budget_};
  std::map<uint32_t, Word> constants_;
  std::map<const Expr*, bool> used_;
  std::map<const Expr*, std::unique_ptr<builtins::KernelState>> states_;
};

}  // namespace

Outcome evaluate_plainly(const plan::Plan& plan, const View& view, OnFailure on_failure) {
  try {
    return {.rows = Evaluator(plan, view, on_failure).rows()};
  } catch (const Fault& fault) {
    return {.error = fault.message};
  }
}

}  // namespace trawl::testing
