#pragma once

#include <optional>
#include <string_view>

#include "value/view.h"

namespace trawl::pattern {

/// Makes the values that patterns capture.
struct CaptureMaker {
  Arena& arena;
  /// If set, captured Strings are looked up here, which is slow but makes them quick to compare.
  const View* dictionary = nullptr;

  Word string(std::string_view text) const;
};

/// A kind of token, such as `number`, in a line pattern or as the type of a regex group.
struct TokenKind {
  enum Family { kEither, kV4, kV6 };

  std::string_view name;
  TypeKind type;
  Family family = kEither;

  bool accepts(std::string_view token) const;

  /// `token` must be accepted.
  Word value(std::string_view token, const CaptureMaker& maker) const;

  /// Whether it takes all the remaining text, instead of one token.
  bool takes_rest() const { return type == TypeKind::kJson; }
};

std::span<const TokenKind> token_kinds();

/// Null if there is none.
const TokenKind* token_kind_named(std::string_view name);

/// The widest kind that gives a type such as "Integer"; null if regex groups cannot have that type.
const TokenKind* token_kind_for_type(std::string_view type_name);

/// A record without fields.
Word empty_record();

}  // namespace trawl::pattern
