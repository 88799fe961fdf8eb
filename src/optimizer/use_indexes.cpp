#include "optimizer/use_indexes.h"

#include <optional>
#include <unordered_map>

#include "optimizer/qualifiers.h"
#include "plan/analysis.h"
#include "plan/build.h"

namespace trawl::optimizer {
namespace {

/// Where in the data model a value is stored.
struct Stored {
  std::string path;
  /// The loop over the nearest element around it; null if there is none.
  const Variable* element = nullptr;
  bool or_null = false;  ///< Whether the value may be null instead, as after `?.`.
};

/// A `where` that an index can answer: `field op value`.
struct Candidate {
  const Expr* test;
  Stored field;
  std::string_view op;
  const Expr* value;

  bool is_bound() const { return op[0] == '<' || op[0] == '>'; }
};

std::string_view mirrored(std::string_view op) {
  if (op == "==") return op;
  return op[0] == '<' ? (op.size() == 1 ? ">" : ">=") : (op.size() == 1 ? "<" : "<=");
}

class IndexUser {
 public:
  explicit IndexUser(PassContext& context) : context_(context), plan_(context.plan) {}

  void visit(Expr& expr, int /*loops*/, plan::Analyzer& analyzer) {
    if (expr.is(Op::kLet)) note(expr);
    if (!expr.is(Op::kComprehension)) return;
    split_conjunctions(plan_, expr);
    loops_.clear();
    std::vector<Candidate> candidates = find_candidates(expr, analyzer);
    // The value is needed before the first loop, where no guard of this comprehension holds yet.
    std::erase_if(candidates,
                  [&](const Candidate& one) { return !analyzer.judge(*one.value).total(); });
    std::ranges::stable_partition(candidates, std::not_fn(&Candidate::is_bound));
    for (const Candidate& candidate : candidates) use(candidate, candidates);
  }

  /// To add them during the walk would move the declarations that it is in.
  void declare_searches() { std::ranges::copy(searches_, std::back_inserter(plan_.declarations)); }

 private:
  struct Loop {
    Expr* qualifier;
    const Variable* outer;  ///< The loop whose element has this one's list.
    bool is_safe;           ///< Whether the list is always there.
  };

  /// Up to the first `group`.
  std::vector<Candidate> find_candidates(Expr& comprehension, plan::Analyzer& analyzer) {
    std::vector<Candidate> candidates;
    const plan::Analyzer::Excursion excursion(analyzer);
    for (Expr* part : comprehension.args) {
      if (part->is(Op::kGroup) || part->is(Op::kSelect)) break;
      const bool is_safe = analyzer.enter(*part) == nullptr;
      if (part->is(Op::kBind)) {
        note(*part);
      } else if (part->is(Op::kForeach)) {
        note_loop(*part, is_safe);
      } else if (const auto candidate = as_candidate(*part->args[0]); candidate && is_safe) {
        candidates.push_back(*candidate);
      } else if (candidate) {
        context_.declined(*candidate->test, "no index: {} can raise an error", *candidate->test);
      }
    }
    return candidates;
  }

  void note(const Expr& binding) {
    if (auto stored = locate(*binding.args[0])) stored_[binding.variable] = std::move(*stored);
  }

  void note_loop(Expr& loop, bool is_safe) {
    const std::optional<Stored> list = locate(*loop.args[0]);
    if (!list) return;
    loops_[loop.variable] = {&loop, list->element, is_safe};
    stored_[loop.variable] = {list->path, loop.variable};
  }

  std::optional<Stored> locate(const Expr& expr) {
    if (expr.is(Op::kNetwork)) return Stored{};
    if (expr.calls("_scan")) return locate(*expr.args[0]);
    if (expr.is(Op::kConstant)) return locate(*plan_.declarations[expr.index].body);
    if (expr.is(Op::kVariable) && stored_.contains(expr.variable)) return stored_[expr.variable];
    if (expr.is(Op::kLet)) {
      note(expr);
      return locate(*expr.args[1]);
    }
    if (expr.is(Op::kIf) && is_null(*expr.args[2])) {
      std::optional<Stored> found = locate(*expr.args[1]);
      if (found) found->or_null = true;
      return found;
    }
    std::optional<Stored> found = expr.is(Op::kField) ? locate(*expr.args[0]) : std::nullopt;
    if (!found) return std::nullopt;
    if (!found->path.empty()) found->path += '.';
    found->path += expr.args[0]->type->fields[expr.index].name;
    return found;
  }

