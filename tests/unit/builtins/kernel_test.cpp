// Calls kernels on whole batches. What each function means is tested by queries.

#include <gmock/gmock.h>

#include <random>

#include "base/error.h"
#include "base/memory_budget.h"
#include "builtins/builtin.h"
#include "value/address.h"
#include "value/compare.h"

namespace trawl::builtins {
namespace {

using Words = std::vector<Word>;

const TypeRef kInteger = scalar_type(TypeKind::kInteger);
const TypeRef kString = scalar_type(TypeKind::kString);
const TypeRef kAddress = scalar_type(TypeKind::kIpAddress);
const TypeRef kSubnet = scalar_type(TypeKind::kIpSubnet);

/// A single word stands for a constant.
struct Column {
  TypeRef type;
  Words words;

  Word operator[](size_t row) const { return words[row % words.size()]; }
};

class Kernels : public testing::Test {
 protected:
  static constexpr size_t kRows = 37;  // Whole vectors of any width, and a remainder.

  /// Calls the builtin whose signature starts with `start`.
  Words run(std::string_view start, const std::vector<Column>& columns, size_t rows = kRows) {
    const auto found = std::ranges::find_if(
        all_builtins(), [&](const Builtin* each) { return each->signature.starts_with(start); });
    std::vector<Vector> arguments;
    std::vector<TypeRef> types;
    for (const auto& [type, words] : columns) {
      arguments.push_back((words.size() == 1 ? Vector::constant : Vector::flat)(words.data()));
      types.push_back(type);
    }
    Words out(rows);
    std::unique_ptr<KernelState> state;
    (*found)->kernel({arguments, types, types[0], rows, no_snapshot(), nullptr, arena_, state},
                     out.data());
    return out;
  }

  /// Constant or flat. It draws on only the first few choices, so that some batches are tame.
  Column column(TypeRef type, const Words& choices) {
    const size_t reach = 1 + random_() % choices.size();
    Words words(random_() % 3 == 0 ? 1 : kRows);
    for (Word& word : words) word = choices[random_() % reach];
    return {type, words};
  }

  /// Tamest first, and null last.
  Words integers() {
    Words words;
    for (const int64_t n :
         {0L, 1L, -1L, 32L, 33L, (1L << 31) - 1, -(1L << 31), 1L << 31, (1L << 61) - 1, -(1L << 61),
          1L << 62, INT64_MAX, kLastBoxed + 1, kLastBoxed, kLastBoxed, INT64_MIN}) {
      words.push_back(make_integer(arena_, n));
    }
    words.push_back(kNull);
    return words;
  }

  Words subnets() {
    Words words;
    for (const char* text : {"0.0.0.0/0", "10.0.0.1/8", "10.0.0.1/32", "10.0.0.0/31", "11.0.0.0/8",
                             "255.255.255.255/1", "::/0", "::a00:1/127"}) {
      words.push_back(make_subnet(arena_, *parse_ip_subnet(text)));
    }
    return words;
  }

  Word text(std::string_view text) { return make_bytes(arena_, text, is_plain_text(text)); }

  Word list_of(const Words& choices, size_t size) {
    const NewWords list = allocate_list(arena_, size);
    const size_t reach = 1 + random_() % choices.size();
    for (Word& item : list.parts) item = choices[random_() % reach];
    return list.word;
  }

