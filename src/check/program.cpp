#include "check/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "check/body_checker.h"
#include "check/limits.h"
#include "check/type_rules.h"
#include "check/written_types.h"

namespace trawl::check {

Program::Progress& Program::progress_of(const Definition& definition) {
  if (progress_.size() <= definition.id) progress_.resize(definition.id + 1);
  return progress_[definition.id];
}

const std::vector<TypeRef>& Program::parameter_types(const Definition& definition) {
  auto& types = progress_of(definition).parameter_types;
  if (types) return *types;
  types.emplace();
  for (const syntax::Parameter& parameter : definition.syntax->parameters) {
    types->push_back(parameter.type == nullptr
                         ? nullptr
                         : resolve_type(*parameter.type, catalog, plan.types, reporter));
  }
  return *types;
}

bool Program::is_generic(const Definition& definition) {
  return std::ranges::count(parameter_types(definition), nullptr) > 0;
}

Expr* Program::call(const Definition& definition, std::span<const Argument> arguments,
                    Place place) {
  std::vector<Shape> shapes;
  std::vector<Expr*> values;
  for (const Argument& argument : arguments) {
    shapes.push_back(
        {argument.value != nullptr ? argument.value->type : nullptr, argument.function});
    if (argument.value != nullptr) values.push_back(argument.value);
  }
  const std::optional<uint32_t> index = specialise(definition, std::move(shapes), place);
  if (!index) return build.error(place);
  const Op op = values.empty() ? Op::kConstant : Op::kCall;
  return plan.make({op, plan.declarations[*index].body->type, place, std::move(values), *index});
}

std::optional<uint32_t> Program::specialise(const Definition& definition, std::vector<Shape> shapes,
                                            Place call) {
  const auto same_shape = [](const Shape& a, const Shape& b) {
    if (a.type == nullptr || b.type == nullptr) return a.function == b.function;
    return a.type->weight == b.type->weight && identical(a.type, b.type);
  };
  Progress& progress = progress_of(definition);
  auto& known = progress.specialisations;
  const auto found = std::ranges::find_if(known, [&](const Specialisation& candidate) {
    return std::ranges::equal(candidate.shapes, shapes, same_shape);
  });
  if (found != known.end() && found->declaration) return found->declaration;
  // To come back with other arguments, through a function that was passed in, is no recursion.
  if (progress.open > 0 && references.report_cycles(std::array{&definition}, reporter)) return {};
  if (found != known.end()) {
    report_recursion(definition, call, reporter);
    return std::nullopt;
  }
  if (known.size() == kMostSpecialisations) {
    reporter.refuse({Code::kTooLarge, call,
                     fmt::format("`{}` is called with over {} different tuples of types",
                                 definition.name(), kMostSpecialisations)});
  }

  const size_t slot = known.size();
  known.push_back({shapes});
  ++progress.open;
  plan.declarations.push_back(
      lower(definition, shapes, is_generic(definition) ? reporter.called_at(call) : reporter));
  --progress.open;
  depth.add_declaration(*plan.declarations.back().body);
  return known[slot].declaration = plan.declarations.size() - 1;
}

plan::Declaration Program::lower(const Definition& definition, std::span<const Shape> shapes,
                                 const Reporter& body_reporter) {
  BodyChecker checker(*this, *definition.module, &definition, body_reporter);
  plan::Declaration lowered{.name = std::string(definition.name())};
  for (size_t i = 0; i < shapes.size(); ++i) {
    const std::string_view name = definition.syntax->parameters[i].name.text;
    if (shapes[i].type == nullptr) {
      checker.bind_function(name, shapes[i].function);
    } else {
      lowered.parameters.push_back(checker.bind(name, shapes[i].type));
    }
  }
  lowered.body = checker.check(*definition.syntax->body);
  if (const syntax::Node* result = definition.syntax->type) {
    lowered.body = checker.require(lowered.body, checker.type(*result), "the result");
  }
  return lowered;
}

std::vector<Program::Shape> Program::annotated_shapes(const Definition& definition) {
  std::vector<Shape> shapes;
  for (const TypeRef type : parameter_types(definition)) shapes.push_back({type});
  return shapes;
}

void Program::check_unused(const Modules& modules) {
  std::vector<const Definition*> all;
  for (const Definition& definition : modules.definitions()) {
    all.push_back(&definition);
    if (is_generic(definition)) continue;
    specialise(definition, annotated_shapes(definition), definition.syntax->name.place);
  }
  for (const Definition* definition : all) {
    if (!progress_of(*definition).specialisations.empty()) continue;
    lower(*definition, annotated_shapes(*definition), reporter.for_names_only());
  }
  if (!reporter.has_errors()) references.report_cycles(all, reporter);
}

void Program::enter_expression(Place place) {
  if (++open_expressions_ > kDeepestPlan) depth.refuse(place);
}

void Program::leave_expression(const Expr& result) {
  --open_expressions_;
  if (result.type->weight > kHeaviestType) {
    reporter.refuse({Code::kTooLarge, result.place,
                     fmt::format("the type of this has over {} parts", kHeaviestType)});
  }
  // Comparing and converting types takes time in step with their weight.
  constexpr size_t kWeightOfAnExpression = 128;
  work_ += 1 + result.type->weight / kWeightOfAnExpression;
  if (work_ > kMostExpressions) {
    reporter.refuse({Code::kTooLarge, result.place,
                     fmt::format("a query may have {} expressions at most", kMostExpressions),
                     "a CSV or JSON literal counts as one"});
  }
}

}  // namespace trawl::check
