#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "ingest/model/problems.h"
#include "ingest/show/field.h"
#include "value/address.h"
#include "value/address_bits.h"

namespace trawl::ingest::show {

/// One entry of a table, with the fields of the headings above it. An empty text is "not given".
class Row {
 public:
  Row(const Capture& capture, Problems& problems) : capture_(capture), problems_(problems) {}

  std::string_view operator[](Field field) const { return values_[field.index()]; }
  bool has(Field field) const { return !(*this)[field].empty(); }

  /// A field as `parse` reads it. One that is given and cannot be read is reported.
  template <typename Parse>
  auto read(Field field, Parse parse, std::string_view expected) const {
    using Result = decltype(parse(expected));
    Result result = has(field) ? parse((*this)[field]) : Result();
    if (!result && has(field)) report(field, std::string("is not ").append(expected));
    return result;
  }

  std::optional<int64_t> number(Field field) const {
    return has(field) ? read_number(field) : std::nullopt;
  }
  [[gnu::always_inline]] std::optional<IpAddress> address(Field field) const {
    if (const std::optional<uint32_t> bits = parse_ipv4((*this)[field]))
      return IpAddress{false, *bits};
    return has(field) ? read_address(field) : std::nullopt;
  }
  std::optional<IpSubnet> subnet(Field field) const;
  [[gnu::always_inline]] std::optional<MacAddress> mac(Field field) const {
    const int64_t bits = mac_bits((*this)[field]);
    if (bits >= 0) return MacAddress{static_cast<uint64_t>(bits)};
    if (has(field)) report(field, "is not a MAC address");
    return std::nullopt;
  }

  /// Reports "`value` `complaint`" at the field's line.
  void report(Field field, std::string_view complaint) const;

  // For readers, which nest rows: what is set after a mark is undone by going back to it.
  void set(Field field, std::string_view value) {
    undo_.emplace_back(field, values_[field.index()]);
    values_[field.index()] = value;
  }
  size_t mark() const { return undo_.size(); }
  void rewind(size_t mark) {
    for (; undo_.size() > mark; undo_.pop_back()) {
      values_[undo_.back().first.index()] = undo_.back().second;
    }
  }
  void make_permanent() { undo_.clear(); }

  size_t indent = 0;  ///< Of the line that began the entry.

 private:
  std::optional<int64_t> read_number(Field field) const;
  std::optional<IpAddress> read_address(Field field) const;

  const Capture& capture_;
  Problems& problems_;
  mutable size_t reports_ = 0;
  mutable const char* last_reported_ = nullptr;
  std::array<std::string_view, kFields.size()> values_;
  std::vector<std::pair<Field, std::string_view>> undo_;
};

using RowSink = std::function<void(const Row&)>;

}  // namespace trawl::ingest::show
