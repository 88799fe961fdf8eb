#include "value/text_form.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "value/address_set.h"
#include "value/compare.h"
#include "value/short_text.h"
#include "value/time.h"

namespace trawl {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

void append_integer(int64_t number, ByteBuffer& out, int base = 10) {
  constexpr size_t kLongest = 20;
  char* at = out.reserve(kLongest);
  out.commit(std::to_chars(at, at + kLongest, number, base).ptr);
}

void append_hex_byte(uint8_t byte, ByteBuffer& out) {
  out.push_back(kHexDigits[byte >> 4]);
  out.push_back(kHexDigits[byte & 15]);
}

/// Fixed notation would spell out the exact value of a large number, not its shortest digits.
void append_float(double number, ByteBuffer& out) {
  if (number < 0) out.push_back('-');
  std::array<char, 32> text{};
  char* end = std::to_chars(text.begin(), text.end(), std::fabs(number),  //
                            std::chars_format::scientific)
                  .ptr;
  char* mark = std::find(text.begin(), end, 'e');
  int exponent = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  const int digits = static_cast<int>(std::remove(text.begin(), mark, '.') - text.begin());
  // Digit i is worth ten to the power of `exponent - i`.
  for (int i = std::min(0, exponent); i < std::max(digits, exponent + 2); ++i) {
    out.push_back(i >= 0 && i < digits ? text[i] : '0');
    if (i == exponent) out.push_back('.');
  }
}

void append_ipv4(uint32_t bits, ByteBuffer& out) {
  out.commit(write_ipv4(out.reserve(kShortTextRoom), bits));
}

/// RFC 5952, but never with a dotted tail, which inet_ntop would write.
void append_ipv6(AddressBits bits, ByteBuffer& out) {
  constexpr int kGroups = 8;
  const auto group = [&](int i) { return static_cast<uint16_t>(bits >> 16 * (kGroups - 1 - i)); };
  int gap_start = kGroups;
  int gap_size = 1;
  for (int i = 0, zeros = 0; i < kGroups; ++i) {
    zeros = group(i) == 0 ? zeros + 1 : 0;
    if (zeros > gap_size) {
      gap_start = i + 1 - zeros;
      gap_size = zeros;
    }
  }
  for (int i = 0; i < kGroups; ++i) {
    if (i == gap_start) out.append("::");
    if (i >= gap_start && i < gap_start + gap_size) continue;
    if (i > 0 && i != gap_start + gap_size) out.push_back(':');
    append_integer(group(i), out, 16);
  }
}

void append_address(const IpAddress& address, ByteBuffer& out) {
  address.v6 ? append_ipv6(address.bits, out) : append_ipv4(address.bits, out);
}

void append_subnet(const IpSubnet& subnet, ByteBuffer& out) {
  append_address(subnet.address, out);
  out.push_back('/');
  append_integer(subnet.length, out);
}

void append_mac(Word bits, ByteBuffer& out) {
  for (int shift = 40; shift >= 0; shift -= 8) {
    append_hex_byte(bits >> shift, out);
    if (shift > 0) out.push_back(':');
  }
}

/// Writes a value that has no parts and is not null. False if it has parts.
bool append_scalar(TypeRef type, Word word, ByteBuffer& out) {
  switch (type->kind) {
    case TypeKind::kBool: out.append(word != 0 ? "true" : "false"); return true;
    case TypeKind::kInteger: append_integer(integer_of(word), out); return true;
    case TypeKind::kFloat: append_float(float_of(word), out); return true;
    case TypeKind::kString:
    case TypeKind::kJson: out.append(bytes_of(word)); return true;
    case TypeKind::kIpAddress: append_address(address_of(word), out); return true;
    case TypeKind::kIpSubnet: append_subnet(subnet_of(word), out); return true;
    case TypeKind::kMacAddress: append_mac(word, out); return true;
    case TypeKind::kDate: append_date({word}, out); return true;
    case TypeKind::kTimestamp: append_timestamp({word}, out); return true;
    case TypeKind::kDuration: append_duration({integer_of(word)}, out); return true;
    case TypeKind::kMatchBlocks: out.append(match_blocks_text(word)); return true;
    case TypeKind::kRegex:
    case TypeKind::kPattern:
    case TypeKind::kPatternBlocks: out.append(unbox<Matcher>(word)->text()); return true;
    default: return false;
  }
}

/// Writes any value, in either of the two notations.
class Printer {
 public:
  enum Notation { kText, kJson };

  Printer(const View& view, Notation notation, ByteBuffer& out)
      : view_(view), json_(notation == kJson), out_(out) {}

