#include "semantic/calendar.h"

#include <fmt/format.h>

#include "semantic/navigator.h"

namespace trawl::semantic {
namespace {

using enum TypeKind;

constexpr int kMonthsIn[] = {12, 3, 1};  // By Period.

Operand from(const Operand& operand, TypeKind type, std::string_view form) {
  return strict(type, fmt::format(fmt::runtime(form), operand.text), {&operand, 1});
}

std::string later_days(const std::string& day, Period working, const Shift& shift) {
  if (shift.period == kDay) return fmt::format("[{} + days({})]", day, *shift.ago);
  const int months = kMonthsIn[shift.period];
  if (shift.ago) return fmt::format("monthsLater({}, {})", day, *shift.ago * months);
  if (working == kDay) return fmt::format("daysLeft({}, {})", day, months);
  return fmt::format("periodsLeft({}, {}, {})", day, kMonthsIn[working], months);
}

}  // namespace

Operand Moment::column(Period period) const {
  switch (period) {
    case kYear: return from(day, kInteger, "yearOf({})");
    case kQuarter: return from(day, kString, "quarterOf({})");
    case kMonth: return from(day, kString, "prefix(toString({}), 7)");
    case kDay: return day;
    default: return snapshot;
  }
}

Operand day_of(const Operand& value, Period period, const Expr& where) {
  if (value.type == kTimestamp) return from(value, kDate, "date({})");
  if (value.type == kInteger && period == kYear) return from(value, kDate, "firstOf({} * 12)");
  if (value.type != kString) return coerce(value, kDate, where);
  constexpr std::string_view kForms[] = {R"(date(prefix({}, 4) + "-01-01"))", "firstOfQuarter({})",
                                         R"(date(prefix({}, 7) + "-01"))", "date(prefix({}, 10))"};
  return from(value, kDate, kForms[period]);
}

Period working_period(const Model& model, const Request& request, size_t calendar,
                      std::span<const Shift> shifts) {
  const std::optional<Period> shown = finest_period(model, calendar, request.keys);
  const std::optional<Period> named =
      std::max(shown, finest_period(model, calendar, request.filters));
  if (!named) throw Mistake("AGO and TODATE need a column of their calendar in the request", 0);
  Period working = *named;
  for (const Shift& shift : shifts) working = std::max(working, shift.period);
  for (const Shift& shift : shifts) {
    if (!shift.ago && shown != working)
      throw Mistake("TODATE needs the finest period of the request among its columns", 0);
    if (working == kSnapshot && shift.period != kSnapshot)
      throw Mistake("beside a snapshot, AGO counts snapshots", 0);
  }
  return working;
}

Operand shift_day(Operand day, Period working, std::span<const Shift> shifts,
                  const std::string& name, std::string& qualifiers) {
  qualifiers += fmt::format("  where {}\n", day.is_present());
  std::string text =
      working < kDay ? fmt::format("startOf({}, {})", day.text, kMonthsIn[working]) : day.text;
  for (size_t i = 0; i < shifts.size(); ++i) {
    qualifiers +=
        fmt::format("  foreach {}_{} in {}\n", name, i, later_days(text, working, shifts[i]));
    text = fmt::format("{}_{}", name, i);
  }
  return {kDate, text};
}

}  // namespace trawl::semantic
