#include "check/template_type.h"

#include "check/literals.h"
#include "check/type_rules.h"
#include "pattern/textfsm_template.h"

namespace trawl::check {

TypeRef template_row_type(const plan::Expr& argument, plan::Plan& plan, const Reporter& reporter) {
  const plan::Expr* source = &argument;
  while (source->is(plan::Op::kConstant)) source = plan.declarations[source->index].body;
  if (is_error(argument.type)) return error_type();
  const bool is_text = source->is(plan::Op::kLiteral) && source->type->is(TypeKind::kString);
  const Word text = is_text ? plan.rely_on(*source) : kNull;
  if (text == kNull) {
    reporter.report({Code::kMismatch, argument.place,
                     "a template must be a String literal, or a constant that is one",
                     "its `Value` lines give the type of the rows"});
    return error_type();
  }
  try {
    return pattern::FsmTemplate(bytes_of(text)).row_type(plan.types);
  } catch (const pattern::SyntaxError& error) {
    reporter.report_inside({Code::kBadMatcher, source->place, error.message},
                           offset_in_string(reporter.spelling(source->place), error.offset));
    return error_type();
  }
}

}  // namespace trawl::check
