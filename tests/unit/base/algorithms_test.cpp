#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "base/padded_text.h"
#include "base/radix_sort.h"

namespace trawl {
namespace {

TEST(RadixSort, AgreesWithAStableSort) {
  using Item = std::pair<uint64_t, size_t>;
  std::mt19937_64 random(1);
  for (const size_t size : {0, 1, 20, 21, 500, 20'000}) {
    for (const uint64_t mask : {0x0ULL, 0x7ULL, 0xff00'0000'00ff'0000ULL, ~0ULL}) {
      std::vector<Item> items;
      items.reserve(size);
      for (size_t i = 0; i < size; ++i) items.emplace_back(random() & mask, i);
      std::vector<Item> expected = items;
      std::ranges::stable_sort(expected, {}, &Item::first);
      std::vector<Item> spare(size);
      radix_sort(std::span(items), spare.data(), [](const Item& item) { return item.first; });
      EXPECT_TRUE(items == expected) << size << " items under the mask " << mask;
    }
  }
}

TEST(PaddedText, IgnoresWhatFollowsTheText) {
  std::mt19937_64 random(1);
  std::string letters(200, 'a');
  for (char& letter : letters) letter = random() % 4 == 0 ? 'b' : 'a';
  for (int i = 0; i < 20'000; ++i) {
    const std::string_view text = std::string_view(letters).substr(random() % 60, random() % 60);
    const std::string_view part = std::string_view(letters).substr(random() % 60, random() % 20);
    ASSERT_EQ(find_padded(text, part), text.find(part)) << text << " " << part;
    ASSERT_EQ(equal_padded(text, part), text == part) << text << " " << part;
  }
}

}  // namespace
}  // namespace trawl
