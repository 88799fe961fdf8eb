#include "syntax/doc_comment.h"

#include <algorithm>

namespace trawl::syntax {
namespace {

std::string_view without(std::string_view text, std::string_view leading) {
  text.remove_prefix(std::min(text.find_first_not_of(leading), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

DocComment read_doc_comment(std::string_view body) {
  DocComment doc;
  std::string* open = &doc.text;
  while (!body.empty()) {
    const size_t size = std::min(body.find('\n'), body.size() - 1) + 1;
    std::string_view line = without(body.substr(0, size), " \t*");
    body.remove_prefix(size);
    if (line.starts_with('@')) {
      const size_t name_end = std::min(line.find_first_of(" \t"), line.size());
      open = &doc.tags.emplace_back(DocComment::Tag{std::string(line, 1, name_end - 1)}).text;
      line.remove_prefix(name_end);
    }
    open->append(line).push_back('\n');
  }
  doc.text = std::string(without(doc.text, " \t\n"));
  for (DocComment::Tag& tag : doc.tags) tag.text = std::string(without(tag.text, " \t\n"));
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
