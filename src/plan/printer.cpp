#include "plan/printer.h"

#include <fmt/format.h>

#include <unordered_map>

#include "base/utf8.h"
#include "plan/analysis.h"
#include "plan/literal_text.h"
#include "plan/scopes.h"

namespace trawl::plan {
namespace {

/// How tightly a form binds, as in the grammar.
enum Precedence {
  kBody,
  kOpen,
  kOr,
  kAnd,
  kEquality,
  kRelation,
  kSum,
  kProduct,
  kUnary,
  kPower,
  kAtom
};

Precedence precedence_of_call(const Expr& call) {
  static const std::unordered_map<std::string_view, Precedence> kOperators = {
      {"==", kEquality}, {"!=", kEquality}, {"<", kRelation}, {"<=", kRelation}, {">", kRelation},
      {">=", kRelation}, {"in", kRelation}, {"+", kSum},      {"-", kSum},       {"*", kProduct},
      {"/", kProduct},   {"%", kProduct},   {"!", kUnary},    {"^", kPower}};
  const auto found = kOperators.find(call.builtin->name());
  if (found == kOperators.end()) return kAtom;
  return call.args.size() == 1 ? kUnary : found->second;
}

Precedence precedence_of(const Expr& expr) {
  switch (expr.op) {
    case Op::kComprehension: return kBody;
    case Op::kIf:
    case Op::kLet:
    case Op::kWhen: return kOpen;
    case Op::kOr: return kOr;
    case Op::kAnd: return kAnd;
    case Op::kChain: return kSum;
    case Op::kBuiltin: return precedence_of_call(expr);
    case Op::kConvert: return precedence_of(*expr.args[0]);
    default: return kAtom;
  }
}

std::string_view reduction_name(uint32_t reduction) {
  constexpr std::string_view kNames[] = {"", "_count", "_sum", "_min", "_max"};
  return kNames[reduction];
}

/// What the analyses say of each node.
struct Marks {
  explicit Marks(const Plan& plan) : uses(plan) {
    const auto note = [&](const Expr& expr, const Verdict& verdict) { verdicts[&expr] = verdict; };
    Analyzer(plan, {.after = note}).walk_all();
    for (const Body& body : bodies(plan)) {
      for_each_node(*body.expr, [&](const Expr& expr) {
        if (expr.is(Op::kBind) || expr.is(Op::kLet) || expr.is(Op::kAggregate)) {
          used_once[expr.variable] = uses.once(expr.variable);
        }
      });
    }
  }

  bool once(const Expr& expr) const {
    if (expr.is(Op::kConstant)) return uses.constant_once(expr.index);
    const auto found = used_once.find(expr.variable);
    return expr.is(Op::kVariable) && found != used_once.end() && found->second;
  }

  Uses uses;
  std::unordered_map<const Expr*, Verdict> verdicts;
  std::unordered_map<const Variable*, bool> used_once;
};

class Printer {
 public:
  /// With a `most`, all goes on one line, which ends soon after so many bytes.
  Printer(const Plan& plan, const Marks* marks, size_t most = SIZE_MAX)
      : plan_(plan), marks_(marks), most_(most) {}

  std::string take() { return std::move(out_); }

  void declaration(const Declaration& declaration) {
    const size_t outer = scope_.size();
    out_ += declaration.name;
    if (!declaration.parameters.empty()) {
      list("(", declaration.parameters, ")", [&](const Variable* parameter) {
        out_ += fmt::format("{}: {}", declare(parameter), to_string(parameter->type));
      });
    }
    out_ += fmt::format(" : {} =", to_string(declaration.body->type));
    out_ += declaration.body->is(Op::kComprehension) ? "\n  " : " ";
    print(*declaration.body);
    out_ += ";\n\n";
    scope_.resize(outer);
  }

  void print(const Expr& expr, Precedence context = kBody) {
    if (out_.size() > most_) return;
    const Verdict* verdict = verdict_on(expr);
    // A comprehension is marked qualifier by qualifier, which is what the passes go by.
    const auto loops = [](const Expr& node) { return node.is(Op::kComprehension); };
    const bool total =
        verdict != nullptr && verdict->total() && !in_total_ && !any_node(expr, loops);
    const bool nullable = verdict != nullptr && verdict->nulls.nullable;
    const bool once = marks_ != nullptr && marks_->once(expr);
    const bool parenthesized = precedence_of(expr) < context;
    out_ += fmt::format("{}{}{}{}", total ? "⸢" : "", nullable ? "⸤" : "", once ? "⟪" : "",
                        parenthesized ? "(" : "");
    const bool was_in_total = std::exchange(in_total_, in_total_ || total);
    form(expr);
    in_total_ = was_in_total;
    out_ += fmt::format("{}{}{}{}", parenthesized ? ")" : "", once ? "⟫" : "", nullable ? "⸥" : "",
                        total ? "⸣" : "");
  }

