#include "syntax/parser.h"

#include <fmt/core.h>

#include "syntax/expression_parser.h"
#include "syntax/lexer.h"

namespace trawl::syntax {
namespace {

using enum TokenKind;

/// Reads the items of a file: imports, declarations and the main expression.
class FileParser {
 public:
  FileParser(SourceFile& file, Arena& arena, Diagnostics& diagnostics)
      : tokens_(file, diagnostics), expressions_(tokens_, arena) {}

  Tree run() && {
    while (!tokens_.at(kEnd)) {
      try {
        item();
      } catch (const Derailed&) {
        tokens_.skip_declaration();
      }
    }
    return std::move(tree_);
  }

 private:
  void item() {
    if (tokens_.at(kImport)) return import_module();
    std::vector<Annotation> annotations;
    while (tokens_.at(kAt)) annotation(annotations);
    if (at_declaration()) return declaration(std::move(annotations));
    tree_.main_annotations = std::move(annotations);
    main_expression();
  }

  void import_module() {
    if (!tree_.declarations.empty()) {
      tokens_.report(Code::kUnexpectedToken, tokens_.here(), "imports come before declarations");
    }
    tokens_.advance();
    if (!tokens_.at(kString)) tokens_.fail_expected("the path of a module in double quotes");
    tree_.imports.push_back(expressions_.name("a path"));
    end_item();
  }

  void annotation(std::vector<Annotation>& annotations) {
    const uint32_t first = tokens_.index();
    tokens_.advance();
    const std::string_view word = expressions_.identifier("`query` or `primaryKey`").text;
    if (word == "query") {
      annotations.push_back({Annotation::Kind::kQuery, tokens_.since(first)});
    } else if (word == "primaryKey") {
      std::vector<Name> columns;
      tokens_.expect(kOpenParen, "`(`");
      do {
        columns.push_back(expressions_.name("the name of a column"));
      } while (tokens_.take(kComma));
      tokens_.expect(kCloseParen, "`,` or `)`");
      annotations.push_back({Annotation::Kind::kPrimaryKey, tokens_.since(first), columns});
    } else {
      tokens_.report(Code::kBadAnnotation, tokens_.since(first),
                     fmt::format("unknown annotation `@{}`", word),
                     "there are `@query` and `@primaryKey`");
      throw Derailed{};
    }
  }

  /// No expression is followed by `=` or `:`, so either one after a name or a call decides.
  bool at_declaration() const {
    if (tokens_.at(kExport)) return true;
    if (!tokens_.at(kIdentifier)) return false;
    size_t ahead = 1;
    if (tokens_.kind(ahead) == kOpenParen) {
      for (; tokens_.kind(ahead) != kCloseParen; ++ahead) {
        if (tokens_.kind(ahead) == kEnd || tokens_.kind(ahead) == kSemicolon) return false;
      }
      ++ahead;
    }
    return tokens_.kind(ahead) == kAssign || tokens_.kind(ahead) == kColon;
  }

  void declaration(std::vector<Annotation> annotations) {
    Declaration made{.annotations = std::move(annotations), .exported = tokens_.take(kExport)};
    made.name = expressions_.identifier("the name of a declaration");
    if (tokens_.take(kOpenParen) && !tokens_.take(kCloseParen)) {
      do {
        parameter(made.parameters);
      } while (tokens_.take(kComma));
      tokens_.expect(kCloseParen, "`,` or `)`");
    }
    if (tokens_.take(kColon)) made.type = expressions_.type();
    tokens_.expect(kAssign, "`=`");
    made.body = expressions_.body();
    tree_.declarations.push_back(std::move(made));
    end_item();
  }

  void parameter(std::vector<Parameter>& parameters) {
    if (parameters.size() == kMostParameters) {
      tokens_.refuse(Code::kTooLarge, tokens_.here(),
                     fmt::format("a function may have {} parameters at most", kMostParameters));
    }
    const Name name = expressions_.identifier("the name of a parameter");
    parameters.push_back({name, tokens_.take(kColon) ? expressions_.type() : nullptr});
  }

  /// A `;` that is missing at the end of a line was most likely just forgotten.
  void end_item() {
    if (tokens_.take(kSemicolon)) return;
    if (tokens_.at(kInvalid) || !tokens_.at_line_start()) tokens_.fail_expected("`;`");
    tokens_.report(Code::kUnexpectedToken, tokens_.since(tokens_.index() - 1),
                   "expected `;` after this");
  }

  void main_expression() {
    reject_mistyped_foreach();
    tree_.main = expressions_.body();
    const bool ended = tokens_.take(kSemicolon);
    if (tokens_.at(kEnd)) return;
    if (!ended) tokens_.fail_expected("the end of the query", {"order", "limit"});
    tokens_.report(Code::kUnexpectedToken, tokens_.here(), "nothing may follow the main expression",
                   "declarations come before it");
  }

  void reject_mistyped_foreach() {
    if (tokens_.at(kLet) || tokens_.at(kSelect) || tokens_.at(kWhere) ||
        (tokens_.at(kIdentifier) && tokens_.kind(1) == kIdentifier)) {
      tokens_.fail_expected("`foreach` or a declaration", {"foreach", "export", "import"});
    }
  }

  TokenCursor tokens_;
  ExpressionParser expressions_;
  Tree tree_;
};

}  // namespace

Tree parse(SourceFile& file, Arena& arena, Diagnostics& diagnostics) {
  lex(file, diagnostics);
  return FileParser(file, arena, diagnostics).run();
}

}  // namespace trawl::syntax
