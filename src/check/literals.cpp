#include "check/literals.h"

#include <charconv>

#include "base/number_text.h"
#include "check/data_literals.h"
#include "check/type_rules.h"
#include "pattern/literals.h"
#include "syntax/literal_text.h"

namespace trawl::check {
namespace {

using syntax::NodeKind;

std::optional<Word> parse_float(std::string_view text) {
  double value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec != std::errc()) return std::nullopt;
  return make_float(value);
}

TypedValue number(const syntax::Node& node, Arena& arena, const Reporter& reporter) {
  if (node.is(NodeKind::kInteger)) {
    const auto value = parse_integer(node.text);
    if (value) return {scalar_type(TypeKind::kInteger), make_integer(arena, *value)};
    reporter.report({Code::kBadNumber, node.place, "this Integer is above 9223372036854775807"});
  } else {
    if (const auto value = parse_float(node.text)) return {scalar_type(TypeKind::kFloat), *value};
    reporter.report({Code::kBadNumber, node.place, "this Float is out of range"});
  }
  return {error_type(), kNull};
}

TypedValue matcher(TypeKind kind, const pattern::CompiledLiteral& compiled, plan::Plan& plan) {
  compiled.matcher->layout = compiled.captures;
  return {plan.types.generic(kind, compiled.captures),
          make_matcher(plan.arena(), compiled.matcher)};
}

TypedValue value_of(const syntax::Node& node, plan::Plan& plan, const Reporter& reporter) {
  const std::string_view text = node.text;
  switch (node.kind) {
    case NodeKind::kBool: return {scalar_type(TypeKind::kBool), node.flag ? 1 : 0};
    case NodeKind::kString:
      return {scalar_type(TypeKind::kString), make_bytes(plan.arena(), text, is_plain_text(text))};
    case NodeKind::kCsv: return read_csv_literal(text, plan.types, plan.arena());
    case NodeKind::kJson: return read_json_literal(text, plan.types, plan.arena());
    case NodeKind::kRegex:
      return matcher(TypeKind::kRegex, pattern::compile_regex(text, plan.types), plan);
    case NodeKind::kPattern:
      return matcher(TypeKind::kPattern, pattern::compile_line_pattern(text, plan.types), plan);
    case NodeKind::kBlockPattern:
      return matcher(TypeKind::kPatternBlocks, pattern::compile_block_pattern(text, plan.types),
                     plan);
    default: return number(node, plan.arena(), reporter);
  }
}

/// Where `count` bytes of text after `at` end, in a spelling that may have CRLF for a line end.
size_t skip_spelled(std::string_view spelling, size_t at, size_t count) {
  for (; count > 0 && at < spelling.size(); --count) at += spelling.substr(at, 2) == "\r\n" ? 2 : 1;
  return at;
}

/// Where a byte of a literal's text lies in its spelling, which has delimiters and may have CRLF.
size_t offset_in_spelling(std::string_view spelling, size_t offset) {
  const size_t at = spelling.starts_with('"') ? spelling.find_first_of("\r\n")
                    : spelling.starts_with("re`") || spelling.starts_with("```") ? 3
                                                                                 : 1;
  return skip_spelled(spelling, at, offset);
}

}  // namespace

size_t offset_in_string(std::string_view spelling, size_t offset) {
  if (!spelling.starts_with(R"(""")")) return spelling.find('\\') == spelling.npos ? offset + 1 : 0;
  const bool drops_line_end = spelling[3] == '\r' || spelling[3] == '\n';
  return skip_spelled(spelling, 3, offset + (drops_line_end ? 1 : 0));
}

std::optional<Word> read_token(syntax::TokenKind kind, std::string_view spelling, TypeRef type,
                               Arena& arena) {
  if (type->is(TypeKind::kBool)) return kind == syntax::TokenKind::kTrue ? 1 : 0;
  if (kind == syntax::TokenKind::kFloat) return parse_float(spelling);
  if (kind == syntax::TokenKind::kInteger) {
    const auto value = parse_integer(spelling);
    if (!value) return std::nullopt;
    return type->is(TypeKind::kFloat) ? make_float(static_cast<double>(*value))
                                      : make_integer(arena, *value);
  }
  const auto [text, problem] = syntax::literal_text(kind, spelling, arena);
  if (!problem.empty()) return std::nullopt;
  return make_bytes(arena, text, is_plain_text(text));
}

plan::Expr* lower_literal(const syntax::Node& node, plan::Plan& plan, const Reporter& reporter) {
  const auto malformed = [&](Code code, const std::string& message, size_t offset) {
    reporter.report_inside({code, node.place, message},
                           offset_in_spelling(reporter.spelling(node.place), offset));
  };
  TypedValue made{error_type(), kNull};
  try {
    made = value_of(node, plan, reporter);
  } catch (const pattern::SyntaxError& error) {
    malformed(Code::kBadMatcher, error.message, error.offset);
  } catch (const MalformedData& error) {
    malformed(Code::kBadData, error.message, error.offset);
  }
  plan::Expr* literal = plan.literal(made.type, made.word, node.place);
  if (node.is(NodeKind::kInteger) || node.is(NodeKind::kFloat) || node.is(NodeKind::kString) ||
      node.is(NodeKind::kBool)) {
    plan.slots.back().token = node.place;
  }
  return literal;
}

}  // namespace trawl::check
