#include "server/postgres/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "value/text_form.h"
#include "value/time.h"

namespace trawl::server::postgres {
namespace {

enum Oid : int32_t {
  kBoolOid = 16,
  kNameOid = 19,
  kInt8Oid = 20,
  kInt2Oid = 21,
  kInt4Oid = 23,
  kTextOid = 25,
  kFloat4Oid = 700,
  kFloat8Oid = 701,
  kCharOid = 1042,
  kVarcharOid = 1043,
  kDateOid = 1082,
  kTimestampOid = 1184,
  kIntervalOid = 1186,
};

constexpr auto kWireTypes = std::to_array<WireType>({
    {TypeKind::kString, kTextOid, -1, "text", "text"},
    {TypeKind::kBool, kBoolOid, 1, "bool", "boolean"},
    {TypeKind::kInteger, kInt8Oid, 8, "int8", "bigint"},
    {TypeKind::kFloat, kFloat8Oid, 8, "float8", "double precision"},
    {TypeKind::kDate, kDateOid, 4, "date", "date"},
    {TypeKind::kTimestamp, kTimestampOid, 8, "timestamptz", "timestamp with time zone"},
    {TypeKind::kDuration, kIntervalOid, 16, "interval", "interval"},
});

/// Binary times count from 2000-01-01, which is so many days after 1970-01-01.
constexpr int64_t kEpochDays = 10'957;

int64_t microseconds(int64_t seconds) {
  int64_t product = 0;
  if (!__builtin_mul_overflow(seconds, 1'000'000, &product)) return product;
  throw Failure(code::kDataError, "a time is beyond the range of the binary format");
}

std::string interval_text(int64_t seconds) {
  const uint64_t size = seconds < 0 ? -static_cast<uint64_t>(seconds) : seconds;
  return fmt::format("{}{:02}:{:02}:{:02}", seconds < 0 ? "-" : "", size / kSecondsPerHour,
                     size % kSecondsPerHour / kSecondsPerMinute, size % kSecondsPerMinute);
}

std::string text_form(TypeRef type, Word cell) {
  if (type->is(TypeKind::kBool)) return cell != 0 ? "t" : "f";
  if (type->is(TypeKind::kFloat)) return fmt::format("{}", float_of(cell));
  if (type->is(TypeKind::kDuration)) return interval_text(integer_of(cell));
  std::string text = to_text(no_snapshot(), type, cell);
  if (type->is(TypeKind::kTimestamp)) {
    std::ranges::replace(text, 'T', ' ');
    text.pop_back();
    text += "+00";
  }
  return text;
}

std::string binary_form(TypeRef type, Word cell) {
  switch (type->kind) {
    case TypeKind::kBool: return Writer().integer(cell, 1).body;
    case TypeKind::kInteger: return Writer().integer(integer_of(cell), 8).body;
    case TypeKind::kFloat: return Writer().integer(std::bit_cast<int64_t>(float_of(cell)), 8).body;
    case TypeKind::kDate: return Writer().integer(cell - kEpochDays, 4).body;
    case TypeKind::kTimestamp:
      return Writer().integer(microseconds(cell - kEpochDays * kSecondsPerDay), 8).body;
    case TypeKind::kDuration:
      return Writer().integer(microseconds(integer_of(cell)), 8).integer(0, 8).body;
    default: return text_form(type, cell);
  }
}

}  // namespace

std::span<const WireType> wire_types() { return kWireTypes; }

const WireType& wire_type(TypeKind kind) {
  const auto* found = std::ranges::find(kWireTypes, kind, &WireType::kind);
  return found != kWireTypes.end() ? *found : kWireTypes.front();
}

void write_cell(TypeRef type, Word cell, bool binary, Writer& row) {
  if (cell == kNull) {
    row.integer(-1, 4);
  } else if (type->is(TypeKind::kString)) {
    row.integer(bytes_of(cell).size(), 4).bytes(bytes_of(cell));
  } else {
    const std::string form = binary ? binary_form(type, cell) : text_form(type, cell);
    row.integer(form.size(), 4).bytes(form);
  }
}

std::string binary_parameter(int32_t oid, std::string_view bytes) {
  const auto bits = [&](size_t size) {
    if (bytes.size() != size) throw Failure(code::kDataError, "a parameter has the wrong size");
    return Reader(bytes).integer(size);
  };
  switch (oid) {
    case kNameOid:
    case kTextOid:
    case kCharOid:
    case kVarcharOid: return std::string(bytes);
    case kBoolOid: return bits(1) != 0 ? "true" : "false";
    case kInt2Oid: return std::to_string(bits(2));
    case kInt4Oid: return std::to_string(bits(4));
    case kInt8Oid: return std::to_string(bits(8));
    case kFloat4Oid: return fmt::format("{}", std::bit_cast<float>(static_cast<int32_t>(bits(4))));
    case kFloat8Oid: return fmt::format("{}", std::bit_cast<double>(bits(8)));
    case kDateOid:
      if (const std::optional<Date> date = checked_date(bits(4) + kEpochDays)) {
        return to_text(no_snapshot(), scalar_type(TypeKind::kDate), date->days);
      }
      throw Failure(code::kDataError, "a date is out of range");
    default:
      throw Failure(code::kNotSupported,
                    fmt::format("send a parameter of type {} as text, not in binary", oid));
  }
}

}  // namespace trawl::server::postgres