  std::mt19937 random_{6};
  MemoryBudget budget_{size_t{1} << 28};
  Arena arena_{&budget_};
  TypePool types_;
};

TEST_F(Kernels, ComparisonsFollowTheOrderOfValues) {
  const std::pair<std::string_view, bool (*)(std::partial_ordering)> operators[] = {
      {"==(", std::is_eq},   {"!=(", std::is_neq}, {"<(", std::is_lt},
      {"<=(", std::is_lteq}, {">(", std::is_gt},   {">=(", std::is_gteq}};
  for (int i = 0; i < 600; ++i) {
    const TypeRef type = i % 5 == 0 ? kSubnet : kInteger;
    Words choices = type == kSubnet ? subnets() : integers();
    choices.insert(choices.begin() + 3, kNull);
    const Column a = column(type, choices);
    const Column b = column(type, choices);
    const auto [name, holds] = operators[i % 6];
    const Words out = run(name, {a, b});
    for (size_t row = 0; row < kRows; ++row) {
      ASSERT_EQ(out[row], holds(compare_values(no_snapshot(), type, a[row], b[row]))) << name;
    }
  }
}

TEST_F(Kernels, ArithmeticIsExactOrNamesTheFirstBadRow) {
  for (int i = 0; i < 3000; ++i) {
    const Column a = column(kInteger, integers());
    const Column b = column(kInteger, integers());
    const char sign = "+-*"[i % 3];
    std::vector<int64_t> expected;
    for (size_t row = 0; row < kRows && a[row] != kNull && b[row] != kNull; ++row) {
      const __int128_t x = integer_of(a[row]);
      const __int128_t y = integer_of(b[row]);
      const __int128_t exact = sign == '*' ? x * y : x + (sign == '+' ? y : -y);
      if (exact < INT64_MIN || exact > INT64_MAX) break;
      expected.push_back(static_cast<int64_t>(exact));
    }
    try {
      Words out = run(sign + std::string("(a: Integer, b"), {a, b});
      std::ranges::transform(out, out.begin(), integer_of);
      ASSERT_EQ(out, expected);
    } catch (const Fault& fault) {
      ASSERT_EQ(fault.row, expected.size());
    }
  }
}

TEST_F(Kernels, SubnetTestsAgreeWithRanges) {
  Words inner = subnets();
  Words addresses;
  for (const Word word : inner) addresses.push_back(make_address(arena_, subnet_of(word).address));
  inner.insert(inner.begin() + 2, kNull);
  addresses.insert(addresses.begin() + 2, kNull);
  for (int i = 0; i < 300; ++i) {
    const Column outer = column(kSubnet, subnets());
    const Column x = column(kAddress, addresses);
    const Column s = column(kSubnet, inner);
    const Words has_address = run("in(x: IpAddress?, subnet", {x, outer});
    const Words has_subnet = run("in(x: IpSubnet?, subnet", {s, outer});
    const Words lengths = run("length(subnet", {outer});
    for (size_t row = 0; row < kRows; ++row) {
      const IpSubnet range = subnet_of(outer[row]);
      const auto inside = [&](IpAddress a) { return range.first() <= a && a <= range.last(); };
      ASSERT_EQ(has_address[row], x[row] != kNull && inside(address_of(x[row])));
      ASSERT_EQ(has_subnet[row], s[row] != kNull && inside(subnet_of(s[row]).first()) &&
                                     inside(subnet_of(s[row]).last()));
      ASSERT_EQ(lengths[row], range.length);
    }
  }
}

TEST_F(Kernels, LogicAndPresenceHandleNull) {
  const Column truths{scalar_type(TypeKind::kBool), {0, 1, kNull}};
  EXPECT_EQ(run("isPresent(", {truths}, 3), (Words{1, 1, 0}));
  EXPECT_EQ(run("!(", {truths}, 2), (Words{1, 0}));
  EXPECT_THAT([&] { run("!(", {truths}, 3); },
              testing::Throws<Fault>(testing::Field(&Fault::row, 2)));
}

TEST_F(Kernels, CollectionsAgreeWithPlainLoops) {
  const auto equal = [](Word a, Word b) { return equal_values(no_snapshot(), kInteger, a, b); };
  const auto has = [&](std::span<const Word> items, Word x) {
    return std::ranges::any_of(items, [&](Word item) { return equal(item, x); });
  };
  const TypeRef type = types_.list(kInteger);
  for (int i = 0; i < 300; ++i) {
    Words lists;
    for (const size_t size : {150, 12, 3, 0}) lists.push_back(list_of(integers(), size));
    std::ranges::shuffle(lists, random_);
    const Column x = column(kInteger, integers());
    const Column a = column(type, lists);
    Column b = column(type, lists);
    std::ranges::sort(b.words);
    const Words found = run("in(x: T?", {x, b});
    const Words rests = run("-(a: Coll", {a, b});
    const Words firsts = run("distinct(", {a});
    for (size_t row = 0; row < kRows; ++row) {
      Words rest;
      Words first;
      for (const Word item : boxed_items(a[row])) {
        if (row < 3 && !has(boxed_items(b[row]), item)) rest.push_back(item);
        if (row < 3 && !has(first, item)) first.push_back(item);
      }
      ASSERT_EQ(found[row], has(boxed_items(b[row]), x[row]));
      ASSERT_TRUE(row >= 3 || std::ranges::equal(boxed_items(rests[row]), rest, equal));
      ASSERT_TRUE(row >= 3 || std::ranges::equal(boxed_items(firsts[row]), first, equal));
    }
  }
}

TEST_F(Kernels, StringsClaimToBePlainOnlyIfTheyAre) {
  Words choices;
  for (const char* each : {"a", "", "a-b", " ", "-", "=", "a @a+", "A=", ",", "\"", "\u00e9", "?",
                           "a long text, of more than one block, \\ with a-b in it"}) {
    choices.push_back(text(each));
  }
  size_t plain = 0;
  for (int i = 0; i < 500; ++i) {
    const Column a = column(kString, choices);
    const Column b = column(kString, choices);
    const Column c = column(kString, choices);
    const Column parts{types_.list(kString), {list_of(choices, 3)}};
    const Words joined = run("_concat(", {a, b, c});
    for (size_t row = 0; row < kRows; ++row) {
      ASSERT_EQ(bytes_of(joined[row]),
                std::string(bytes_of(a[row])).append(bytes_of(b[row])).append(bytes_of(c[row])));
    }
    for (const Words& out : {joined, run("replace(s", {a, b, c}), run("replaceMatches(", {a, b, c}),
                             run("join(", {a, parts}), run("toUpperCase(", {a}), run("trim(", {a}),
                             run("suffix(", {a, column(kInteger, {1, 2, 3, 4})})}) {
      for (const Word word : out) {
        ASSERT_TRUE(!known_plain(word) || is_plain_text(bytes_of(word))) << bytes_of(word);
        plain += known_plain(word) ? 1 : 0;
      }
    }
  }
  EXPECT_GT(plain, 10'000);
  const Word slug = run("_concat(", {{kString, {text("a")}}, {kString, {text(" - ")}}})[0];
  EXPECT_TRUE(known_plain(slug));
}

TEST_F(Kernels, HugeResultsMeetTheMemoryBudget) {
  const Column least{kInteger, {make_integer(arena_, INT64_MIN)}};
  EXPECT_THROW(run("fromTo(first: Integer", {{kInteger, {1}}, {kInteger, {1'000'000'000'000}}}),
               Error);
  EXPECT_THROW(run("fromTo(first: Integer", {least, {kInteger, {INT64_MAX}}}), Error);
  const IpSubnet all = *parse_ip_subnet("::/0");
  EXPECT_THROW(run("fromTo(first: IpAddress", {{kAddress, {make_address(arena_, all.first())}},
                                               {kAddress, {make_address(arena_, all.last())}}}),
               Error);
  const Column many{kString, {text(std::string(30'000, 'a'))}};
  EXPECT_THROW(run("replace(s", {many, {kString, {text("a")}}, many}), Error);
}

}  // namespace
}  // namespace trawl::builtins
