#pragma once

#include <bitset>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/arena.h"
#include "base/counted_memory.h"
#include "base/place.h"
#include "builtins/builtin.h"
#include "value/type.h"
#include "value/word.h"

namespace trawl::plan {

/// The core language that every query lowers to. Beside each operation: its `args`, and which of
/// `index`, `variable` and `builtin` it uses.
enum class Op : uint8_t {
  kLiteral,        ///< index: a slot.
  kVariable,       ///< variable.
  kConstant,       ///< index: a declaration without parameters.
  kNetwork,        ///<
  kField,          ///< record; index: the field. Raises on null.
  kRecord,         ///< A value for each field of its type.
  kList,           ///< The elements.
  kAlternative,    ///< The carried value; index: the alternative. A bare one is a literal.
  kIf,             ///< condition, then, else.
  kAnd,            ///< left, right.
  kOr,             ///< left, right.
  kLet,            ///< value, body; variable. The value is evaluated when first used.
  kWhen,           ///< subject, then each kArm.
  kBuiltin,        ///< The arguments; builtin.
  kCall,           ///< The arguments; index: a declaration with parameters.
  kConvert,        ///< A value, to be given this node's type. See `convert` in value/retain.h.
  kComprehension,  ///< The qualifiers, then one kSelect. The first is usually a kForeach.
  kLimit,          ///< list, count. Raises if either is null or the count is negative.

  // Parts of the operations above, which have no value and no type of their own.
  kArm,  ///< result; index: the alternative or kOtherwise; variable: the carried value, if bound.
  kForeach,    ///< collection; variable; index: kParallel or 0. A second operand is what
               ///< an index found: the loop may pass over stored rows that are not among it.
  kWhere,      ///< condition.
  kBind,       ///< value; variable. The `let` qualifier; evaluated when first used.
  kGroup,      ///< key, then each kAggregate; variable: the key.
  kAggregate,  ///< value; variable; index: a Reduction. As written, a group has one: kCollect.
  kSelect,     ///< value, then each kSortKey; index: 1 for `distinct`.
  kSortKey,    ///< key; index: 1 for descending.

  // Only the optimizer makes these.
  kChain,   ///< Collections, iterated one after another and never joined.
  kReduce,  ///< A collection, never built as a list; index: a Reduction.
  kIndex,   ///< collection, then keys over its element; variable: the element; index: an IndexKind.
  kLookup,  ///< A kIndex, then a value for each key. Gives the matching elements, in order; index:
            ///< kNarrowing or 0.
};

inline constexpr uint32_t kOtherwise = UINT32_MAX;

/// Marks the loop whose elements threads share out. Its comprehension reads no outer variable.
inline constexpr uint32_t kParallel = 1;

/// Marks a lookup that only narrows the elements down for a test that follows. If one of its keys
/// raises, it gives them all, and leaves the test to raise if it is reached.
inline constexpr uint32_t kNarrowing = 1;

/// What becomes of the values in a group or comprehension. Each is the builtin of like name.
enum class Reduction : uint8_t { kCollect, kCount, kSum, kMin, kMax };

enum class IndexKind : uint8_t {
  kEqual,       ///< Finds the elements whose keys equal the values.
  kContaining,  ///< The key is a subnet, and holds the value.
  kWithin,      ///< The value is a subnet, and holds the key.
};

/// Bound by exactly one node or declaration, and told from others by its address.
struct Variable {
  std::string name;  ///< As in the query, so not unique.
  TypeRef type = nullptr;
  uint32_t id = 0;  ///< Below Plan::variable_count().
};

/// A node of a tree: none has two parents. Operands have exactly the layout that it expects (see
/// `same_layout`), and compare as their own type says.
struct Expr {
  Op op = Op::kLiteral;
  TypeRef type = nullptr;
  Place place;
  std::vector<Expr*> args;
  uint32_t index = 0;
  const Variable* variable = nullptr;
  const builtins::Builtin* builtin = nullptr;

  bool is(Op wanted) const { return op == wanted; }
  bool calls(std::string_view name) const { return builtin != nullptr && builtin->name() == name; }
};

/// A constant, or a function specialised to one tuple of argument types. None is recursive.
struct Declaration {
  std::string name;
  std::vector<const Variable*> parameters;
  Expr* body = nullptr;
};

/// What a pass may ask of a literal, and rely on without relying on its value.
enum class Trait : uint8_t {
  kZero,
  kOne,
  kNegative,
  kSmall,  ///< An Integer no further from 0 than kFew.
  kShort,  ///< A collection of at most kFew elements, or null.
  kCount,
};

inline constexpr int64_t kFew = 16;

bool has_trait(Word value, Trait trait);

/// A literal's value, kept apart from the tree so that one plan can serve other values.
struct Slot {
  TypeRef type = nullptr;
  Word value = kNull;  ///< Boxed in Plan::arena(), if boxed.
  /// The one token that spells the value, unless the token also decides a type or there is none.
  std::optional<Place> token;
  /// The operation on earlier slots that the value was folded from, if any.
  const Expr* formula = nullptr;
  /// Too large to look into. Nothing is known of it before it runs.
  bool opaque = false;

  // Guards: see guards.h.
  mutable bool pinned = false;  ///< A pass relied on this value, so the plan holds for no other.
  mutable std::bitset<static_cast<size_t>(Trait::kCount)> traits;  ///< Those that were asked for.
};

/// A parameter of the `@query` function.
struct QueryParameter {
  std::string name;
  uint32_t slot = 0;
};

struct PrimaryKey {
  std::vector<uint32_t> columns;  ///< Empty if the query declares none.
  Place place;
};

/// A checked query. It owns its nodes, variables, types and literals.
class Plan {
 public:
  Plan() = default;

  /// A plan with slots of its own, which shares the nodes of `origin` and must not change them.
  explicit Plan(std::shared_ptr<const Plan> origin);

  Expr* main = nullptr;  ///< A collection of records, or of Nothing.
  std::vector<Declaration> declarations;
  std::vector<Slot> slots;
  std::vector<std::pair<uint32_t, uint32_t>> twins;  ///< A guard: slots that must stay equal.
  std::vector<QueryParameter> parameters;
  PrimaryKey primary_key;
  TypePool types;

  Arena& arena() { return arena_; }

  Expr* make(Expr expr) { return &nodes_.emplace_back(std::move(expr)); }

  /// A kLiteral in a new slot.
  Expr* literal(TypeRef type, Word value, Place place);

  /// A literal's value, for a pass that depends on it. Records the guard.
  Word rely_on(const Expr& literal) const;

  /// The same for a pass that depends only on this.
  bool rely_on(const Expr& literal, Trait trait) const;

  /// A kVariable.
  Expr* use(const Variable* variable, Place place);

  const Variable* variable(std::string name, TypeRef type);
  size_t variable_count() const { return shared_variables_ + variables_.size(); }

  /// Roughly the memory that it holds, with its origin's.
  size_t bytes() const;

 private:
  std::shared_ptr<const Plan> origin_;
  size_t shared_variables_ = 0;
  CountedMemory memory_;
  Arena arena_{&memory_};
  std::deque<Expr> nodes_;
  std::deque<Variable> variables_;
};

}  // namespace trawl::plan
