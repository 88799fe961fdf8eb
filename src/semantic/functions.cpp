#include "semantic/functions.h"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace trawl::semantic {
namespace {

using enum TypeKind;

struct Call {
  const Expr& expr;
  std::vector<Operand> args;

  const Operand& as(size_t index, TypeKind type) {
    return args[index] = coerce(args[index], type, expr.args[index]);
  }

  /// Gives those arguments one type.
  TypeKind unify(std::span<const size_t> indexes) {
    TypeKind type = kNothing;
    for (const size_t i : indexes) {
      const bool widens = type == kInteger && args[i].type == kFloat;
      if (!args[i].literal && (type == kNothing || widens)) type = args[i].type;
    }
    if (type == kNothing) type = kString;
    for (const size_t i : indexes) as(i, type);
    return type;
  }

  TypeKind unify_all() {
    std::vector<size_t> indexes(args.size());
    std::iota(indexes.begin(), indexes.end(), 0);
    return unify(indexes);
  }

  TypeKind unify_numbers() {
    const auto is_typed = [](const Operand& arg) { return !arg.literal && arg.type != kNothing; };
    if (std::ranges::none_of(args, is_typed)) as(0, kFloat);
    const TypeKind type = unify_all();
    if (!is_number(type)) as(0, kFloat);
    return type;
  }

