#include "semantic/operand.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/blanks.h"
#include "semantic/functions.h"
#include "value/json_reader.h"
#include "value/text_form.h"
#include "value/typed_value.h"

namespace trawl::semantic {
namespace {

using enum TypeKind;

/// Null tests repeat their operands, so nested CASEs can double in size at each level.
constexpr size_t kLongestText = size_t{1} << 20;

Operand float_literal(const Expr& literal) {
  double number = 0;
  const char* end = literal.text.data() + literal.text.size();
  const auto [stop, error] = std::from_chars(literal.text.data(), end, number);
  if (stop != end || error != std::errc() || !std::isfinite(number))
    refuse(literal, fmt::format("{} is not a Float", to_string(literal)));
  std::string text = fmt::format("{}", number);
  if (text.find('.') == text.npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return {kFloat, number < 0 ? '(' + text + ')' : text};
}

Operand integer_literal(const Expr& literal) {
  const std::optional<int64_t> number = whole_number(literal);
  if (!number || *number == INT64_MIN)
    refuse(literal, fmt::format("{} is not an Integer", to_string(literal)));
  return {kInteger, *number < 0 ? fmt::format("({})", *number) : std::to_string(*number)};
}

/// SQL writes an instant with a blank before the time, and may leave out the time or the zone.
std::string instant_text(std::string text) {
  constexpr size_t kDate = 10;
  if (text.size() == kDate) text += "T00:00:00";
  if (text.size() > kDate && text[kDate] == ' ') text[kDate] = 'T';
  if (text.ends_with("+00")) text.resize(text.size() - 3);
  return text.ends_with('Z') ? text : text + 'Z';
}

Operand typed_literal(const Expr& literal, TypeKind type) {
  if (type == kInteger) return integer_literal(literal);
  if (type == kFloat) return float_literal(literal);
  std::string text(trim(literal.text));
  if (type == kBool && (text == "t" || text == "1")) text = "true";
  if (type == kBool && (text == "f" || text == "0")) text = "false";
  if (type == kTimestamp) text = instant_text(text);
  if (type == kDate && text.find_first_of("T ") == 10) text.resize(10);
  try {
    Arena arena;
    if (read_as_typed(text, scalar_type(type), arena) == kNull) throw JsonMismatch{};
  } catch (const JsonMismatch&) {
    refuse(literal, fmt::format("{} is not of type {}", to_string(literal), name_of(type)));
  }
  if (type == kBool) return {kBool, text};
  std::string maker = name_of(type);
  maker[0] = static_cast<char>(std::tolower(maker[0]));
  return {type, fmt::format("{}({})", maker, json_string(text))};
}

Operand translate_whole(const Expr& expr, const Scope& scope) {
  switch (expr.kind) {
    case Expr::Kind::kNull: return Operand::null();
    case Expr::Kind::kBool: return {kBool, expr.text};
    case Expr::Kind::kInteger: return integer_literal(expr);
    case Expr::Kind::kFloat: return float_literal(expr);
    case Expr::Kind::kString: return {kString, json_string(expr.text), {}, expr};
    default: break;
  }
  if (std::optional<Operand> known = scope(expr)) return std::move(*known);
  expect(expr.kind == Expr::Kind::kCall, "a scope to know or refuse every name");
  std::vector<Operand> args;
  args.reserve(expr.args.size());
  for (const Expr& arg : expr.args) args.push_back(translate(arg, scope));
  return apply_function(expr, std::move(args));
}

}  // namespace

Operand Operand::nullable(TypeKind type, const std::string& text) {
  return {type, text, {"isPresent(" + text + ')'}};
}

std::string Operand::value() const {
  std::string null = fmt::format("(null : {})", name_of(type == kNothing ? kString : type));
  if (type == kNothing) return null;
  if (guards.empty() || guards == nullable(type, text).guards) return text;
  return fmt::format("(if {} then {} else {})", is_present(), text, null);
}

std::string Operand::is_present() const {
  if (guards.size() <= 1) return guards.empty() ? "true" : guards[0];
  return fmt::format("({})", fmt::join(guards, " && "));
}

std::string Operand::is_true() const {
  if (guards.empty() || !falsity.empty()) return text;
  return fmt::format("({} && {})", fmt::join(guards, " && "), text);
}

std::string Operand::is_false() const {
  return falsity.empty() ? Operand{kBool, '!' + text, guards}.is_true() : falsity;
}

Operand strict(TypeKind type, std::string text, std::span<const Operand> args) {
  Operand result{type, std::move(text)};
  for (const Operand& arg : args) {
    for (const std::string& guard : arg.guards) {
      if (std::ranges::count(result.guards, guard) == 0) result.guards.push_back(guard);
    }
  }
  return result;
}

bool is_number(TypeKind type) { return type == kInteger || type == kFloat; }

Operand translate(const Expr& expr, const Scope& scope) {
  Operand operand = translate_whole(expr, scope);
  size_t size = operand.text.size();
  for (const std::string& guard : operand.guards) size += guard.size();
  if (size > kLongestText) refuse(expr, "this expression is too complex");
  return operand;
}

std::string translate_condition(const Expr& expr, const Scope& scope) {
  return coerce(translate(expr, scope), kBool, expr).is_true();
}

Operand coerce(Operand operand, TypeKind type, const Expr& where) {
  if (operand.type == type) return operand;
  if (operand.literal) return typed_literal(*operand.literal, type);
  if (operand.type == kNothing) return Operand::nullable(type, "(null : " + name_of(type) + ')');
  if (operand.type == kInteger && type == kFloat)
    return strict(kFloat, "float(" + operand.text + ')', {&operand, 1});
  refuse(where, fmt::format("{:.80} is of type {}, where {} is needed", to_string(where),
                            name_of(operand.type), name_of(type)));
}

Operand read_field(const std::string& row, const Field& field) {
  Operand read = Operand::nullable(field.type->kind, row + '.' + field_name_text(field.name));
  if (read.type >= kBool && read.type <= kDuration) return read;
  read.type = kString;
  read.text = "toString(" + read.text + ')';
  if (field.type->is_enum())
    read.text = fmt::format("replace({}, \"{}.\", \"\")", read.text, field.type->name);
  return read;
}

std::string name_of(TypeKind type) {
  return type == kNothing ? "NULL" : to_string(scalar_type(type));
}

}  // namespace trawl::semantic
