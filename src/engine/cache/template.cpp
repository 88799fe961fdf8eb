#include "engine/cache/template.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "check/literals.h"
#include "check/query_arguments.h"
#include "plan/guards.h"

namespace trawl::engine {
namespace {

/// The token of the query's own file that spells a slot's value, if one does.
std::optional<uint32_t> own_token(const plan::Slot& slot) {
  if (!slot.token || slot.token->file != 0) return std::nullopt;
  return slot.token->first_token;
}

}  // namespace

std::vector<uint32_t> parameter_tokens(const plan::Plan& plan) {
  // A function that is checked for several types has a slot in each for one token.
  std::map<uint32_t, bool> pinned;
  for (const plan::Slot& slot : plan.slots) {
    if (const auto token = own_token(slot)) pinned[*token] |= slot.pinned;
  }
  std::vector<uint32_t> tokens;
  for (const auto& [token, is_pinned] : pinned) {
    if (!is_pinned) tokens.push_back(token);
  }
  return tokens;
}

Template::Template(Compiled compiled, const syntax::SourceFile& lexed, syntax::NormalForm form,
                   std::vector<Import> imports)
    : compiled_(std::move(compiled)),
      tokens_(lexed.tokens),
      shape_(std::move(form.shape)),
      imports_(std::move(imports)) {
  std::ranges::set_difference(form.literals, parameter_tokens(*compiled_.plan),
                              std::back_inserter(fixed_tokens_));
}

Compiled Template::original() const {
  Compiled copy = compiled_;
  copy.plan = std::make_shared<plan::Plan>(compiled_.plan);
  return copy;
}

std::optional<Compiled> Template::bind(const syntax::Sources& text, const syntax::NormalForm& form,
                                       const check::Options& options) const {
  const syntax::SourceFile& file = text[0];
  const auto is_same = [&](uint32_t token) {
    return file.spelling(file.tokens[token]) == spelling(token);
  };
  if (form.shape != shape_ || !std::ranges::all_of(fixed_tokens_, is_same)) return std::nullopt;

  auto plan = std::make_shared<plan::Plan>(compiled_.plan);
  if (!read_literals(file, *plan) || !check::bind_query_arguments(*plan, options) ||
      !plan::settle(*plan, *compiled_.plan) || !has_same_imports(*options.modules)) {
    return std::nullopt;
  }
  Compiled bound = compiled_;
  bound.plan = std::move(plan);
  bound.sources = text;
  bound.sources.share_modules(compiled_.sources);
  for (syntax::Diagnostic& warning : bound.diagnostics) {
    warning.span = moved(warning.span, file);
    if (warning.note) warning.note->span = moved(warning.note->span, file);
  }
  return bound;
}

size_t Template::bytes() const {
  size_t total = compiled_.bytes() + shape_.capacity() + tokens_.size() * sizeof(syntax::Token);
  for (const Import& imported : imports_) total += imported.module.text.size();
  return total;
}

bool Template::has_same_imports(const check::ModuleSource& modules) const {
  try {
    return std::ranges::all_of(imports_, [&](const Import& imported) {
      const std::optional<check::ModuleText> now = modules.find(imported.path);
      return now && now->name == imported.module.name && now->text == imported.module.text;
    });
  } catch (const Error&) {
    return false;
  }
}

/// Returns whether all are well formed.
bool Template::read_literals(const syntax::SourceFile& file, plan::Plan& plan) const {
  for (plan::Slot& slot : plan.slots) {
    const auto index = own_token(slot);
    if (!index) continue;
    const syntax::Token& token = file.tokens[*index];
    if (file.spelling(token) == spelling(*index)) continue;
    const auto value = check::read_token(token.kind, file.spelling(token), slot.type, plan.arena());
    if (!value) return false;
    slot.value = *value;
  }
  return true;
}

/// The same tokens in another text of this shape.
syntax::Span Template::moved(syntax::Span span, const syntax::SourceFile& to) const {
  if (span.file != 0) return span;
  const auto ending_from = [&](uint32_t offset) -> const syntax::Token& {
    return to.tokens[std::ranges::lower_bound(tokens_, offset, {}, &syntax::Token::end) -
                     tokens_.begin()];
  };
  return {0, ending_from(span.begin + 1).begin, ending_from(span.end).end};
}

std::string_view Template::spelling(uint32_t token) const {
  return compiled_.sources[0].spelling(tokens_[token]);
}

}  // namespace trawl::engine
