#include "pattern/token_kind.h"

#include <algorithm>

#include "base/number_text.h"
#include "value/address.h"
#include "value/json_reader.h"

namespace trawl::pattern {
namespace {

constexpr TokenKind kKinds[] = {
    {"string", TypeKind::kString},
    {"number", TypeKind::kInteger},
    {"integer", TypeKind::kInteger},
    {"float", TypeKind::kFloat},
    {"ipAddress", TypeKind::kIpAddress},
    {"ipv4Address", TypeKind::kIpAddress, TokenKind::kV4},
    {"ipv6Address", TypeKind::kIpAddress, TokenKind::kV6},
    {"ipSubnet", TypeKind::kIpSubnet},
    {"ipv4Subnet", TypeKind::kIpSubnet, TokenKind::kV4},
    {"ipv6Subnet", TypeKind::kIpSubnet, TokenKind::kV6},
    {"macAddress", TypeKind::kMacAddress},
    {"json", TypeKind::kJson},
};

}  // namespace

Word CaptureMaker::string(std::string_view text) const {
  if (dictionary == nullptr) return make_bytes(arena, text);
  if (const auto word = dictionary->find_text(text)) return *word;
  return make_bytes(arena, text, is_plain_text(text));
}

bool TokenKind::accepts(std::string_view token) const {
  if (family != kEither && (token.find(':') != token.npos) != (family == kV6)) return false;
  switch (type) {
    case TypeKind::kInteger: return parse_integer(token).has_value();
    case TypeKind::kFloat: return parse_decimal(token).has_value();
    case TypeKind::kIpAddress: return parse_ip_address(token).has_value();
    case TypeKind::kIpSubnet: return parse_ip_subnet(token).has_value();
    case TypeKind::kMacAddress: return parse_mac_address(token).has_value();
    case TypeKind::kJson: return is_json(token);
    default: return true;
  }
}

Word TokenKind::value(std::string_view token, const CaptureMaker& maker) const {
  switch (type) {
    case TypeKind::kInteger: return make_integer(maker.arena, *parse_integer(token));
    case TypeKind::kFloat: return make_float(*parse_decimal(token));
    case TypeKind::kIpAddress: return make_address(maker.arena, *parse_ip_address(token));
    case TypeKind::kIpSubnet: return make_subnet(maker.arena, *parse_ip_subnet(token));
    case TypeKind::kMacAddress: return static_cast<Word>(parse_mac_address(token)->bits);
    default: return maker.string(token);
  }
}

std::span<const TokenKind> token_kinds() { return kKinds; }

const TokenKind* token_kind_named(std::string_view name) {
  const TokenKind* found = std::ranges::find(kKinds, name, &TokenKind::name);
  return found != std::end(kKinds) ? found : nullptr;
}

const TokenKind* token_kind_for_type(std::string_view type_name) {
  const TypeRef type = scalar_type_named(type_name);
  if (type == nullptr) return nullptr;
  const TokenKind* found = std::ranges::find(kKinds, type->kind, &TokenKind::type);
  return found != std::end(kKinds) && !found->takes_rest() ? found : nullptr;
}

Word empty_record() {
  static constexpr Word kOrigin = kNull;
  return box(&kOrigin, 0);
}

}  // namespace trawl::pattern
