#include <fmt/core.h>

#include "builtins/families.h"
#include "builtins/lift.h"
#include "builtins/oui_table.h"
#include "builtins/word_path.h"

namespace trawl::builtins {
namespace {

constexpr Word kIpv4Bits = UINT32_MAX;

IpAddress invert(IpAddress address) {
  return {address.v6, address.bits ^ IpSubnet{address, 0}.host_mask()};
}

void require_one_family(const IpAddress& a, const IpAddress& b) {
  if (a.v6 != b.v6) fail("one of these addresses is IPv4 and the other IPv6");
}

Value from_to(const Call& call, IpAddress first, IpAddress last) {
  require_one_family(first, last);
  if (last < first) return {empty_list()};
  const size_t size = std::min<AddressBits>(last.bits - first.bits, INT64_MAX) + 1;
  const NewWords list = allocate_list(call.arena, size);
  for (size_t i = 0; i < size; ++i) {
    list.parts[i] = make_address(call.arena, {first.v6, first.bits + i});
  }
  return {list.word};
}

IpSubnet with_length(IpAddress address, int64_t length) {
  if (length < 0 || length > address.width()) {
    fail(fmt::format("the prefix length {} is not from 0 to {}", length, address.width()));
  }
  return {address, static_cast<int>(length)};
}

Word with_length_words(Word address, Word length, Word& doubt) {
  doubt |= (address & ~kIpv4Bits) | bit(static_cast<uint64_t>(length) > 32);
  return length << 32 | address;
}

IpSubnet with_mask(IpAddress address, IpAddress mask) {
  require_one_family(address, mask);
  const int ones = std::popcount(static_cast<uint64_t>(mask.bits)) +
                   std::popcount(static_cast<uint64_t>(mask.bits >> 64));
  const IpSubnet subnet{address, ones};
  if (subnet.host_mask() != invert(mask).bits) fail("a netmask must be ones, then zeros");
  return subnet;
}

bool holds_address(std::optional<IpAddress> address, IpSubnet subnet) {
  return address && *address >= subnet.first() && *address <= subnet.last();
}

bool holds_subnet(std::optional<IpSubnet> inner, IpSubnet subnet) {
  return inner && inner->length >= subnet.length && holds_address(inner->address, subnet);
}

/// An IPv6 address, like a null one, is in no IPv4 subnet.
Word holds_address_words(Word address, Word subnet, Word& doubt) {
  doubt |= bit(!is_inline(subnet));
  const auto differing = static_cast<uint64_t>((address ^ subnet) & kIpv4Bits);
  return bit(is_inline(address)) & bit(differing >> ((32 - (subnet >> 32)) & 63) == 0);
}

Word holds_subnet_words(Word inner, Word subnet, Word& doubt) {
  return holds_address_words(inner, subnet, doubt) & bit(inner >> 32 >= subnet >> 32);
}

Word prefix_length_word(Word subnet, Word& doubt) {
  doubt |= bit(!is_inline(subnet));
  return subnet >> 32;
}

/// Both addresses and subnets are inline exactly if they are IPv4.
template <bool V4>
constexpr Builtin family_test(std::string_view signature) {
  return {.signature = signature,
          .doc = V4 ? "Whether it is IPv4." : "Whether it is IPv6.",
          .cost = Cost::kTrivial,
          .kernel = lift<[](Value x) { return is_inline(x.word) == V4; }>};
}

std::optional<std::string_view> assignee(const Call& call, MacAddress mac) {
  return call.oui != nullptr ? call.oui->assignee(mac) : std::nullopt;
}

Value vendors(const Call& call, MacAddress mac) {
  const std::vector<std::string_view> names = vendors_of(assignee(call, mac).value_or(""));
  const NewWords list = allocate_list(call.arena, names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    list.parts[i] = static_cast<Word>(*call.result_type->element->find(names[i]));
  }
  return {list.word};
}

constexpr Builtin kBuiltins[] = {
    {
        .signature = "ipAddress(text: String) -> IpAddress",
        .doc = "Reads an IPv4 or IPv6 address.",
        .totality = Totality::kMayFail,
        .cost = Cost::kLarge,
        .kernel = lift<[](std::string_view text) {
          return parsed<parse_ip_address>(text, "an IP address");
        }>,
    },
    {
        .signature = "ipv4Address(number: Integer) -> IpAddress",
        .doc = "The IPv4 address with that number, from 0 to 4294967295.",
        .totality = Totality::kMayFail,
        .cost = Cost::kTrivial,
        .kernel = lift<[](int64_t number) {
          if ((number & ~kIpv4Bits) != 0)
            fail(fmt::format("no IPv4 address has number {}", number));
          return Value{number};
        }>,
    },
    {
        .signature = "toNumber(address: IpAddress) -> Integer",
        .doc = "The number of an IPv4 address. Fails for IPv6.",
        .totality = Totality::kMayFail,
        .cost = Cost::kTrivial,
        .kernel = lift<[](IpAddress address) {
          if (address.v6) fail("an IPv6 address does not fit in an Integer");
          return static_cast<int64_t>(address.bits);
        }>,
    },
    {
        .signature = "-(address: IpAddress) -> IpAddress",
        .doc = "Flips every bit, which turns a wildcard mask into a netmask.",
        .cost = Cost::kTrivial,
        .kernel = lift<invert>,
    },
    family_test<true>("isIPv4(address: IpAddress) -> Bool"),
    family_test<true>("isIPv4(subnet: IpSubnet) -> Bool"),
    family_test<false>("isIPv6(address: IpAddress) -> Bool"),
    family_test<false>("isIPv6(subnet: IpSubnet) -> Bool"),
    {
        .signature = "fromTo(first: IpAddress, last: IpAddress) -> List<IpAddress>",
        .doc = "The addresses from first to last, both included. Fails if their families differ.",
        .totality = Totality::kMayFail,
        .cost = Cost::kLarge,
        .kernel = lift<from_to>,
    },
    {
        .signature = "ipSubnet(text: String) -> IpSubnet",
        .doc = "Reads `address/length`. Host bits are kept.",
        .totality = Totality::kMayFail,
        .cost = Cost::kLarge,
        .kernel = lift<[](std::string_view text) {
          return parsed<parse_ip_subnet>(text, "a subnet such as 192.0.2.0/24");
        }>,
    },
    {
        .signature = "ipSubnet(address: IpAddress, length: Integer) -> IpSubnet",
        .doc = "The address with a prefix length.",
        .totality = Totality::kMayFail,
        .cost = Cost::kTrivial,
        .kernel = on_words<with_length_words, lift<with_length>>,
    },
    {
        .signature = "ipSubnet(address: IpAddress, mask: IpAddress) -> IpSubnet",
        .doc = "The address with a netmask, which must be ones and then zeros.",
        .totality = Totality::kMayFail,
        .kernel = lift<with_mask>,
    },
    {
        .signature = "length(subnet: IpSubnet) -> Integer",
        .doc = "The prefix length.",
        .cost = Cost::kTrivial,
        .kernel = on_words<prefix_length_word,
                           lift<[](IpSubnet subnet) { return int64_t{subnet.length}; }>>,
    },
    {
        .signature = "address(subnet: IpSubnet) -> IpAddress",
        .doc = "The address as given, host bits included.",
        .cost = Cost::kTrivial,
        .kernel = lift<[](IpSubnet subnet) { return subnet.address; }>,
    },
    {
        .signature = "networkAddress(subnet: IpSubnet) -> IpAddress",
        .doc = "The subnet's first address.",
        .cost = Cost::kTrivial,
        .kernel = lift<[](IpSubnet subnet) { return subnet.first(); }>,
    },
    {
        .signature = "broadcastAddress(subnet: IpSubnet) -> IpAddress",
        .doc = "The subnet's last address.",
        .cost = Cost::kTrivial,
        .kernel = lift<[](IpSubnet subnet) { return subnet.last(); }>,
    },
    {
        .signature = "in(x: IpAddress?, subnet: IpSubnet) -> Bool",
        .doc = "Whether the address is inside the subnet. False if x is null.",
        .cost = Cost::kTrivial,
        .kernel = on_words<holds_address_words, lift<holds_address>>,
    },
    {
        .signature = "in(x: IpSubnet?, subnet: IpSubnet) -> Bool",
        .doc = "Whether all of x is inside the subnet. False if x is null.",
        .cost = Cost::kTrivial,
        .kernel = on_words<holds_subnet_words, lift<holds_subnet>>,
    },
    {
        .signature = "macAddress(text: String) -> MacAddress",
        .doc =
            "Reads `00:1a:2b:3c:4d:5e`, `00-1a-2b-3c-4d-5e` or `001a.2b3c.4d5e`, in either case.",
        .totality = Totality::kMayFail,
        .cost = Cost::kLarge,
        .kernel = lift<[](std::string_view text) {
          return parsed<parse_mac_address>(text, "a MAC address");
        }>,
    },
    {
        .signature = "ouiAssignee(mac: MacAddress) -> String?",
        .doc = "Who owns the address's block in the IEEE registry that you supply; null if nobody.",
        .reads_environment = true,
        .kernel = lift<[](const Call& call, MacAddress mac) {
          const auto name = assignee(call, mac);
          return Value{name ? make_bytes(call.arena, *name) : kNull};
        }>,
    },
    {
        .signature = "ouiVendors(mac: MacAddress) -> List<Vendor>",
        .doc = "The vendors that the name of the block's owner points to.",
        .cost = Cost::kLarge,
        .reads_environment = true,
        .kernel = lift<vendors>,
    },
};

}  // namespace

Family addresses() { return {"IP and MAC addresses", kBuiltins}; }

}  // namespace trawl::builtins
