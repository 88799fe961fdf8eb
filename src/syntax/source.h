#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/place.h"
#include "syntax/token.h"

namespace trawl::syntax {

/// The bytes of a source file from `begin` up to, but without, `end`.
struct Span {
  uint32_t file = 0;
  uint32_t begin = 0;
  uint32_t end = 0;

  friend bool operator==(const Span&, const Span&) = default;
};

/// Both count from 1. A column is a character, not a byte.
struct Position {
  int64_t line = 1;
  int64_t column = 1;
};

/// The text of a query or module, and what the lexer made of it.
struct SourceFile {
  uint32_t id = 0;
  std::string name;
  std::string text;  ///< UTF-8.
  std::vector<size_t> line_starts;
  std::vector<Token> tokens;  ///< The last is kEnd.
  std::vector<Span> comments;

  std::string_view spelling(const Token& token) const {
    return std::string_view(text).substr(token.begin, token.end - token.begin);
  }

  Position position(size_t offset) const;
};

/// Every file of one query. The query itself is file 0.
class Sources {
 public:
  /// The result stays where it is.
  SourceFile& add(std::string name, std::string text);

  /// Adds all but the first file of `other`, to a set that has only its first.
  void share_modules(const Sources& other);

  const SourceFile& operator[](uint32_t file) const { return *files_[file]; }
  size_t size() const { return files_.size(); }

  /// Roughly the memory that the files hold.
  size_t bytes() const;

  Span span_of(Place place) const;

  /// `file:line:column`.
  std::string location(Span span) const;

 private:
  std::vector<std::shared_ptr<const SourceFile>> files_;
};

}  // namespace trawl::syntax
