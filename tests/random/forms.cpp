#include "random/forms.h"

namespace trawl::testing {

std::span<const Form> literal_forms() {
  // clang-format off
  static constexpr Form kForms[] = {
      {"i", "1"}, {"i", "0"}, {"i", "2"}, {"i", "3"}, {"i", "1"}, {"i", "2"}, {"i", "(-1)"},
      {"b", "true"}, {"b", "false"},
      {"s", R"("a")"}, {"s", R"("b")"}, {"s", R"("r1")"}, {"s", R"("e0")"}, {"s", R"("")"},
      {"s", R"("not stored, and long")"}, {"s", R"("10.1.0.1")"},
      {"f", "1.5"}, {"f", "0.0"}, {"f", "0.1"},
      {"a", R"(ipAddress("10.1.0.1"))"}, {"a", R"(ipAddress("2001:db8::1"))"},
      {"n", R"(ipSubnet("10.0.0.0/8"))"}, {"n", R"(ipSubnet("10.1.0.9/16"))"},
      {"n", R"(ipSubnet("::/0"))"},
      {"o", "OperStatus.UP"}, {"o", "OperStatus.DOWN"},
      {"u", "DeviceSnapshotResult.completed"},
      {"u", "DeviceSnapshotResult.collectionFailed(DeviceCollectionError.IO_ERROR)"},
      {"p", R"({k: 1, t: "a"})"}, {"p", R"({t: "b", k: 2})"},
      {"[i", "[1, 2]"}, {"[i", "[2, 0, 2, 1]"}, {"[i", "fromTo(1, 0)"}, {"[i", "fromTo(0, 20)"},
      {"[i", "[1, null : Integer]"},
      {"[i", "[9223372036854775807, -9223372036854775807 - 1, -9223372036854775807]"},
      {"[s", R"(["a", "r1", "a"])"}, {"[s", R"(["e0", null : String])"},
      {"[p", R"([{k: 1, t: "a"}, {k: 2, t: "a"}, {k: 1, t: "b"}])"},
      {"[p", R"([{k: 0, t: null : String}, null : {k: Integer, t: String}])"},
      {"[n", R"([ipSubnet("10.1.0.0/16"), ipSubnet("10.0.0.0/8"), ipSubnet("10.1.0.0/16")])"},
      {"[D", "network.devices"},
      {"[I", "(foreach d in network.devices foreach i in d.interfaces select i)"},
      {"[L", R"(parseConfigBlocks(OS.IOS, "interface e0\n mtu 1\n mtu 2\nmtu 3"))"},
      {"[V", "(foreach d in network.devices foreach v in d.networkInstances select v)"},
  };
  // clang-format on
  return kForms;
}

std::span<const Form> compound_forms() {
  // clang-format off
  static constexpr Form kForms[] = {
      {"T", "(if $b then $T else $T)"},
      {"T", "(if $b then $T else if $b then $T else $T)"},
      {"T", "(when $o is UP -> $T; otherwise -> $T)"},
      {"T", "max($[T)"}, {"T", "min($[T)"}, {"T", "the($[T)"},
      {"T", "order($[T)[$i]"}, {"T", "maxBy($[T, isPresent)"},
      {"T", "{x: $T, y: $U}.x"},

      {"i", "($i + $i)"}, {"i", "($i - $i)"}, {"i", "($i * $i)"}, {"i", "($i / $i)"},
      {"i", "($i % 2)"}, {"i", "(6 / @i)"}, {"i", "length($s)"}, {"i", "length($n)"},
      {"i", "length($[T)"}, {"i", "length($[T)"}, {"i", "sum($[i)"}, {"i", "$p.k"}, {"i", "$p?.k"},
      {"i", "patternMatch($s, `mtu {number}`)"}, {"i", "length(toString($T))"},
      {"i", "(when $o is UP -> $i; DOWN -> $i)"},
      {"i", "(when $u is collectionFailed(why) -> length(toString(why)); otherwise -> $i)"},
      {"i", "blockDiff($[L, `mtu {n:number}`).data.n"},

      {"b", "($T == $T)"}, {"b", "(@T == $T)"}, {"b", "(@T == @T)"}, {"b", "($T != $T)"},
      {"b", "($T < $T)"}, {"b", "(@T >= @T)"}, {"b", "(@i > $i)"}, {"b", "($[T == $[T)"},
      {"b", "($b && $b)"}, {"b", "($b && $b)"}, {"b", "($b || $b)"}, {"b", "(!$b)"},
      {"b", "isPresent($T)"}, {"b", "($T in $[T)"}, {"b", "(@T not in $[T)"},
      {"b", "($a in $n)"}, {"b", "($n in $n)"}, {"b", "($a in ipAddressSet($[n))"},
      {"b", "any($[b)"}, {"b", "all($[b)"}, {"b", "isEmpty($[T)"},
      {"b", "(length($[T) > $i)"}, {"b", "(length($[T) == @i)"}, {"b", "(1 >= length($[T))"},
      {"b", "(length($[T) < 2)"}, {"b", "(length($[T) != 0)"}, {"b", "(length($[T) in [0, 2])"},
      {"b", R"(matches($s, "*a*"))"}, {"b", "hasMatch($s, re`[ab]|r\\d`)"},
      {"b", "hasBlockMatch($[L, ```\ninterface {string}\n mtu {number}\n```)"},

      {"s", "($s + $s)"}, {"s", R"(($s + ":" + $s))"}, {"s", "toString($T)"},
      {"s", "toLowerCase($s)"}, {"s", "toUpperCase(toLowerCase($s))"}, {"s", "substring($s, 0, $i)"},
      {"s", R"(replace($s, "a", "r1"))"}, {"s", R"(join(",", $[s))"}, {"s", "$p.t"},
      {"s", "match($s, re`(?<x>a)|b|r.`)?.x"}, {"s", "sourceConfigText($L)"},

      {"f", "($f + $f)"}, {"f", "($f / $i)"}, {"f", "sum($[f)"},
      {"a", "ipAddress($s)"}, {"a", "networkAddress($n)"}, {"n", "ipSubnet($a, $i * 8)"},
      {"p", "{k: $i, t: $s}"}, {"p", "{k: $i, t: $s}"}, {"p", "{t: $s, k: $i}"},

      {"[T", "($[T + $[T)"}, {"[T", "($[T + $[T)"}, {"[T", "($[T - $[T)"}, {"[T", "[$T]"},
      {"[T", "[$T, $T, $T]"}, {"[T", "distinct($[T)"}, {"[T", "order($[T)"}, {"[T", "bag($[T)"},
      {"[T", "limit(order($[T), $i)"}, {"[T", "(if $b then $[T else $[T)"},
      {"[T", "(if $b then [] else $[T)"}, {"[T", "max([$[T, $[T])"},
      {"[i", "fromTo($i % 4, $i % 5)"}, {"[s", R"(split($s, " "))"},
      {"[i", "(foreach m in patternMatches($[L, `mtu {n:number}`) select m.data.n)"},
      {"[p", "(foreach m in blockMatches($[L, ```\ninterface {t:string}\n mtu {k:number}\n```) select m.data)"},
  };
  // clang-format on
  return kForms;
}

std::span<const Path> paths() {
  // clang-format off
  static constexpr Path kPaths[] = {
      {'p', "i", ".k"}, {'p', "s", ".t"},
      {'D', "s", ".name"}, {'D', "s", ".locationName"}, {'D', "[s", ".tagNames"},
      {'D', "[I", ".interfaces"}, {'D', "[L", ".files.config"}, {'D', "[V", ".networkInstances"},
      {'D', "u", ".snapshotInfo.result"},
      {'I', "s", ".name"}, {'I', "s", ".description"}, {'I', "i", ".mtu"}, {'I', "o", ".operStatus"},
      {'I', "b", ".loopbackMode"}, {'I', "[K", ".links"},
      {'I', "i", ".ethernet.switchedVlan.accessVlan"}, {'I', "i", ".ethernet.switchedVlan?.accessVlan"},
      {'K', "s", ".deviceName"}, {'K', "s", ".ifaceName"},
      {'L', "s", ".text"}, {'L', "i", ".lineNumber"}, {'L', "[L", ".children"},
      {'V', "[R", ".afts.ipv4Unicast.ipEntries"},
      {'R', "n", ".prefix"}, {'R', "[H", ".nextHops"}, {'H', "a", ".ipAddress"},
  };
  // clang-format on
  return kPaths;
}

std::string_view type_name(char type) {
  switch (type) {
    case 'i': return "Integer";
    case 'b': return "Bool";
    case 's': return "String";
    case 'f': return "Float";
    case 'a': return "IpAddress";
    case 'n': return "IpSubnet";
    case 'o': return "OperStatus";
    case 'u': return "DeviceSnapshotResult";
    case 'p': return "{k: Integer, t: String}";
    case 'D': return "Device";
    case 'I': return "Iface";
    case 'K': return "PhysicalLink";
    case 'L': return "ConfigLine";
    case 'V': return "NetworkInstance";
    case 'R': return "IpEntry";
    default: return "NextHop";
  }
}

}  // namespace trawl::testing
