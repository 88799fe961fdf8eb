#include "ingest/config/service_names.h"

#include <unordered_map>

#include "base/blanks.h"
#include "base/number_text.h"

namespace trawl::ingest {
namespace {

// In each list a number is followed by its names.

constexpr std::string_view kProtocols = R"(
  0 hbh hop-by-hop  1 icmp  2 igmp  3 ggp  4 ipinip ipip  6 tcp  8 egp  9 igrp  17 udp  41 ipv6
  43 routing  44 fragment  46 rsvp  47 gre  50 esp  51 ah ahp  58 icmp6 icmpv6  59 no-next-header
  60 dstopts  88 eigrp  89 ospf  94 nos  103 pim  108 pcp  112 vrrp  115 l2tp  132 sctp)";

constexpr std::string_view kPorts = R"(
  7 echo  9 discard  13 daytime  19 chargen  20 ftp-data  21 ftp  22 ssh  23 telnet  25 smtp
  37 time  42 nameserver  43 whois  49 tacacs  53 domain dns  65 tacacs-ds  67 bootps dhcp
  68 bootpc  69 tftp  70 gopher  79 finger  80 www http  88 kerberos kerberos-sec  101 hostname
  109 pop2  110 pop3  111 sunrpc  113 ident  119 nntp  123 ntp  135 msrpc  137 netbios-ns
  138 netbios-dgm  139 netbios-ss netbios-ssn  143 imap imap4  161 snmp  162 snmptrap  177 xdmcp
  179 bgp  194 irc  195 dnsix  319 ptp-event  320 ptp-general  389 ldap  434 mobile-ip
  mobileip-agent  435 mobilip-mn  443 https  444 snpp  445 microsoft-ds  496 pim-auto-rp
  500 isakmp  512 biff exec  513 login who  514 cmd syslog rsh  515 lpd printer  517 talk
  518 ntalk  520 rip  521 ripng ripv6  525 timed  540 uucp  543 klogin  544 kshell
  546 dhcpv6-client  547 dhcpv6-server  554 rtsp  587 submission  636 ldaps  639 msdp  646 ldp
  754 krb-prop  760 krbupdate  761 kpasswd  830 netconf-ssh  1080 socks  1483 afs  1723 pptp
  1812 radius  1813 radacct radius-acct  2049 nfs nfsd  2103 zephyr-clt  2104 zephyr-hm
  2105 eklogin  2106 ekshell  2108 rkinit  2401 cvspserver  3784 bfd  3785 bfd-echo  3949 drip
  4432 mlag  4500 non500-isakmp  4784 multihop-bfd  6030 gnmi  6784 micro-bfd  7784 sbfd
  15001 onep-plain  15002 onep-tls)";

// Here a name stands for a type, or for `type.code`.

constexpr std::string_view kIcmpMessages = R"(
  0 echo-reply  3 unreachable  3.0 net-unreachable  3.1 host-unreachable  3.2 protocol-unreachable
  3.3 port-unreachable  3.4 packet-too-big  3.5 source-route-failed  3.6 network-unknown
  3.7 host-unknown  3.13 administratively-prohibited  4 source-quench  5 redirect  5.0 net-redirect
  5.1 host-redirect  8 echo echo-request  9 router-advertisement  10 router-solicitation
  router-solicit  11 time-exceeded  11.0 ttl-exceeded  11.1 reassembly-timeout  12 parameter-problem
  13 timestamp timestamp-request  14 timestamp-reply  15 info-request information-request
  16 info-reply information-reply  17 mask-request  18 mask-reply  30 traceroute)";

constexpr std::string_view kIcmpV6Messages = R"(
  1 unreachable destination-unreachable  1.0 no-route  1.1 no-admin  1.4 port-unreachable
  2 packet-too-big  3 time-exceeded  3.0 hop-limit  4 parameter-problem  128 echo echo-request
  129 echo-reply  130 mld-query membership-query  131 mld-report membership-report
  132 mld-reduction membership-termination  133 router-solicitation router-solicit
  134 router-advertisement  135 nd-ns neighbor-solicit neighbor-solicitation
  136 nd-na neighbor-advertisement  137 redirect)";

class Names {
 public:
  explicit Names(std::string_view list) {
    std::string_view number;
    for (std::string_view word = take_token(list); !word.empty(); word = take_token(list)) {
      if (word.front() <= '9') number = word;
      numbers_.emplace(word, number);
    }
  }

  /// A word that is no name stays as it is.
  std::string_view resolve(std::string_view word) const {
    const auto found = numbers_.find(word);
    return found == numbers_.end() ? word : found->second;
  }

 private:
  std::unordered_map<std::string_view, std::string_view> numbers_;
};

std::optional<uint32_t> up_to(std::string_view text, uint32_t most) {
  const std::optional<int64_t> number = parse_integer(text);
  if (!number || *number < 0 || *number > most) return std::nullopt;
  return *number;
}

}  // namespace

std::optional<uint32_t> protocol_number(std::string_view word) {
  static const Names kNames(kProtocols);
  return up_to(kNames.resolve(word), UINT8_MAX);
}

std::optional<uint32_t> port_number(std::string_view word) {
  static const Names kNames(kPorts);
  return up_to(kNames.resolve(word), UINT16_MAX);
}

std::optional<IcmpMessage> icmp_message(std::string_view word, bool v6) {
  static const Names kV4(kIcmpMessages);
  static const Names kV6(kIcmpV6Messages);
  const std::string_view both = (v6 ? kV6 : kV4).resolve(word);
  const size_t dot = both.find('.');
  const std::optional<uint32_t> type = up_to(both.substr(0, dot), UINT8_MAX);
  if (!type) return std::nullopt;
  return IcmpMessage{*type,
                     dot == both.npos ? std::nullopt : up_to(both.substr(dot + 1), UINT8_MAX)};
}

}  // namespace trawl::ingest
