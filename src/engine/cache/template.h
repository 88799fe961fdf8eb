#pragma once

#include <span>
#include <string>
#include <vector>

#include "check/compile.h"
#include "engine/compiled.h"
#include "syntax/normal_form.h"

namespace trawl::engine {

/// A module as an import found it.
struct Import {
  std::string path;
  check::ModuleText module;
};

/// The plain literals of a query's own file that its plan holds for in any value that passes the
/// guards, by their tokens and in order. The others decide a type or the plan's shape.
std::vector<uint32_t> parameter_tokens(const plan::Plan& plan);

/// A query that compiled, kept to serve others of its shape. Safe on any thread.
class Template {
 public:
  /// `lexed` is the query's own file as the lexer left it, and `form` its normal form.
  Template(Compiled compiled, const syntax::SourceFile& lexed, syntax::NormalForm form,
           std::vector<Import> imports);

  /// The tokens of the plain literals that are no parameters, and must be spelled the same.
  std::span<const uint32_t> fixed_tokens() const { return fixed_tokens_; }

  /// The compiled query that this was made from, with a plan of its own.
  Compiled original() const;

  /// What compiling `text` would give; nothing if this cannot stand in for that. `text` has just
  /// the query's own file, lexed, and `form` is its normal form.
  std::optional<Compiled> bind(const syntax::Sources& text, const syntax::NormalForm& form,
                               const check::Options& options) const;

  size_t bytes() const;

 private:
  bool has_same_imports(const check::ModuleSource& modules) const;
  bool read_literals(const syntax::SourceFile& file, plan::Plan& plan) const;
  syntax::Span moved(syntax::Span span, const syntax::SourceFile& to) const;
  std::string_view spelling(uint32_t token) const;

  Compiled compiled_;
  std::vector<syntax::Token> tokens_;
  std::string shape_;
  std::vector<Import> imports_;
  std::vector<uint32_t> fixed_tokens_;
};

}  // namespace trawl::engine
