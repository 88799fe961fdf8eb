#include "engine/device_condition.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/collect.h"
#include "syntax/lexer.h"

namespace trawl::engine {
namespace {

/// The condition starts the second line, so that its columns are its own.
constexpr std::string_view kBefore = "foreach device in network.devices select {picked: (\n";
constexpr std::string_view kAfter = "\n)}";

[[noreturn]] void refuse(const std::string& reason) {
  throw Error(Error::Kind::kUsage, "the condition on `device` is wrong" + reason);
}

/// Whether it closes the parenthesis that it stands in, and so is more than an expression.
bool breaks_out(const syntax::SourceFile& file) {
  int depth = 0;
  return std::ranges::any_of(file.tokens, [&](const syntax::Token& token) {
    if (token.begin < kBefore.size() || token.end > file.text.size() - kAfter.size()) return false;
    depth += static_cast<int>(is_opener(token.kind)) - static_cast<int>(is_closer(token.kind));
    return depth < 0;
  });
}

}  // namespace

DeviceCondition::DeviceCondition(const std::string& condition) {
  const check::ModulesInMemory no_modules;
  query_ = std::make_shared<const Query>(Query::prepare(
      {"condition", fmt::format("{}{}{}", kBefore, condition, kAfter)}, {.modules = &no_modules}));
  const syntax::SourceFile& file = query_->sources()[0];
  if (breaks_out(file)) refuse(": it closes a bracket that it never opened");
  for (const syntax::Diagnostic& diagnostic : query_->diagnostics()) {
    if (!diagnostic.is_error()) continue;
    const syntax::Position at = file.position(std::clamp<size_t>(
        diagnostic.span.begin, kBefore.size(), kBefore.size() + condition.size()));
    refuse(fmt::format(" at {}:{}: {}", at.line - 1, at.column, diagnostic.message));
  }
  const TypeRef type = query_->plan().main->type->element->fields[0].type;
  if (!type->is(TypeKind::kBool)) refuse(": it must be a Bool, not " + to_string(type));
}

std::vector<bool> DeviceCondition::test(const View& view, const exec::RunOptions& run) const {
  const output::Table rows = collect_rows(query_, view, run);
  std::vector<bool> picked(rows.size());
  for (size_t i = 0; i < picked.size(); ++i) picked[i] = rows.at(i, 0) == 1;
  return picked;
}

}  // namespace trawl::engine
