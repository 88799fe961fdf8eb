#include "optimizer/join_search.h"

#include <optional>

namespace trawl::optimizer {
namespace {

using plan::IndexKind;

/// What an expression reads.
struct Reads {
  bool indexed = false;  ///< A variable of the indexed qualifiers.
  bool rest = false;     ///< A variable that is bound after the lookup.
  bool varying = false;  ///< One from outside that changes while the collection does not.
  bool outside = false;  ///< Any from outside.
};

/// One try at sorting the qualifiers. The analyzer enters only those that are indexed, so a verdict
/// holds for the place where the index would evaluate a thing.
class Search {
 public:
  /// `fixed_keys` admits keys whose value is the same on every use.
  Search(std::span<Expr* const> parts, int loops, const plan::Scopes& scopes,
         plan::Analyzer& analyzer, PassContext& context, bool fixed_keys)
      : parts_(parts),
        scopes_(scopes),
        analyzer_(analyzer),
        context_(context),
        home_(scopes.level(*parts[0]->args[0])),
        reused_(home_ < loops),
        fixed_keys_(fixed_keys) {}

  Join run() {
    const plan::Analyzer::Excursion excursion(analyzer_);
    index(parts_[0]);
    for (Expr* part : parts_.subspan(1)) {
      if (part->is(Op::kGroup) || part->is(Op::kSelect)) break;
      const Reads reads = reads_of(*part->args[0]);
      if (part->is(Op::kWhere) && add_key(*part)) continue;
      if (can_index(*part, reads)) {
        index(part);
      } else if (part->is(Op::kForeach)) {
        break;
      } else {
        join_.rest.push_back(part);
        filtered_ = filtered_ || part->is(Op::kWhere);
      }
    }
    return std::move(join_);
  }

 private:
  void index(Expr* part) {
    join_.indexed.push_back(part);
    analyzer_.enter(*part);
  }

  Reads reads_of(const Expr& expr) const {
    Reads reads;
    for (const Variable* variable : plan::free_variables(expr)) {
      if (std::ranges::count(join_.indexed, variable, &Expr::variable) > 0) {
        reads.indexed = true;
      } else if (std::ranges::count(join_.rest, variable, &Expr::variable) > 0) {
        reads.rest = true;
      } else {
        reads.outside = true;
        reads.varying = reads.varying || scopes_.level(variable) > home_;
      }
    }
    return reads;
  }

  bool can_index(const Expr& part, const Reads& reads) {
    if (!reads.indexed || reads.rest || reads.varying) return false;
    if (part.is(Op::kBind)) return true;
    if (!reused_ || fixed_keys_ || !join_.keys.empty()) return false;
    // Past a filter that stays outside, it would see elements that it was never meant to.
    return !filtered_ || analyzer_.judge(*part.args[0]).safe();
  }

  std::optional<Key> as_key(Expr& where) const {
    const Expr& test = *where.args[0];
    const bool subnet = test.calls("in") && test.args[1]->type->is(TypeKind::kIpSubnet);
    const bool indexable = test.calls("==") || (subnet && reused_ && !fixed_keys_);
    if (!indexable) return std::nullopt;
    for (const size_t side : {0, 1}) {
      const Reads element = reads_of(*test.args[side]);
      const Reads value = reads_of(*test.args[1 - side]);
      if (!element.indexed || element.rest || element.varying || value.indexed || value.rest)
        continue;
      const bool changes = reused_ ? value.varying : value.outside;
      if (!changes &&
          !(fixed_keys_ && test.args[side]->is(Op::kField) && plan::is_path(*test.args[side])))
        continue;
      const IndexKind containment = side == 1 ? IndexKind::kContaining : IndexKind::kWithin;
      return Key{&where, test.args[side], test.args[1 - side],
                 subnet ? containment : IndexKind::kEqual};
    }
    return std::nullopt;
  }

  bool add_key(Expr& where) {
    const std::optional<Key> key = as_key(where);
    if (!key) return false;
    const bool equality = key->kind == IndexKind::kEqual;
    const bool joins = equality && !join_.narrowing;
    if (!join_.keys.empty() && (!joins || join_.keys[0].kind != IndexKind::kEqual)) return false;
    // The first test is made on every element anyway, so an index raises only if the loop would.
    if ((filtered_ || !equality) && !analyzer_.judge(*where.args[0]).total()) {
      if (!join_.keys.empty() || !reused_ || fixed_keys_ || !is_safe_value(*key)) return false;
      join_.narrowing = true;
      join_.rest.push_back(&where);
    }
    join_.keys.push_back(*key);
    filtered_ = true;
    return true;
  }

  bool is_safe_value(const Key& key) {
    const plan::Verdict verdict = analyzer_.judge(*key.value);
    // A first test evaluates the value whenever the lookup does: if there is any element.
    const bool evaluable = verdict.total() || !filtered_;
    if (evaluable && (key.kind != IndexKind::kWithin || !verdict.nulls.nullable)) return true;
    if (context_.explaining()) {
      context_.declined(
          *key.where->args[0],
          "no lookup: {}; make this the loop's first test, or rule that out above the loop",
          plan::describe_risk(context_.plan, evaluable ? *key.where->args[0] : *verdict.risk));
    }
    return false;
  }

  std::span<Expr* const> parts_;
  const plan::Scopes& scopes_;
  plan::Analyzer& analyzer_;
  PassContext& context_;
  const int home_;  ///< How many loops are around the place where the index would be built.
  const bool reused_;
  const bool fixed_keys_;
  bool filtered_ = false;  ///< Whether a test that is not indexed has been passed.
  Join join_;
};

}  // namespace

Join find_join(std::span<Expr* const> parts, int loops, const plan::Scopes& scopes,
               plan::Analyzer& analyzer, PassContext& context) {
  Join join = Search(parts, loops, scopes, analyzer, context, false).run();
  return join.keys.empty() ? Search(parts, loops, scopes, analyzer, context, true).run() : join;
}

}  // namespace trawl::optimizer
