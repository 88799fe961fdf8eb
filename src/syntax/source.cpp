#include "syntax/source.h"

#include <fmt/core.h>

namespace trawl::syntax {

Position SourceFile::position(size_t offset) const {
  Position at;
  for (size_t i = 0; i < offset; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) {
      at = {.line = at.line + 1};
    } else if (!is_continuation(text[i])) {
      ++at.column;
    }
  }
  return at;
}

SourceFile& Sources::add(std::string name, std::string text) {
  const auto id = static_cast<uint32_t>(files_.size());
  return files_.emplace_back(SourceFile{id, std::move(name), std::move(text)});
}

Span Sources::span_of(Place place) const {
  const std::vector<Token>& tokens = files_[place.file].tokens;
  return {place.file, tokens[place.first_token].begin, tokens[place.last_token].end};
}

std::string Sources::location(Span span) const {
  const SourceFile& file = files_[span.file];
  const Position at = file.position(span.begin);
  return fmt::format("{}:{}:{}", file.name, at.line, at.column);
}

}  // namespace trawl::syntax
