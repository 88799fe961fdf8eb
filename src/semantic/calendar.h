#pragma once

#include "semantic/operand.h"
#include "semantic/request.h"

/// A calendar's columns, AGO and TODATE, written in NQE.
namespace trawl::semantic {

/// A row's place in time.
struct Moment {
  Operand day;
  Operand snapshot;  ///< Its name.

  Operand column(Period period) const;
};

/// The day that a source's column for this period gives. Throws a Mistake.
Operand day_of(const Operand& value, Period period, const Expr& where);

/// The period that shifts are worked out in. Throws a Mistake if the request gives them no meaning.
Period working_period(const Model& model, const Request& request, size_t calendar,
                      std::span<const Shift> shifts);

/// Moves a row to each period whose measure it counts in, by adding to the qualifiers of a
/// comprehension. `name` is free to start the names of variables.
Operand shift_day(Operand day, Period working, std::span<const Shift> shifts,
                  const std::string& name, std::string& qualifiers);

}  // namespace trawl::semantic
