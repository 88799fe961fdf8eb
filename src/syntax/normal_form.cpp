#include "syntax/normal_form.h"

namespace trawl::syntax {
namespace {

using enum TokenKind;

/// Appends what `spell` gives for each token, which is at most a byte longer than the token.
template <class Spell>
void append_spelled(const SourceFile& file, std::string& out, Spell spell) {
  const size_t start = out.size();
  out.resize(start + file.text.size() + 2 * file.tokens.size());
  char* end = out.data() + start;
  for (uint32_t i = 0; i + 1 < file.tokens.size(); ++i) {
    for (const char c : spell(i)) *end++ = c;
    // The one place where spacing matters: in `List<T>==`, the parser splits these two anew.
    const bool joined = file.tokens[i].kind == kGreaterEqual &&
                        file.tokens[i + 1].kind == kAssign &&
                        file.tokens[i].end == file.tokens[i + 1].begin;
    if (!joined) *end++ = ' ';
  }
  out.resize(end - out.data());
}

}  // namespace

std::string_view plain_literal_type(TokenKind kind) {
  switch (kind) {
    case kTrue:
    case kFalse: return "Bool";
    case kInteger: return "Integer";
    case kFloat: return "Float";
    case kString:
    case kTextBlock: return "String";
    default: return {};
  }
}

NormalForm normal_form(const SourceFile& file) {
  NormalForm form;
  char mark[] = {'$', ' '};
  append_spelled(file, form.shape, [&](uint32_t token) {
    const std::string_view type = plain_literal_type(file.tokens[token].kind);
    if (type.empty()) return file.spelling(file.tokens[token]);
    form.literals.push_back(token);
    mark[1] = type[0];
    return std::string_view(mark, sizeof mark);
  });
  return form;
}

void append_tokens(const SourceFile& file, std::string& out) {
  append_spelled(file, out, [&](uint32_t token) { return file.spelling(file.tokens[token]); });
}

}  // namespace trawl::syntax
