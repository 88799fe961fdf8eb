#pragma once

#include <span>
#include <string>

#include "value/type.h"
#include "value/word.h"

namespace trawl::store {

/// What the array of a column holds.
enum class Role : uint8_t {
  kScalar,   ///< Its values. Enums too.
  kBody,     ///< Where its compressed texts are: see body_blocks.h.
  kRecord,   ///< kPresent or null.
  kList,     ///< kPresent or null.
  kOffsets,  ///< The first element of each row of the list above, then the number of elements.
  kOneOf,    ///< The alternative's index. What it carries is in the child with that index.
};

inline constexpr Word kPresent = 0;
inline constexpr ColumnId kNetworkColumn = 0;

/// A place in the data model.
struct ColumnSpec {
  TypeRef type = nullptr;        ///< Null for an alternative that carries nothing.
  const Field* field = nullptr;  ///< Null for the network, an element and offsets.
  uint16_t parent = 0;
  uint16_t first_child = 0;  ///< Children are adjacent. A list's first is its offsets.
  uint16_t element = 0;      ///< Of a list.
  uint16_t table = 0;        ///< The element column, or the network, whose rows this one shares.
  uint16_t nesting = 0;      ///< How many times a record lies within its own type here.
  Role role = Role::kScalar;
  bool bulky = false;
};

/// Every place in the data model, by ColumnId.
///
/// A record that contains itself is unrolled to pattern::kDeepestConfig levels. One more level
/// follows, which never has rows and is its own element, so that any path leads to a column.
std::span<const ColumnSpec> column_tree();

/// Whether this is that last level.
bool is_too_deep(const ColumnSpec& element);

/// The element column of `network.devices`.
ColumnId device_column();

/// What names a column in a file, such as `devices[].interfaces[].mtu` or `devices#offsets`.
std::string column_path(ColumnId column);

/// The word that a column's array has wherever nothing was stored. It stands for the field's
/// default, and for null where there is none.
Word fill_of(const ColumnSpec& spec);

/// What a file records of a column's type: a OneOf's alternatives, or else the kind's name.
std::string stored_type_text(const ColumnSpec& spec);

}  // namespace trawl::store
