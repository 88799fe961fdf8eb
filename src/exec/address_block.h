#pragma once

#include "value/address.h"
#include "value/type.h"

namespace trawl::exec {

/// The addresses of a subnet. An address counts as a subnet of one.
struct AddressBlock {
  IpAddress first;
  IpAddress last;

  bool holds(const AddressBlock& other) const { return first <= other.first && other.last <= last; }
};

inline IpSubnet as_subnet(TypeRef type, Word word) {
  if (type->is(TypeKind::kIpSubnet)) return subnet_of(word);
  return {address_of(word), address_of(word).width()};
}

inline AddressBlock block_of(TypeRef type, Word word) {
  const IpSubnet subnet = as_subnet(type, word);
  return {subnet.first(), subnet.last()};
}

}  // namespace trawl::exec
