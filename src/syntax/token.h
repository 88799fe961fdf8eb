#pragma once

#include <cstdint>

namespace trawl::syntax {

enum class TokenKind : uint8_t {
  kEnd,
  kInvalid,  ///< Text that the lexer has reported.

  kInteger,
  kFloat,
  kString,
  kTextBlock,
  kCsv,
  kJson,
  kRegex,
  kPattern,
  kBlockPattern,

  // Words. Those that are keywords only in some places, such as `group`, are identifiers.
  kIdentifier,
  kElse,
  kExport,
  kFalse,
  kForeach,
  kIf,
  kImport,
  kIn,
  kIs,
  kLet,
  kNot,
  kNull,
  kOtherwise,
  kSelect,
  kThen,
  kTrue,
  kWhen,
  kWhere,

  kOpenParen,
  kOpenBracket,
  kOpenBrace,
  kCloseParen,
  kCloseBracket,
  kCloseBrace,
  kComma,
  kSemicolon,
  kColon,
  kDot,
  kQuestionDot,
  kArrow,
  kAssign,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kPlus,
  kMinus,
  kStar,
  kSlash,
  kPercent,
  kCaret,
  kBang,
  kAnd,
  kOr,
  kAt,
};

constexpr bool is_literal(TokenKind kind) {
  return kind >= TokenKind::kInteger && kind <= TokenKind::kBlockPattern;
}

constexpr bool is_word(TokenKind kind) {
  return kind >= TokenKind::kIdentifier && kind <= TokenKind::kWhere;
}

constexpr bool is_opener(TokenKind kind) {
  return kind >= TokenKind::kOpenParen && kind <= TokenKind::kOpenBrace;
}

constexpr bool is_closer(TokenKind kind) {
  return kind >= TokenKind::kCloseParen && kind <= TokenKind::kCloseBrace;
}

/// The bytes of a file from `begin` up to, but without, `end`.
struct Token {
  TokenKind kind = TokenKind::kEnd;
  uint32_t begin = 0;
  uint32_t end = 0;
};

}  // namespace trawl::syntax
