#include "syntax/source.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/utf8.h"

namespace trawl::syntax {

Position SourceFile::position(size_t offset) const {
  const auto next_line = std::ranges::upper_bound(line_starts, offset);
  const auto before = std::string_view(text).substr(next_line[-1], offset - next_line[-1]);
  return {next_line - line_starts.begin(), static_cast<int64_t>(count_characters(before)) + 1};
}

SourceFile& Sources::add(std::string name, std::string text) {
  std::vector<size_t> line_starts = {0};
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) line_starts.push_back(i + 1);
  }
  const auto id = static_cast<uint32_t>(files_.size());
  const auto file = std::make_shared<SourceFile>(
      SourceFile{id, std::move(name), std::move(text), std::move(line_starts)});
  files_.push_back(file);
  return *file;
}

void Sources::share_modules(const Sources& other) {
  files_.insert(files_.end(), other.files_.begin() + 1, other.files_.end());
}

size_t Sources::bytes() const {
  size_t total = 0;
  for (const auto& file : files_) {
    total += sizeof *file + file->text.capacity() + file->tokens.capacity() * sizeof(Token) +
             file->line_starts.capacity() * sizeof(size_t) +
             file->comments.capacity() * sizeof(Span);
  }
  return total;
}

Span Sources::span_of(Place place) const {
  const std::vector<Token>& tokens = files_[place.file]->tokens;
  return {place.file, tokens[place.first_token].begin, tokens[place.last_token].end};
}

std::string Sources::location(Span span) const {
  const SourceFile& file = *files_[span.file];
  const Position at = file.position(span.begin);
  return fmt::format("{}:{}:{}", file.name, at.line, at.column);
}

}  // namespace trawl::syntax
