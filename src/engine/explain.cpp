#include "engine/explain.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/blanks.h"
#include "base/terminal_text.h"
#include "engine/cache/template.h"
#include "output/listing.h"
#include "plan/literal_text.h"
#include "plan/printer.h"
#include "value/text_form.h"

namespace trawl::engine {
namespace {

std::string plan_text(const Query& query, const ExplainOptions& options) {
  return plan::print_plan(query.plan(),
                          options.plain ? plan::Brackets::kNone : plan::Brackets::kAnalyses);
}

std::string harmless_lines(std::string_view text) {
  std::string lines;
  while (!text.empty()) lines += harmless(take_line(text)) + '\n';
  return lines;
}

std::string remarks_as_text(const Query& query, bool fired) {
  std::string lines;
  for (const optimizer::Remark& remark : query.remarks()) {
    if (remark.fired != fired) continue;
    const std::string where = query.sources().location(query.sources().span_of(remark.place));
    lines += harmless(fmt::format("  {} at {}: {}", remark.pass, where, remark.message)) + '\n';
  }
  return lines;
}

std::string remarks_as_json(const Query& query, bool fired) {
  output::Listing listing({{"pass"},
                           {"file"},
                           {"line", TypeKind::kInteger},
                           {"column", TypeKind::kInteger},
                           {"message"}});
  for (const optimizer::Remark& remark : query.remarks()) {
    if (remark.fired != fired) continue;
    const syntax::Span span = query.sources().span_of(remark.place);
    const syntax::SourceFile& file = query.sources()[span.file];
    const syntax::Position at = file.position(span.begin);
    listing.add({remark.pass, file.name, at.line, at.column, remark.message});
  }
  return listing.json();
}

/// A query's text as the plan cache sees it.
struct Normalized {
  struct Parameter {
    std::string name;
    std::string type;
    std::string value;
  };

  std::string text;
  std::vector<Parameter> parameters;
};

bool is_spaced(syntax::TokenKind before, syntax::TokenKind after) {
  using enum syntax::TokenKind;
  const auto is_dot = [](syntax::TokenKind kind) { return kind == kDot || kind == kQuestionDot; };
  if (syntax::is_opener(before) || before == kAt || before == kBang || is_dot(before)) return false;
  if (before == kIdentifier && (after == kOpenParen || after == kOpenBracket)) return false;
  return !syntax::is_closer(after) && !is_dot(after) && after != kComma && after != kColon &&
         after != kSemicolon;
}

Normalized normalize(const Query& query) {
  const syntax::SourceFile& file = query.sources()[0];
  const std::vector<uint32_t> lifted = parameter_tokens(query.plan());
  Normalized normal;
  for (uint32_t i = 0; i + 1 < file.tokens.size(); ++i) {
    const syntax::Token& token = file.tokens[i];
    if (i > 0 && is_spaced(file.tokens[i - 1].kind, token.kind)) normal.text += ' ';
    if (!std::ranges::binary_search(lifted, i)) {
      normal.text += file.spelling(token);
      continue;
    }
    normal.parameters.push_back({fmt::format("${}", normal.parameters.size() + 1),
                                 std::string(syntax::plain_literal_type(token.kind)),
                                 std::string(file.spelling(token))});
    normal.text += normal.parameters.back().name;
  }
  for (const auto& [name, index] : query.plan().parameters) {
    const plan::Slot& slot = query.plan().slots[index];
    normal.parameters.push_back(
        {name, to_string(slot.type), plan::literal_text(slot.type, slot.value)});
  }
  return normal;
}

std::string normalized_as_text(const Query& query) {
  auto [text, parameters] = normalize(query);
  text += parameters.empty() ? "\n\nNo parameters.\n" : "\n\nParameters:\n";
  for (const auto& [name, type, value] : parameters)
    text += fmt::format("  {}: {} = {}\n", name, type, value);
  return harmless_lines(text);
}

std::string normalized_as_json(const Query& query) {
  const auto [text, parameters] = normalize(query);
  output::Listing listing({{"name"}, {"type"}, {"value"}});
  for (const auto& [name, type, value] : parameters) listing.add({name, type, value});
  return fmt::format("{{\"normalized\":{},\n\"parameters\":{}}}\n", json_string(text),
                     listing.json());
}

}  // namespace

std::string explain_as_text(const Query& query, const ExplainOptions& options) {
  if (options.normalized) return normalized_as_text(query);
  std::string text = harmless_lines(options.physical ? exec::describe_operators(query.plan())
                                                     : plan_text(query, options));
  const std::string fired = remarks_as_text(query, true);
  const std::string missed = remarks_as_text(query, false);
  text += fired.empty() ? "\nNo pass fired.\n" : "\nPasses that fired:\n" + fired;
  return missed.empty() ? text : text + "\nNear misses:\n" + missed;
}

std::string explain_as_json(const Query& query, const ExplainOptions& options) {
  if (options.normalized) return normalized_as_json(query);
  return fmt::format("{{\"plan\":{},\n\"operators\":{},\n\"fired\":{},\n\"nearMisses\":{}}}\n",
                     json_string(plan_text(query, options)),
                     json_string(exec::describe_operators(query.plan())),
                     remarks_as_json(query, true), remarks_as_json(query, false));
}

}  // namespace trawl::engine
