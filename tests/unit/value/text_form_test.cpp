#include "value/text_form.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "base/error.h"
#include "value/address_set.h"
#include "value/catalog.h"
#include "value/time.h"

namespace trawl {
namespace {

std::string text_of(TypeKind kind, Word word) {
  return to_text(no_snapshot(), scalar_type(kind), word);
}

TEST(TextForm, FloatsHaveTheirShortestDigitsAndNoExponent) {
  const auto text = [](double number) { return text_of(TypeKind::kFloat, make_float(number)); };
  EXPECT_EQ(text(-0.0), "0.0");
  EXPECT_EQ(text(-12.25), "-12.25");
  EXPECT_EQ(text(0.1 + 0.2), "0.30000000000000004");
  EXPECT_EQ(text(1.5e-7), "0.00000015");
  EXPECT_EQ(text(1e23), "100000000000000000000000.0");
}

TEST(TextForm, AddressesAreCanonical) {
  Arena arena;
  for (const char* text : {"0.9.10.255", "::", "::1", "1::", "1:0:2:3:4:5:6:7", "1:0:0:2::3",
                           "1::2:0:0:3:4", "::ffff:a00:1"}) {
    EXPECT_EQ(text_of(TypeKind::kIpAddress, make_address(arena, *parse_ip_address(text))), text);
  }
}

TEST(TextForm, CompositeValuesHaveBothNotations) {
  Arena arena;
  TypePool types;
  const TypeRef result = data_model().find_type("DeviceSnapshotResult");
  const size_t failed = *result->find("collectionFailed");
  const Word timeout = static_cast<Word>(*result->fields[failed].type->find("CONNECTION_TIMEOUT"));
  const TypeRef type = types.record({{"z", types.list(scalar_type(TypeKind::kString))},  //
                                     {"b c", result}});
  const std::vector<Word> items{make_bytes(arena, "\"\n\x01"), kNull};
  const NewWords record = allocate_record(arena, 2);
  record.parts[0] = make_list(arena, items);
  record.parts[1] = make_alternative(arena, failed, timeout);
  EXPECT_EQ(to_text(no_snapshot(), type, record.word),
            "{z: [\"\n\x01, null], b c: DeviceSnapshotResult.collectionFailed("
            "DeviceCollectionError.CONNECTION_TIMEOUT)}");
  ByteBuffer json;
  append_json(no_snapshot(), type, record.word, json);
  EXPECT_EQ(json.view(), R"({"z":["\"\n\u0001",null],"b c":{"alternative":"collectionFailed",)"
                         R"("value":"CONNECTION_TIMEOUT"}})");
}

TEST(Time, ReadsOnlyRealDaysAndWholeSeconds) {
  EXPECT_EQ(parse_date("2000-03-01")->days, 11017);
  EXPECT_EQ(parse_timestamp("2001-09-09T01:46:40.000Z")->seconds, 1'000'000'000);
  for (const char* text : {"1900-02-29", "2024-13-01", "2024-1-01", "2024-01-00", "12024-01-01",
                           "2024-01-01 ", "+1000000000-01-01", ""}) {
    EXPECT_FALSE(parse_date(text)) << text;
  }
  for (const char* time : {"24:00:00Z", "00:00:60Z", "00:00:00", "00:00:00.01Z", "00:00:00.Z"}) {
    EXPECT_FALSE(parse_timestamp(std::string("2024-01-01T") + time)) << time;
  }
}

TEST(Time, ReadsDurations) {
  EXPECT_EQ(parse_duration("-P-1DT6H-1M2.0S")->seconds, 18 * 3600 + 60 - 2);
  for (const char* text : {"P", "PT", "P1DT", "P1M", "P1W", "PT1S1M", "PT1.5S", "1D",
                           "PT-9223372036854775808S", "P99999999999999999999999999999999999D"}) {
    EXPECT_FALSE(parse_duration(text)) << text;
  }
}

TEST(Time, RangesEndWithTheirYears) {
  const int64_t last = parse_timestamp("+1000000000-12-31T23:59:59Z")->seconds;
  const int64_t first = parse_date("-999999999-01-01")->days;
  EXPECT_EQ(last, 31'556'889'864'403'199);
  EXPECT_FALSE(checked_timestamp(last + 1));
  EXPECT_FALSE(checked_date(first - 1));
}

TEST(Time, TextReadsBackEqual) {
  std::mt19937_64 random(4);
  Arena arena;
  for (int i = 0; i < 20'000; ++i) {
    const auto number = static_cast<int64_t>(random()) >> random() % 64;
    const int64_t seconds = number / 512;
    ASSERT_EQ(parse_timestamp(text_of(TypeKind::kTimestamp, seconds)).value().seconds, seconds);
    const std::string duration = text_of(TypeKind::kDuration, make_integer(arena, number));
    ASSERT_EQ(parse_duration(duration).value().seconds, number);
  }
}

/// A Set near the ends of both families, beside its addresses one by one.
struct Sample {
  Word set;
  std::set<IpAddress> addresses;
};

void add_addresses(const IpSubnet& subnet, std::set<IpAddress>& addresses) {
  for (AddressBits i = 0; i <= subnet.host_mask(); ++i) {
    addresses.insert({subnet.address.v6, subnet.first().bits + i});
  }
}

Sample random_sample(std::mt19937& random, Arena& arena) {
  Sample sample{};
  std::vector<AddressRange> ranges;
  for (auto count = random() % 7; count > 0; --count) {
    IpSubnet subnet{{random() % 2 == 0, random() % 8}};
    if (random() % 2 == 0) subnet.address.bits ^= subnet.host_mask();
    subnet.length = subnet.address.width() - static_cast<int>(random() % 3);
    ranges.push_back({subnet.first(), subnet.last()});
    add_addresses(subnet, sample.addresses);
  }
  sample.set = make_set(arena, ranges);
  return sample;
}

template <class Keep>
Word naive_set(Arena& arena, const Sample& a, const Sample& b, Keep keep) {
  std::vector<AddressRange> ranges;
  for (const Sample* sample : {&a, &b}) {
    for (const IpAddress& x : sample->addresses) {
      if (keep(a.addresses.contains(x), b.addresses.contains(x))) ranges.push_back({x, x});
    }
  }
  return make_set(arena, ranges);
}

TEST(AddressSet, AgreesWithASetOfSingleAddresses) {
  std::mt19937 random(5);
  for (int i = 0; i < 3000; ++i) {
    Arena arena;
    const Sample a = random_sample(random, arena);
    const Sample b = random_sample(random, arena);
    ASSERT_EQ(bytes_of(set_union(arena, a.set, b.set)),
              bytes_of(naive_set(arena, a, b, std::logical_or())));
    ASSERT_EQ(bytes_of(set_intersection(arena, a.set, b.set)),
              bytes_of(naive_set(arena, a, b, std::logical_and())));
    ASSERT_EQ(bytes_of(set_difference(arena, a.set, b.set)),
              bytes_of(naive_set(arena, a, b, std::greater())));
    ASSERT_EQ(is_subset(a.set, b.set), std::ranges::includes(b.addresses, a.addresses));
    ASSERT_EQ(compare_sets(a.set, b.set), a.addresses <=> b.addresses);
    std::set<IpAddress> covered;
    for (const IpSubnet& subnet : covering_subnets(a.set)) add_addresses(subnet, covered);
    ASSERT_EQ(covered, a.addresses);
  }
}

TEST(AddressSet, PrintsItsFewestSubnetsUpToALimit) {
  Arena arena;
  const IpSubnet all = *parse_ip_subnet("::/0");
  EXPECT_EQ(text_of(TypeKind::kSet,
                    make_set(arena, {{{false, 1}, {false, 7}}, {all.first(), all.last()}})),
            "[::/0, 0.0.0.4/30, 0.0.0.2/31, 0.0.0.1/32]");
  std::vector<AddressRange> ranges;
  for (AddressBits i = 0; i < kMostPrintedSubnets; ++i) {
    for (const bool v6 : {false, true}) ranges.push_back({{v6, 2 * i + 2}, {v6, 2 * i + 2}});
  }
  EXPECT_EQ(covering_subnets(make_set(arena, ranges)).size(), 2 * kMostPrintedSubnets);
  ranges.emplace_back();
  EXPECT_THROW(covering_subnets(make_set(arena, ranges)), Fault);
}

}  // namespace
}  // namespace trawl
