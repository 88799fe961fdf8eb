#pragma once

#include <span>
#include <string_view>

#include "value/type.h"
#include "value/word.h"

namespace trawl::ingest {

/// Makes a boxed record of the data model by field name. What is not set takes the model's default.
/// A name that the model does not have is a bug, and aborts.
class RecordBuilder {
 public:
  RecordBuilder(std::string_view type, Arena& arena);

  RecordBuilder& set(std::string_view field, Word value);
  RecordBuilder& set_text(std::string_view field, std::string_view text);
  RecordBuilder& set_list(std::string_view field, std::span<const Word> items);

  /// For an enum, or an alternative that carries nothing.
  RecordBuilder& set_constant(std::string_view field, std::string_view constant);

  /// For an alternative that carries a constant of an enum.
  RecordBuilder& set_alternative(std::string_view field, std::string_view alternative,
                                 std::string_view constant);

  /// Every field without a default must have been set.
  Word build();

 private:
  TypeRef type_of(std::string_view field) const;

  TypeRef type_;
  Arena& arena_;
  NewWords record_;
};

}  // namespace trawl::ingest
