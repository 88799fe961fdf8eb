#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "value/address.h"
#include "value/type.h"

namespace trawl::ingest {

/// Makes a boxed record of the data model by field name. What is not set takes the model's default.
/// A name that the model does not have is a bug, and aborts.
class RecordBuilder {
 public:
  RecordBuilder(std::string_view type, Arena& arena);

  /// Null leaves the default.
  RecordBuilder& set(std::string_view field, Word value);
  RecordBuilder& set_text(std::string_view field, std::string_view text);
  RecordBuilder& set_list(std::string_view field, std::span<const Word> items);

  // Each of these leaves the default if its value is empty.

  RecordBuilder& set_known_text(std::string_view field, std::string_view text);
  RecordBuilder& set_number(std::string_view field, std::optional<int64_t> number);
  RecordBuilder& set_address(std::string_view field, const std::optional<IpAddress>& address);

  /// For an enum, or an alternative that carries nothing.
  RecordBuilder& set_constant(std::string_view field, std::string_view constant);

  /// For an alternative that carries a constant of an enum.
  RecordBuilder& set_alternative(std::string_view field, std::string_view alternative,
                                 std::string_view constant);

  /// A list of `make(item)` for each item. Nulls are left out.
  template <class Items, class Make>
  RecordBuilder& set_each(std::string_view field, const Items& items, const Make& make) {
    if (items.empty()) return *this;
    Word* const words = arena_.allocate<Word>(items.size());
    size_t count = 0;
    for (const auto& item : items) {
      if (const Word word = make(item); word != kNull) words[count++] = word;
    }
    return set(field, make_list(arena_, {words, count}));
  }

  template <class Texts>
  RecordBuilder& set_texts(std::string_view field, const Texts& texts) {
    return set_each(field, texts, [&](std::string_view text) { return make_bytes(arena_, text); });
  }

  /// Every field without a default must have been set.
  Word build();

 private:
  struct Layout;

  static const Layout& layout_of(std::string_view type);
  size_t index_of(std::string_view field) const;

  const Layout& layout_;
  Arena& arena_;
  NewWords record_;
};

/// The word for a constant of an enum of the data model, or the index of an alternative.
Word constant_of(std::string_view type, std::string_view name);

}  // namespace trawl::ingest
