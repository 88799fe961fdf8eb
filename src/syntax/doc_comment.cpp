#include "syntax/doc_comment.h"

#include <algorithm>

#include "base/blanks.h"

namespace trawl::syntax {
namespace {

DocComment read_doc_comment(std::string_view body) {
  DocComment doc;
  std::string* open = &doc.text;
  while (!body.empty()) {
    std::string_view line = trim(take_line(body));
    line.remove_prefix(std::min(line.find_first_not_of(" \t*"), line.size()));
    if (line.starts_with('@')) {
      open = &doc.tags.emplace_back(DocComment::Tag{std::string(take_token(line).substr(1))}).text;
    }
    open->append(line).push_back('\n');
  }
  doc.text = std::string(trim(doc.text));
  for (DocComment::Tag& tag : doc.tags) tag.text = std::string(trim(tag.text));
  return doc;
}

}  // namespace

std::string_view DocComment::tag(std::string_view name) const {
  const auto found = std::ranges::find(tags, name, &Tag::name);
  return found == tags.end() ? std::string_view() : found->text;
}

DocComment first_doc_comment(const SourceFile& file) {
  for (const Span& span : file.comments) {
    const auto comment = std::string_view(file.text).substr(span.begin, span.end - span.begin);
    if (comment.starts_with("/**") && comment != "/**/") {
      return read_doc_comment(comment.substr(3, comment.size() - 5));
    }
  }
  return {};
}

}  // namespace trawl::syntax
