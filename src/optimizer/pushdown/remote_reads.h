#pragma once

#include <unordered_map>

#include "optimizer/pass.h"
#include "value/remote.h"

namespace trawl::optimizer {

/// Finds where a plan reads remote tables, and makes the requests that take their place.
class RemoteReads {
 public:
  explicit RemoteReads(PassContext& context);

  bool are_possible() const { return tables_ != nullptr; }

  /// Remembers the value of a kLet or kBind, and passes over any other node.
  void note(const Expr& binding);

  /// What an expression stands for, through names and the fields of records that are written out.
  const Expr& resolve(const Expr& expr) const;

  /// Null unless the expression stands for all the rows of a remote table.
  const remote::Table* table_of(const Expr& expr) const;

  /// Declares the constant `rows = _fetch(request, {values})`, and returns a use of it.
  Expr* declare(remote::Selection selection, std::vector<Expr*> values, Place place);

  /// The call in a constant that `declare` gave.
  Expr& call_of(const Expr& constant) const { return *plan_.declarations[constant.index].body; }

  std::string_view text_of(const Expr& constant) const;

 private:
  Plan& plan_;
  const remote::Tables* tables_;
  std::unordered_map<const Variable*, const Expr*> values_;
};

/// Has each remote table that is still read whole fetched once for a run, which can stop it.
void fetch_tables(PassContext& context);

}  // namespace trawl::optimizer