 private:
  const Verdict* verdict_on(const Expr& expr) const {
    if (marks_ == nullptr || expr.is(Op::kConvert)) return nullptr;
    const auto found = marks_->verdicts.find(&expr);
    return found == marks_->verdicts.end() ? nullptr : &found->second;
  }

  void form(const Expr& expr) {
    const std::vector<Expr*>& args = expr.args;
    switch (expr.op) {
      case Op::kLiteral: out_ += literal_text(expr.type, plan_.slots[expr.index].value); break;
      case Op::kVariable: out_ += name_of(expr.variable); break;
      case Op::kConstant: out_ += plan_.declarations[expr.index].name; break;
      case Op::kNetwork: out_ += "network"; break;
      case Op::kField:
        print(*args[0], kAtom);
        out_ += "." + field_name_text(args[0]->type->fields[expr.index].name);
        break;
      case Op::kRecord: record(expr); break;
      case Op::kList: list("[", args, "]", [&](const Expr* item) { print(*item, kOpen); }); break;
      case Op::kAlternative:
        call(expr.type->name + "." + expr.type->fields[expr.index].name, args);
        break;
      case Op::kIf:
        labelled("if ", *args[0]);
        labelled(" then ", *args[1]);
        labelled(" else ", *args[2]);
        break;
      case Op::kAnd: infix("&&", args, kAnd); break;
      case Op::kOr: infix("||", args, kOr); break;
      case Op::kChain: infix("+", args, kSum); break;
      case Op::kLet: scoped([&] { let(expr), labelled(" in ", *args[1]); }); break;
      case Op::kWhen: when(expr); break;
      case Op::kBuiltin: builtin(expr); break;
      case Op::kCall: call(plan_.declarations[expr.index].name, args); break;
      case Op::kConvert: print(*args[0]); break;
      case Op::kComprehension: scoped([&] { comprehension(expr); }); break;
      case Op::kLimit: call("_limit", args); break;
      case Op::kReduce: call(reduction_name(expr.index), args); break;
      case Op::kLookup: lookup(expr); break;
      case Op::kIndex: keys(expr, nullptr); break;
      default: qualifier(expr);
    }
  }

  void qualifier(const Expr& expr) {
    const std::string_view parallel = expr.index == kParallel ? "parallel_" : "";
    if (expr.is(Op::kForeach)) {
      const std::string name = choose_name(expr.variable);
      labelled(fmt::format("{}foreach {} in ", parallel, name), *expr.args[0]);
      if (expr.args.size() > 1) labelled(" using ", *expr.args[1]);
      scope_.emplace_back(expr.variable, name);
    } else if (expr.is(Op::kWhere)) {
      labelled("where ", *expr.args[0]);
    } else if (expr.is(Op::kBind)) {
      let(expr);
    } else if (expr.is(Op::kGroup)) {
      group(expr);
    } else {
      labelled(expr.index != 0 ? "select distinct " : "select ", *expr.args[0]);
      for (size_t i = 1; i < expr.args.size(); ++i) {
        labelled(i == 1 ? " order by " : ", ", *expr.args[i]->args[0]);
        if (expr.args[i]->index != 0) out_ += " descending";
      }
    }
  }

  void comprehension(const Expr& expr) {
    const size_t start = out_.rfind('\n') + 1;
    const size_t column = count_characters(std::string_view(out_).substr(start));
    const size_t outer = std::exchange(comprehension_scope_, scope_.size());
    for (const Expr* part : expr.args) {
      if (part != expr.args[0]) out_ += most_ == SIZE_MAX ? "\n" + std::string(column, ' ') : " ";
      if (out_.size() <= most_) qualifier(*part);
    }
    comprehension_scope_ = outer;
  }

  void group(const Expr& expr) {
    const auto aggregates = std::span(expr.args).subspan(1);
    list(aggregates.empty() ? "group" : "group ", aggregates, "", [&](const Expr* aggregate) {
      if (aggregate->index == 0) {
        print(*aggregate->args[0], kOpen);
      } else {
        call(reduction_name(aggregate->index), aggregate->args);
      }
      out_ += " as " + aggregate->variable->name;
    });
    labelled(" by ", *expr.args[0]);
    out_ += " as " + expr.variable->name;
    scope_.resize(comprehension_scope_);
    scope_.emplace_back(expr.variable, expr.variable->name);
    for (const Expr* aggregate : aggregates) {
      scope_.emplace_back(aggregate->variable, aggregate->variable->name);
    }
  }

  void let(const Expr& expr) {
    const std::string name = choose_name(expr.variable);
    labelled(fmt::format("let {} = ", name), *expr.args[0]);
    scope_.emplace_back(expr.variable, name);
  }

  void record(const Expr& expr) {
    size_t field = 0;
    list("{", expr.args, "}", [&](const Expr* value) {
      labelled(field_name_text(expr.type->fields[field++].name) + ": ", *value);
    });
  }

