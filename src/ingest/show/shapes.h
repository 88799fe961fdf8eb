#pragma once

#include <bitset>
#include <string_view>

namespace trawl::ingest::show {

/// How much of the start of a text has a shape; 0 if it does not start that way. A shape only says
/// what a value looks like: `10.0.0.300` is an address here, and is reported when it is read.
using Shape = size_t (*)(std::string_view);

/// The bytes that a text of a shape may start with.
std::bitset<256> first_bytes_of(Shape shape);

/// One of the shapes in the table of shapes.cpp. Any other name is a bug, and throws.
Shape shape_named(std::string_view name);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

/// Takes the next of a list's items, which are parted by commas or blanks. Empty at its end.
std::string_view take_item(std::string_view& list);

}  // namespace trawl::ingest::show