  /// `form` has `{0}`, `{1}` and so on for the arguments.
  Operand write(TypeKind type, std::string_view form) const {
    fmt::dynamic_format_arg_store<fmt::format_context> texts;
    for (const Operand& arg : args) texts.push_back(arg.text);
    return strict(type, fmt::vformat(form, texts), args);
  }
};

// Logic and comparisons.

Operand logical(std::string truth, std::string falsity) {
  std::string known = fmt::format("({} || {})", truth, falsity);
  return {kBool, std::move(truth), {std::move(known)}, std::nullopt, std::move(falsity)};
}

Operand connect(std::span<const Operand> tests, bool needs_all) {
  std::vector<std::string> truths;
  std::vector<std::string> falsities;
  for (const Operand& test : tests) {
    truths.push_back(test.is_true());
    falsities.push_back(test.is_false());
  }
  return logical(fmt::format("({})", fmt::join(truths, needs_all ? " && " : " || ")),
                 fmt::format("({})", fmt::join(falsities, needs_all ? " || " : " && ")));
}

Operand and_or(Call& call) {
  for (size_t i = 0; i < call.args.size(); ++i) call.as(i, kBool);
  return connect(call.args, call.expr.calls("and"));
}

Operand negate(Call& call) {
  const Operand& test = call.as(0, kBool);
  return logical(test.is_false(), test.is_true());
}

Operand compare(const Operand& a, std::string_view op, const Operand& b) {
  return strict(kBool, fmt::format("({} {} {})", a.text, op, b.text), std::array{a, b});
}

Operand comparison(Call& call) {
  call.unify_all();
  const std::string& op = call.expr.text;
  return compare(call.args[0], op == "=" ? "==" : op == "<>" ? "!=" : op, call.args[1]);
}

Operand between(Call& call) {
  call.unify_all();
  const std::vector<Operand>& args = call.args;
  return connect(std::array{compare(args[0], ">=", args[1]), compare(args[0], "<=", args[2])},
                 true);
}

Operand one_of(Call& call) {
  call.unify_all();
  std::vector<std::string> never_null;
  std::vector<Operand> tests;
  for (const Operand& option : std::span(call.args).subspan(1)) {
    option.guards.empty() ? never_null.push_back(option.text)
                          : tests.push_back(compare(call.args[0], "==", option));
  }
  const Operand list{.text = fmt::format("[{}]", fmt::join(never_null, ", "))};
  if (!never_null.empty()) tests.push_back(compare(call.args[0], "in", list));
  return tests.size() == 1 ? tests[0] : connect(tests, false);
}

Operand is_null(Call& call) { return {kBool, "(!" + call.args[0].is_present() + ')'}; }

Operand is_same(Call& call) {
  call.unify_all();
  return {kBool, fmt::format("({} == {})", call.args[0].value(), call.args[1].value())};
}

Operand like(Call& call) {
  call.as(0, kString);
  if (call.args[1].type == kNothing) return coerce(Operand::null(), kBool, call.expr);
  if (!call.args[1].literal) refuse(call.expr, "the pattern of LIKE must be a literal");
  std::string regex = call.expr.calls("ilike") ? "(?si)" : "(?s)";
  bool is_escaped = false;
  for (const unsigned char c : call.args[1].literal->text) {
    if (!is_escaped && (c == '%' || c == '_')) {
      regex += c == '%' ? ".*" : ".";
    } else if (is_escaped || c != '\\') {
      regex += c >= 0x80 || std::isalnum(c) != 0 ? std::string(1, static_cast<char>(c))
                                                 : fmt::format("\\x{:02x}", c);
    }
    is_escaped = !is_escaped && c == '\\';
  }
  if (is_escaped) refuse(call.expr, "the pattern ends with its escape character");
  return call.write(kBool, "hasMatch({0}, re`" + regex + "`)");
}

Operand within_subnet(Call& call) {
  const size_t inner = call.expr.calls("<<=") ? 0 : 1;
  const std::optional<Expr>& literal = call.args[inner].literal;
  const bool is_address =
      literal ? literal->text.find('/') == std::string::npos : call.args[inner].type == kIpAddress;
  return compare(call.as(inner, is_address ? kIpAddress : kIpSubnet), "in",
                 call.as(1 - inner, kIpSubnet));
}

// Choices.

Operand choose(Call& call) {
  const size_t first = call.expr.calls("case of") ? 1 : 0;
  const size_t last = call.args.size() - 1;
  std::vector<size_t> tested{0};
  std::vector<size_t> results;
  for (size_t i = first; i < last; i += 2) {
    tested.push_back(i);
    results.push_back(i + 1);
  }
  results.push_back(last);
  if (first == 1) call.unify(tested);
  const TypeKind type = call.unify(results);
  std::string text = "(";
  for (size_t i = first; i < last; i += 2) {
    const Operand test = first == 1 ? compare(call.args[0], "==", call.args[i]) : call.as(i, kBool);
    text += fmt::format("if {} then {} else ", test.is_true(), call.args[i + 1].value());
  }
  text += call.args[last].value() + ')';
  const bool never_null =
      std::ranges::all_of(results, [&](size_t i) { return call.args[i].guards.empty(); });
  return never_null ? Operand{type, text} : Operand::nullable(type, text);
}

Operand coalesce(Call& call) {
  const TypeKind type = call.unify_all();
  std::string text = "(";
  for (const Operand& arg : std::span(call.args).first(call.args.size() - 1))
    text += fmt::format("if {} then {} else ", arg.is_present(), arg.text);
  text += call.args.back().value() + ')';
  return call.args.back().guards.empty() ? Operand{type, text} : Operand::nullable(type, text);
}

Operand null_if(Call& call) {
  const TypeKind type = call.unify_all();
  Operand result = strict(type, call.args[0].text, {call.args.data(), 1});
  result.guards.push_back(fmt::format("({} != {})", result.text, call.args[1].value()));
  return result;
}

// Numbers.

Operand unless_zero(Operand result, const Operand& divisor) {
  result.guards.push_back('(' + divisor.text + " != 0)");
  return result;
}

Operand arithmetic(Call& call) {
  const std::string& op = call.expr.text;
  if (call.args.size() == 1) return call.write(call.unify_numbers(), op == "-" ? "(-{0})" : "{0}");
  if (call.args[0].type == kDate && call.args[1].type == kInteger && op != "*")
    return call.write(kDate, "({0} " + op + " days({1}))");
  return call.write(call.unify_numbers(), "({0} " + op + " {1})");
}

Operand divide(Call& call) {
  const bool is_remainder = call.expr.calls("%");
  if (!is_remainder) call.as(0, kFloat);
  const TypeKind type = call.unify_numbers();
  return unless_zero(call.write(type, is_remainder ? "({0} % {1})" : "({0} / {1})"), call.args[1]);
}

Operand of_number(Call& call) {
  const TypeKind type = call.unify_numbers();
  return call.write(call.expr.calls("abs") ? type : kInteger, call.expr.text + "({0})");
}

Operand bin(Call& call) {
  const TypeKind type = call.unify_numbers();
  return unless_zero(call.write(type, "(floor(float({0}) / {1}) * {1})"), call.args[1]);
}

// Text.

Operand as_text(const Operand& value) {
  if (value.type == kString) return strict(kString, value.text, {&value, 1});
  return value.type == kNothing ? coerce(value, kString, {})
                                : strict(kString, "toString(" + value.text + ')', {&value, 1});
}

Operand concatenate(Call& call) {
  for (Operand& arg : call.args) arg = as_text(arg);
  return call.write(kString, "({0} + {1})");
}

Operand cast(Call& call) {
  static constexpr std::pair<std::string_view, TypeKind> kTypes[] = {
      {"int2", kInteger},      {"int4", kInteger},   {"int8", kInteger},
      {"float4", kFloat},      {"float8", kFloat},   {"numeric", kFloat},
      {"text", kString},       {"varchar", kString}, {"bpchar", kString},
      {"bool", kBool},         {"date", kDate},      {"timestamp", kTimestamp},
      {"inet", kIpAddress},    {"cidr", kIpSubnet},  {"timestamptz", kTimestamp},
      {"macaddr", kMacAddress}};
  const std::string& name = call.expr.args.back().text;
  const auto* named = std::ranges::find(kTypes, name, [](const auto& each) { return each.first; });
  if (named == std::end(kTypes)) refuse(call.expr, fmt::format("there is no type `{}`", name));
  const std::pair conversion(call.args[0].literal ? kNothing : call.args[0].type, named->second);
  if (conversion.second == kString) return as_text(call.args[0]);
  if (conversion == std::pair(kFloat, kInteger)) return call.write(kInteger, "round({0})");
  if (conversion == std::pair(kBool, kInteger))
    return call.write(kInteger, "(if {0} then 1 else 0)");
  if (conversion == std::pair(kString, kInteger))
    return Operand::nullable(kInteger, call.write(kInteger, "toInteger({0})").value());
  if (conversion == std::pair(kString, kDate) || conversion == std::pair(kTimestamp, kDate))
    return call.write(kDate, "date({0})");
  if (conversion == std::pair(kDate, kTimestamp))
    return call.write(kTimestamp, R"(timestamp(toString({0}) + "T00:00:00Z"))");
  return call.as(0, conversion.second);
}

struct Function {
  std::string_view name;
  size_t least;
  size_t most;
  Operand (*apply)(Call&);
};

constexpr size_t kAny = SIZE_MAX;

constexpr Function kFunctions[] = {
    {"and", 2, kAny, and_or},
    {"or", 2, kAny, and_or},
    {"not", 1, 1, negate},
    {"=", 2, 2, comparison},
    {"<>", 2, 2, comparison},
    {"<", 2, 2, comparison},
    {"<=", 2, 2, comparison},
    {">", 2, 2, comparison},
    {">=", 2, 2, comparison},
    {"between", 3, 3, between},
    {"in", 2, kAny, one_of},
    {"is null", 1, 1, is_null},
    {"like", 2, 2, like},
    {"ilike", 2, 2, like},
    {"<<=", 2, 2, within_subnet},
    {">>=", 2, 2, within_subnet},
    {"case", 3, kAny, choose},
    {"case of", 4, kAny, choose},
    {"coalesce", 1, kAny, coalesce},
    {"nullif", 2, 2, null_if},
    {"+", 1, 2, arithmetic},
    {"-", 1, 2, arithmetic},
    {"*", 2, 2, arithmetic},
    {"/", 2, 2, divide},
    {"%", 2, 2, divide},
    {"abs", 1, 1, of_number},
    {"floor", 1, 1, of_number},
    {"ceil", 1, 1, of_number},
    {"round", 1, 1, of_number},
    {"bin", 2, 2, bin},
    {"||", 2, 2, concatenate},
    {"cast", 2, 2, cast},
    {"is not distinct from", 2, 2, is_same},
};

/// A function whose types are fixed.
struct Simple {
  std::string_view name;
  std::array<TypeKind, 4> takes;  ///< kError after the last.
  TypeKind gives;
  std::string_view form;
};

constexpr Simple kSimple[] = {
    {"lower", {kString}, kString, "toLowerCase({0})"},
    {"upper", {kString}, kString, "toUpperCase({0})"},
    {"length", {kString}, kInteger, "length({0})"},
    {"btrim", {kString}, kString, "trim({0})"},
    {"replace", {kString, kString, kString}, kString, "replace({0}, {1}, {2})"},
    {"left", {kString, kInteger}, kString, "leftPart({0}, {1})"},
    {"right", {kString, kInteger}, kString, "rightPart({0}, {1})"},
    {"substring", {kString, kInteger}, kString, "substring({0}, {1} - 1, length({0}))"},
    {"substring", {kString, kInteger, kInteger}, kString, "substring({0}, {1} - 1, {1} - 1 + {2})"},
    {"round", {kFloat, kInteger}, kFloat, "roundTo({0}, {1})"},
    {"width_bucket", {kFloat, kFloat, kFloat, kInteger}, kInteger, "bucket({0}, {1}, {2}, {3})"},
};

}  // namespace

Operand apply_function(const Expr& expr, std::vector<Operand> args) {
  Call call{expr, std::move(args)};
  const size_t count = call.args.size();
  bool is_known = false;
  for (const Function& function : kFunctions) {
    if (expr.text == function.name && count >= function.least && count <= function.most)
      return function.apply(call);
    is_known |= expr.text == function.name;
  }
  for (const Simple& simple : kSimple) {
    is_known |= expr.text == simple.name;
    if (expr.text != simple.name ||
        count + std::ranges::count(simple.takes, kError) != simple.takes.size())
      continue;
    for (size_t i = 0; i < count; ++i) call.as(i, simple.takes[i]);
    return call.write(simple.gives, simple.form);
  }
  refuse(expr, is_known ? fmt::format("`{}` does not take {} arguments", expr.text, count)
                        : fmt::format("there is no function or operator `{}` here", expr.text));
}

}  // namespace trawl::semantic
