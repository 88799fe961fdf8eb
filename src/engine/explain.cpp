#include "engine/explain.h"

#include <fmt/core.h>

#include "base/blanks.h"
#include "base/terminal_text.h"
#include "output/listing.h"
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

}  // namespace

std::string explain_as_text(const Query& query, const ExplainOptions& options) {
  std::string text = harmless_lines(options.physical ? exec::describe_operators(query.plan())
                                                     : plan_text(query, options));
  const std::string fired = remarks_as_text(query, true);
  const std::string missed = remarks_as_text(query, false);
  text += fired.empty() ? "\nNo pass fired.\n" : "\nPasses that fired:\n" + fired;
  return missed.empty() ? text : text + "\nNear misses:\n" + missed;
}

std::string explain_as_json(const Query& query, const ExplainOptions& options) {
  return fmt::format("{{\"plan\":{},\n\"operators\":{},\n\"fired\":{},\n\"nearMisses\":{}}}\n",
                     json_string(plan_text(query, options)),
                     json_string(exec::describe_operators(query.plan())),
                     remarks_as_json(query, true), remarks_as_json(query, false));
}

}  // namespace trawl::engine
