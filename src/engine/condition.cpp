#include "engine/condition.h"

#include <fmt/core.h>

#include <algorithm>

namespace trawl::engine {
namespace {

/// Whether the bytes from `begin` to `end` close the parenthesis that they stand in, and so are
/// more than an expression.
bool breaks_out(const syntax::SourceFile& file, size_t begin, size_t end) {
  int depth = 0;
  return std::ranges::any_of(file.tokens, [&](const syntax::Token& token) {
    if (token.begin < begin || token.end > end) return false;
    depth += static_cast<int>(is_opener(token.kind)) - static_cast<int>(is_closer(token.kind));
    return depth < 0;
  });
}

}  // namespace

std::shared_ptr<const Query> compile_condition(std::string_view before, std::string_view condition,
                                               std::string_view after,
                                               std::shared_ptr<const Catalog> catalog,
                                               std::string_view what) {
  const auto refuse = [&](std::string_view reason) {
    throw Error(Error::Kind::kUsage, fmt::format("{} is wrong{}", what, reason));
  };
  // It starts the second line, so that its columns are its own.
  const std::string text = fmt::format("{}(\n{}\n){}", before, condition, after);
  const size_t begin = before.size() + 2;
  const size_t end = begin + condition.size();
  const check::ModulesInMemory no_modules;
  auto query = std::make_shared<const Query>(
      Query::prepare({"condition", text}, {.modules = &no_modules, .catalog = std::move(catalog)}));
  const syntax::SourceFile& file = query->sources()[0];
  if (breaks_out(file, begin, end)) refuse(": it closes a bracket that it never opened");
  for (const syntax::Diagnostic& diagnostic : query->diagnostics()) {
    if (!diagnostic.is_error()) continue;
    const syntax::Position at =
        file.position(std::clamp<size_t>(diagnostic.span.begin, begin, end));
    refuse(fmt::format(" at {}:{}: {}", at.line - 1, at.column, diagnostic.message));
  }
  return query;
}

}  // namespace trawl::engine
