#include "check/query_arguments.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <map>

#include "check/type_rules.h"
#include "syntax/nearest_name.h"
#include "value/json_reader.h"
#include "value/typed_value.h"

namespace trawl::check {
namespace {

struct Given {
  std::string text;
  bool may_be_bare = false;  ///< See NamedArgument::value.
};

using GivenByName = std::map<std::string, Given, std::less<>>;

/// Nothing if the JSON is no object.
std::optional<GivenByName> gather(const Options& options) {
  GivenByName given;
  if (!options.arguments_json.empty()) {
    simdjson::dom::parser parser;
    simdjson::dom::object object;
    if (parser.parse(options.arguments_json).get(object) != simdjson::SUCCESS) return std::nullopt;
    for (const auto [name, value] : object) given[std::string(name)] = {simdjson::minify(value)};
  }
  for (const auto& [name, value] : options.arguments) given[name] = {value, true};
  return given;
}

/// Throws JsonMismatch.
Word read_value(const Given& given, TypeRef type, Arena& arena) {
  if (given.may_be_bare) return read_as_typed(given.text, type, arena);
  return JsonReader(JsonReader::Rules::kArgument).read(given.text, type, arena);
}

/// Some value of the type, and not null if that can be helped: the analyses would warn of it.
Word made_up_value(TypeRef type, Arena& arena) {
  if (type->is_collection()) return empty_list();
  if (type->is(TypeKind::kString) || type->is(TypeKind::kJson) || type->is(TypeKind::kSet))
    return make_bytes(arena, "");
  if (type->kind <= TypeKind::kDuration) return 0;
  if (type->is(TypeKind::kOneOf)) {
    const TypeRef carried = type->fields[0].type;
    return carried == nullptr ? 0 : make_alternative(arena, 0, made_up_value(carried, arena));
  }
  if (!type->is(TypeKind::kRecord)) return kNull;
  const NewWords record = allocate_record(arena, type->fields.size());
  for (size_t i = 0; i < record.parts.size(); ++i) {
    const Field& field = type->fields[i];
    record.parts[i] = field.nullable ? kNull : made_up_value(field.type, arena);
  }
  return record.word;
}

std::optional<Word> read_argument(const syntax::Name& name, TypeRef type, const GivenByName& all,
                                  Program& program, bool lint) {
  const auto refuse = [&](std::string message, std::string advice = {}) {
    program.reporter.report(
        {Code::kBadArgument, name.place, std::move(message), std::move(advice)});
    return std::nullopt;
  };
  if (type == nullptr) {
    return refuse("a parameter of `@query` needs a type",
                  fmt::format("as in `{}: String`", name.text));
  }
  if (mentions(type, TypeKind::kError)) return std::nullopt;
  const auto given = all.find(name.text);
  if (given == all.end()) {
    if (lint) return made_up_value(type, program.plan.arena());
    return refuse(fmt::format("no value is given for `{}`", name.text),
                  fmt::format("pass `--param {}=VALUE`", name.text));
  }
  try {
    return read_value(given->second, type, program.plan.arena());
  } catch (const JsonMismatch& mismatch) {
    return refuse(fmt::format("the value given for `{}` is no {}", name.text, describe(type)),
                  mismatch.path + (mismatch.path.empty() ? "" : ": ") + mismatch.reason);
  }
}

void report_unknown(const GivenByName& given, std::span<const syntax::Parameter> parameters,
                    Place place, const Reporter& reporter) {
  for (const auto& entry : given) {
    syntax::NearestName nearest(entry.first);
    bool known = false;
    for (const syntax::Parameter& parameter : parameters) {
      known |= parameter.name.text == entry.first;
      nearest.consider(parameter.name.text);
    }
    if (known) continue;
    // Clients of the HTTP API look for these words.
    reporter.report({Code::kBadArgument, place,
                     fmt::format("`{}` is not a parameter to the given query", entry.first),
                     nearest.best().empty() ? "" : fmt::format("it has `{}`", nearest.best())});
  }
}

}  // namespace

std::optional<std::vector<Argument>> read_query_arguments(Program& program,
                                                          const Definition* function, Place place,
                                                          const Options& options) {
  const std::optional<GivenByName> given = gather(options);
  if (!given) {
    program.reporter.report({Code::kBadArgument, place, "the arguments are not a JSON object",
                             R"(write them as in {"name": "edge1", "least": 2})"});
    return std::nullopt;
  }
  std::span<const syntax::Parameter> parameters;
  if (function != nullptr) parameters = function->syntax->parameters;
  if (!options.shared_arguments) report_unknown(*given, parameters, place, program.reporter);

  std::vector<Argument> arguments;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const syntax::Name& name = parameters[i].name;
    const TypeRef type = program.parameter_types(*function)[i];
    if (const auto value = read_argument(name, type, *given, program, options.lint)) {
      arguments.push_back({program.plan.literal(type, *value, name.place), {}, name.place});
      program.plan.parameters.push_back({std::string(name.text), arguments.back().value->index});
    }
  }
  if (arguments.size() < parameters.size()) return std::nullopt;
  return arguments;
}

bool bind_query_arguments(plan::Plan& plan, const Options& options) {
  const std::optional<GivenByName> given = gather(options);
  if (!given || (!options.shared_arguments && given->size() != plan.parameters.size()))
    return false;
  for (const plan::QueryParameter& parameter : plan.parameters) {
    const auto argument = given->find(parameter.name);
    if (argument == given->end()) return false;
    plan::Slot& slot = plan.slots[parameter.slot];
    try {
      slot.value = read_value(argument->second, slot.type, plan.arena());
    } catch (const JsonMismatch&) {
      return false;
    }
  }
  return true;
}

std::optional<std::vector<Argument>> make_up_arguments(Program& program,
                                                       const Definition& function) {
  using enum TypeKind;
  for (const TypeRef type : program.parameter_types(function)) {
    for (const TypeKind kind : {kError, kMatchBlocks, kRegex, kPattern, kPatternBlocks}) {
      if (type == nullptr || mentions(type, kind)) return std::nullopt;
    }
  }
  return read_query_arguments(program, &function, function.syntax->name.place, {.lint = true});
}

}  // namespace trawl::check