  void when(const Expr& expr) {
    labelled("when ", *expr.args[0]);
    for (size_t i = 1; i < expr.args.size(); ++i) {
      const Expr& arm = *expr.args[i];
      out_ += i == 1 ? " is " : "; ";
      out_ += arm.index == kOtherwise ? "otherwise" : expr.args[0]->type->fields[arm.index].name;
      scoped([&] {
        if (arm.variable != nullptr) out_ += "(" + declare(arm.variable) + ")";
        out_ += " -> ";
        print(*arm.args[0], kOr);
      });
    }
  }

  void builtin(const Expr& expr) {
    const std::string_view name = expr.builtin->name();
    const Precedence precedence = precedence_of_call(expr);
    if (name == "[]") {
      print(*expr.args[0], kAtom);
      labelled("[", *expr.args[1]);
      out_ += "]";
    } else if (precedence == kAtom) {
      call(name, expr.args);
    } else if (precedence == kUnary) {
      out_ += name;
      print(*expr.args[0], kUnary);
    } else {
      infix(name, expr.args, precedence);
    }
  }

  void lookup(const Expr& expr) {
    constexpr std::string_view kNames[] = {"_lookup(", "_lookup_containing(", "_lookup_within("};
    out_ += kNames[expr.args[0]->index];
    keys(*expr.args[0], &expr);
    out_ += ")";
  }

  /// A key that is a path of fields is written as that path in quotes, any other as a function.
  void keys(const Expr& index, const Expr* lookup) {
    print(*index.args[0]);
    for (size_t i = 1; i < index.args.size(); ++i) {
      const Expr& key = *index.args[i];
      if (key.is(Op::kField) && path_root(key).is(Op::kVariable)) {
        Printer path(plan_, nullptr);
        path.print(key);
        out_ += fmt::format(", {:?}", path.take().substr(index.variable->name.size() + 1));
      } else {
        scoped([&] { labelled(fmt::format(", {} -> ", declare(index.variable)), key); });
      }
      if (lookup != nullptr) labelled(", ", *lookup->args[i]);
    }
  }

  void infix(std::string_view op, const std::vector<Expr*>& args, Precedence precedence) {
    const auto tighter = static_cast<Precedence>(precedence + 1);
    print(*args[0], precedence == kPower ? tighter : precedence);
    for (const Expr* arg : std::span(args).subspan(1)) {
      out_ += fmt::format(" {} ", op);
      print(*arg, tighter);
    }
  }

  void call(std::string_view name, const std::vector<Expr*>& args) {
    out_ += name;
    list("(", args, ")", [&](const Expr* arg) { print(*arg); });
  }

  void labelled(std::string_view label, const Expr& expr) {
    out_ += label;
    print(expr, kOpen);
  }

  template <class Items, class Print>
  void list(std::string_view open, const Items& items, std::string_view close, Print print_item) {
    out_ += open;
    for (size_t i = 0; i < items.size(); ++i) {
      if (i > 0) out_ += ", ";
      print_item(items[i]);
    }
    out_ += close;
  }

  template <class Print>
  void scoped(Print print_inside) {
    const size_t outer = scope_.size();
    print_inside();
    scope_.resize(outer);
  }

  /// Passes move variables into each other's scopes, so one never hides another here.
  std::string choose_name(const Variable* variable) const {
    const auto same = std::ranges::count(scope_, variable->name,
                                         [](const auto& entry) { return entry.first->name; });
    return same == 0 ? variable->name : fmt::format("{}_{}", variable->name, same + 1);
  }

  std::string declare(const Variable* variable) {
    return scope_.emplace_back(variable, choose_name(variable)).second;
  }

  std::string name_of(const Variable* variable) const {
    const auto found =
        std::ranges::find(scope_, variable, [](const auto& entry) { return entry.first; });
    return found == scope_.end() ? variable->name : found->second;
  }

  const Plan& plan_;
  const Marks* marks_;
  size_t most_;
  std::string out_;
  std::vector<std::pair<const Variable*, std::string>> scope_;
  size_t comprehension_scope_ = 0;
  bool in_total_ = false;
};

}  // namespace

std::string print_plan(const Plan& plan, Brackets brackets) {
  std::optional<Marks> marks;
  if (brackets == Brackets::kAnalyses) marks.emplace(plan);
  Printer printer(plan, marks ? &*marks : nullptr);
  for (const uint32_t index : used_declarations(plan))
    printer.declaration(plan.declarations[index]);
  printer.print(*plan.main);
  return printer.take() + "\n";
}

std::string print_briefly(const Plan& plan, const Expr& expr) {
  constexpr size_t kMost = 72;
  Printer printer(plan, nullptr, kMost);
  printer.print(expr);
  std::string text = printer.take();
  std::ranges::replace(text, '\n', ' ');
  if (text.size() <= kMost) return text;
  size_t end = kMost;
  while (is_continuation(text[end])) --end;
  return text.substr(0, end) + "…";
}

}  // namespace trawl::plan