  void print(TypeRef type, Word word) {
    if (word == kNull) return out_.append("null");
    switch (type->kind) {
      case TypeKind::kList:
      case TypeKind::kBag:
        return print_items(elements_of(view_, word, scratch_),
                           [&](Word item) { print(type->element, item); });
      case TypeKind::kSet:
        return print_items(covering_subnets(word), [&](const IpSubnet& subnet) {
          print(scalar_type(TypeKind::kIpSubnet), make_subnet(scratch_, subnet));
        });
      case TypeKind::kRecord: return print_record(type, word);
      case TypeKind::kOneOf: return json_ ? print_json_oneof(type, word) : print_oneof(type, word);
      default: json_ ? print_json_scalar(type, word) : void(append_scalar(type, word, out_));
    }
  }

 private:
  void separate() { out_.append(json_ ? "," : ", "); }

  template <class Items, class PrintItem>
  void print_items(const Items& items, PrintItem print_item) {
    out_.push_back('[');
    for (size_t i = 0; i < items.size(); ++i) {
      if (i > 0) separate();
      print_item(items[i]);
    }
    out_.push_back(']');
  }

  void print_record(TypeRef type, Word record) {
    out_.push_back('{');
    for (size_t i = 0; i < type->fields.size(); ++i) {
      const Field& field = type->fields[i];
      if (i > 0) separate();
      json_ ? append_json_string(field.name, out_) : out_.append(field.name);
      out_.append(json_ ? ":" : ": ");
      print(field.type, field_of(view_, record, i, scratch_));
    }
    out_.push_back('}');
  }

  void print_oneof(TypeRef type, Word word) {
    const Field& alternative = type->fields[alternative_of(word)];
    out_.append(type->name);
    out_.push_back('.');
    out_.append(alternative.name);
    if (is_inline(word)) return;
    out_.push_back('(');
    print(alternative.type, carried_by(word));
    out_.push_back(')');
  }

  void print_json_oneof(TypeRef type, Word word) {
    const Field& alternative = type->fields[alternative_of(word)];
    if (is_inline(word)) return append_json_string(alternative.name, out_);
    out_.append(R"({"alternative":)");
    append_json_string(alternative.name, out_);
    out_.append(R"(,"value":)");
    print(alternative.type, carried_by(word));
    out_.push_back('}');
  }

  void print_json_scalar(TypeRef type, Word word) {
    switch (type->kind) {
      case TypeKind::kBool:
      case TypeKind::kInteger:
      case TypeKind::kFloat: append_scalar(type, word, out_); return;
      case TypeKind::kString:
      case TypeKind::kJson: return append_json_string(bytes_of(word), out_);
      case TypeKind::kMatchBlocks:
      case TypeKind::kRegex:
      case TypeKind::kPattern:
      case TypeKind::kPatternBlocks: return append_json_string(to_text(view_, type, word), out_);
      default:
        out_.push_back('"');
        append_scalar(type, word, out_);
        out_.push_back('"');
    }
  }

  const View& view_;
  bool json_;
  ByteBuffer& out_;
  Arena scratch_;
};

void append_json_escape(char c, ByteBuffer& out) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t\b\f";
  constexpr std::string_view kLetters = "\"\\nrtbf";
  out.push_back('\\');
  if (const size_t index = kEscaped.find(c); index != kEscaped.npos) {
    return out.push_back(kLetters[index]);
  }
  out.append("u00");
  append_hex_byte(c, out);
}

}  // namespace

void append_text(const View& view, TypeRef type, Word word, ByteBuffer& out) {
  if (word != kNull && append_scalar(type, word, out)) return;
  Printer(view, Printer::kText, out).print(type, word);
}

std::string to_text(const View& view, TypeRef type, Word word) {
  ByteBuffer out;
  append_text(view, type, word, out);
  return std::string(out.view());
}

void append_json(const View& view, TypeRef type, Word word, ByteBuffer& out) {
  Printer(view, Printer::kJson, out).print(type, word);
}

void append_json_string(std::string_view text, ByteBuffer& out) {
  out.push_back('"');
  size_t written = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    if (byte >= ' ' && byte != '"' && byte != '\\' && byte != 0x7f) continue;
    out.append(text.substr(written, i - written));
    append_json_escape(text[i], out);
    written = i + 1;
  }
  out.append(text.substr(written));
  out.push_back('"');
}

std::string json_string(std::string_view text) {
  ByteBuffer quoted;
  append_json_string(text, quoted);
  return std::string(quoted.view());
}

}  // namespace trawl