  bool is_null(const Expr& expr) const {
    return expr.is(Op::kLiteral) && plan_.slots[expr.index].value == kNull;
  }

  std::optional<Candidate> as_candidate(const Expr& test) {
    const std::string_view op = test.is(Op::kBuiltin) ? test.builtin->name() : "";
    if (op != "in" && (op == "!=" || op.find_first_of("<>=") == op.npos)) return std::nullopt;
    for (const size_t side : {0, 1}) {
      const Expr& operand = plan::without_idle_conversions(*test.args[side]);
      const Expr& value = *test.args[1 - side];
      const std::optional<Stored> field = locate(operand);
      if (!field || !has_index(field->path) || !plan::free_variables(value).empty()) continue;
      const std::string_view asked = op == "in"  ? membership(test, side)
                                     : side == 0 ? op
                                                 : mirrored(op);
      // A list has its elements' index, which says nothing of the list as a whole.
      if (asked.empty() || (operand.type->is_collection() && op != "in")) continue;
      if (!field->or_null || asked[0] != '<') return Candidate{&test, *field, asked, &value};
    }
    return std::nullopt;
  }

  /// What `in` asks of the operand on one side; empty if an index cannot tell.
  static std::string_view membership(const Expr& test, size_t side) {
    const TypeRef container = test.args[1]->type;
    if (container->is(TypeKind::kSet) || test.args[0]->type->is_collection()) return {};
    return side == 0 ? "in" : container->is_collection() ? "==" : "holds";
  }

  bool has_index(const std::string& path) const {
    return std::ranges::count(context_.options.catalog->indexes(), path) > 0;
  }

  void use(const Candidate& candidate, std::span<const Candidate> all) {
    const Expr* search = nullptr;
    for (auto loop = loops_.find(candidate.field.element); loop != loops_.end();
         loop = loops_.find(loop->second.outer)) {
      Expr& qualifier = *loop->second.qualifier;
      if (qualifier.args.size() == 1 && qualifier.variable->type->is(TypeKind::kRecord)) {
        if (search == nullptr) search = declare_search(candidate, all);
        const auto index = static_cast<uint32_t>(plan_.declarations.size() + searches_.size() - 1);
        qualifier.args.push_back(
            plan_.make({Op::kConstant, search->type, search->place, {}, index}));
      }
      // To pass over the element that has a null list would lose the error.
      if (!loop->second.is_safe) break;
    }
  }

  const Expr* declare_search(const Candidate& candidate, std::span<const Candidate> all) {
    context_.fired(*candidate.test, "{} uses the index on {}", *candidate.test,
                   candidate.field.path);
    const Place place = candidate.test->place;
    const auto text = [&](std::string_view words) {
      return plan_.literal(scalar_type(TypeKind::kString), make_bytes(plan_.arena(), words), place);
    };
    std::vector<Expr*> args = {text(candidate.field.path)};
    const auto add = [&](const Candidate& one) {
      args.insert(args.end(), {text(one.op), plan::Copier(plan_).copy(*one.value)});
    };
    add(candidate);
    const auto other_end = std::ranges::find_if(all, [&](const Candidate& other) {
      return candidate.is_bound() && other.is_bound() && other.op[0] != candidate.op[0] &&
             other.field.path == candidate.field.path &&
             other.field.element == candidate.field.element;
    });
    if (other_end != all.end()) add(*other_end);

    Expr* search = plan_.make(
        {Op::kBuiltin, plan_.types.list(scalar_type(TypeKind::kInteger)), place, std::move(args)});
    search->builtin = builtins::find_builtins("_index")[other_end != all.end() ? 1 : 0];
    searches_.push_back({"found", {}, search});
    return search;
  }

  PassContext& context_;
  Plan& plan_;
  std::vector<plan::Declaration> searches_;
  std::unordered_map<const Variable*, Stored> stored_;
  std::unordered_map<const Variable*, Loop> loops_;  ///< Those of the comprehension at hand.
};

}  // namespace

void use_indexes(PassContext& context) {
  if (context.options.catalog == nullptr || context.options.catalog->indexes().empty()) return;
  IndexUser user(context);
  plan::rewrite_with_analysis(context.plan, std::bind_front(&IndexUser::visit, &user));
  user.declare_searches();
}

}  // namespace trawl::optimizer
