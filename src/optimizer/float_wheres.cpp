#include "optimizer/float_wheres.h"

#include "optimizer/qualifiers.h"
#include "plan/analysis.h"

namespace trawl::optimizer {
namespace {

/// A condition that could go higher, if it is total there.
struct Candidate {
  Expr* where;
  const Expr* last_read;  ///< The qualifier that it must stay below; null for none.
  bool ready;             ///< Whether that has been passed.
  const Expr* risk = nullptr;
};

std::vector<Candidate> find_candidates(const std::vector<Expr*>& parts) {
  std::vector<Candidate> candidates;
  const auto is_where = [](const Expr* part) { return part->is(Op::kWhere); };
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!is_where(parts[i])) continue;
    const size_t earliest = earliest_position(parts, i);
    if (std::all_of(&parts[earliest], &parts[i], is_where)) continue;
    candidates.push_back({parts[i], earliest == 0 ? nullptr : parts[earliest - 1], earliest == 0});
  }
  return candidates;
}

void float_in(Expr& comprehension, plan::Analyzer& analyzer, PassContext& context) {
  split_conjunctions(context.plan, comprehension);
  std::vector<Expr*>& parts = comprehension.args;
  std::vector<Candidate> waiting = find_candidates(parts);
  const plan::Analyzer::Excursion excursion(analyzer);

  // Brings the first condition that is safe at `position` there.
  const auto pull = [&](size_t position) {
    for (Candidate& candidate : waiting) {
      if (!candidate.ready) continue;
      const Expr& condition = *candidate.where->args[0];
      const plan::Verdict verdict = analyzer.judge(condition);
      if (verdict.safe()) {
        const size_t from = std::ranges::find(parts, candidate.where) - parts.begin();
        context.fired(condition, "moved {} above {}", *candidate.where, *parts[position]);
        move_up(parts, from, position);
        return;
      }
      if (parts[position]->is(Op::kForeach))
        candidate.risk = verdict.total() ? candidate.where : verdict.risk;
    }
  };

  for (size_t position = 0; !waiting.empty(); ++position) {
    const Expr* const written = parts[position];
    if (!written->is(Op::kWhere)) pull(position);
    const Expr& part = *parts[position];
    const auto reached = std::ranges::find(waiting, &part, &Candidate::where);
    if (reached != waiting.end()) {
      if (&part == written && reached->risk != nullptr && context.explaining()) {
        context.declined(*part.args[0],
                         "not moved: {}; write the `where` above the loop if it should apply there",
                         plan::describe_risk(context.plan, *reached->risk));
      }
      waiting.erase(reached);
    }
    analyzer.enter(part);
    for (Candidate& candidate : waiting)
      candidate.ready = candidate.ready || candidate.last_read == &part;
  }
}

}  // namespace

void float_wheres(PassContext& context) {
  if (!contains(context.plan, Op::kWhere)) return;
  plan::rewrite_with_analysis(context.plan,
                              [&](Expr& expr, int /*loops*/, plan::Analyzer& analyzer) {
                                if (expr.is(Op::kComprehension)) float_in(expr, analyzer, context);
                              });
}

}  // namespace trawl::optimizer
