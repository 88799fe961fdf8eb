#include "builtins/capture_order.h"

#include "value/retain.h"

namespace trawl::builtins {
namespace {

TypeRef with_captures(TypeRef result, TypeRef declared, TypeRef actual, TypePool& types) {
  if (identical(result, declared)) return actual;
  if (result->is_collection()) {
    return types.list(with_captures(result->element, declared, actual, types));
  }
  std::vector<Field> fields = result->fields;
  fields[*result->find("data")].type = actual;
  return types.record(std::move(fields));
}

}  // namespace

void reorder_captures(const Call& call, Word* out) {
  const TypeRef declared = call.argument_types[1]->element;
  const Vector matchers = call.arguments[1];
  TypePool types;
  for (size_t row = 0; row < call.rows;) {
    const Word matcher = matchers[row];
    size_t end = matchers.is_constant() ? call.rows : row + 1;
    while (end < call.rows && matchers[end] == matcher) ++end;
    const TypeRef actual = unbox<Matcher>(matcher)->layout;
    if (actual != nullptr && !same_layout(actual, declared)) {
      const TypeRef made = with_captures(call.result_type, declared, actual, types);
      for (; row < end; ++row) {
        out[row] = convert(call.view, made, call.result_type, out[row], call.arena);
      }
    }
    row = end;
  }
}

}  // namespace trawl::builtins
