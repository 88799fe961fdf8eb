#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "value/view.h"
#include "vector/vector.h"

namespace trawl::builtins {

class OuiTable;

/// When a call can raise an error. Integer overflow and running out of memory do not count.
enum class Totality {
  kAlways,       ///< Never.
  kNonNull,      ///< Only on a null argument whose parameter is not marked `?`.
  kNonNullDeep,  ///< As kNonNull, and on a null element of a collection argument.
  kPrintable,    ///< As kNonNull, and if the first argument's type holds a Set.
  kMayFail,      ///< On other arguments too.
};

/// What a row costs, which tells the executor whether to look for repeated arguments first.
enum class Cost {
  kTrivial,  ///< A few instructions.
  kSmall,    ///< Reads or makes a short string, or the like.
  kLarge,    ///< Runs a matcher, parses, or walks a collection.
};

/// What a kernel keeps from one batch to the next, such as a matcher's scratch space.
class KernelState {
 public:
  virtual ~KernelState() = default;
};

/// One call of a builtin, on a batch of rows.
struct Call {
  std::span<const Vector> arguments;
  std::span<const TypeRef> argument_types;
  TypeRef result_type;
  size_t rows;  ///< At least one.
  const View& view;
  const OuiTable* oui;  ///< Null if the user gave none.
  /// For results and scratch. It lives no longer than the arguments, so results may share them.
  /// Once the call returns, a boxed argument's address may be reused for another value.
  Arena& arena;
  /// Null at first. It belongs to this place in the query, on this thread, for one run. It outlives
  /// every result, so values that it never frees may be boxed at depth 0 and returned.
  std::unique_ptr<KernelState>& state;
};

/// Writes a word for each row, or throws a Fault that names its row.
using Kernel = void (*)(const Call& call, Word* out);

/// All there is to know about one overload of a function or operator.
struct Builtin {
  /// As in `substring(s: String, start: Integer, end: Integer) -> String`. See signature.h.
  std::string_view signature;
  std::string_view doc;
  Totality totality = Totality::kNonNull;
  Cost cost = Cost::kSmall;
  /// Whether the result depends on the snapshot or the OUI table, so is unknown when compiling.
  bool reads_environment = false;
  Kernel kernel = nullptr;

  constexpr std::string_view name() const { return signature.substr(0, signature.find('(')); }
};

/// The overloads of a function or operator, in the order to try them; empty if there are none.
std::span<const Builtin* const> find_builtins(std::string_view name);

/// Every builtin, family by family.
std::span<const Builtin* const> all_builtins();

}  // namespace trawl::builtins
