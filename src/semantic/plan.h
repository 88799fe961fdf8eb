#pragma once

#include <functional>

#include "semantic/model.h"
#include "value/type.h"

namespace trawl::semantic {

/// What steps call the list of snapshots: `{snapshot: Integer, name: String, day: Date}` for each,
/// from the earliest. `snapshot` is its place in the list.
inline constexpr std::string_view kSnapshotsInput = "snapshots";

/// One NQE query. It reads either a physical table or else other steps, never both.
struct Step {
  std::string name;  ///< Later steps read its rows as `network.extensions.NAME.value`.
  std::string purpose;
  std::string text;
  std::string source;  ///< The physical table; empty if it reads other steps.
  std::string place;   ///< Of the source, in the model's file.
  /// If set, it runs on each snapshot that the column `snapshot` of that step names, in place of
  /// the current one. Its rows then get such a column too.
  std::optional<size_t> periods;
};

struct ResultColumn {
  std::string name;
  TypeKind type = TypeKind::kString;  ///< A scalar, up to kDuration.
};

struct Plan {
  std::vector<Step> steps;  ///< The last gives the result. The others depend only on `periods`.
  std::vector<ResultColumn> columns;
};

/// The type of a table's rows, which must last as long as the planning.
using RowTypeOf = std::function<TypeRef(const PhysicalTable&)>;

/// Throws a Mistake, or an Error of kind kUsage if the model is to blame.
Plan plan_request(const Model& model, const Select& select, const Role& role,
                  const RowTypeOf& row_type_of);

/// The NQE module that steps import as `@inner`.
std::string_view step_module();

}  // namespace trawl::semantic
