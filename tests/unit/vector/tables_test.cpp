#include <gtest/gtest.h>

#include <map>
#include <random>

#include "vector/key_table.h"
#include "vector/repeats.h"

namespace trawl {
namespace {

using Random = std::mt19937_64;

/// Words that are all alike, few, in long runs or widely spread: each has a path of its own.
std::vector<Word> random_column(Random& random, size_t rows) {
  const uint64_t kinds = std::array<uint64_t, 5>{1, 3, 40, 5000, 1'000'000}[random() % 5];
  const Word stride = random() % 2 == 0 ? 1 : 1'000'003;
  const size_t run = random() % 3 == 0 ? 1 + random() % 400 : 1;
  const bool nulls = random() % 4 == 0;
  std::vector<Word> words(rows);
  for (size_t row = 0; row < rows; ++row) {
    const Word fresh =
        nulls && random() % 8 == 0 ? kNull : static_cast<Word>(random() % kinds) * stride - 2;
    words[row] = row % run == 0 ? fresh : words[row - 1];
  }
  return words;
}

TEST(WordTable, NumbersKeysInOrderOfFirstAppearance) {
  Random random(1);
  for (size_t trial = 0; trial < 12; ++trial) {
    const size_t width = 1 + trial % 3;
    WordTable table(width, std::pmr::new_delete_resource());
    std::map<std::vector<Word>, uint32_t> model;
    for (size_t batch = 0; batch < 20; ++batch) {
      const size_t rows = 1 + random() % 3000;
      std::vector<std::vector<Word>> words;
      std::vector<Vector> columns;
      for (size_t i = 0; i < width; ++i) {
        const Word* data = words.emplace_back(random_column(random, rows)).data();
        columns.push_back(random() % 6 == 0 ? Vector::constant(data) : Vector::flat(data));
      }
      std::vector<uint32_t> found(rows);
      std::vector<uint32_t> inserted(rows);
      const size_t known = table.size();
      table.find(columns, rows, found.data());
      table.insert(columns, rows, inserted.data());
      for (size_t row = 0; row < rows; ++row) {
        std::vector<Word> key(width);
        for (size_t i = 0; i < width; ++i) key[i] = columns[i][row];
        const uint32_t id = model.try_emplace(key, model.size()).first->second;
        ASSERT_EQ(inserted[row], id);
        ASSERT_EQ(found[row], id < known ? id : WordTable::kMissing);
        ASSERT_TRUE(std::equal(key.begin(), key.end(), table.key(id)));
      }
    }
  }
}

TEST(KeyTable, KeepsItsKeysWhenTheirArenaGoes) {
  Arena lasting;
  Arena batch(std::pmr::new_delete_resource(), 1);
  KeyTable table(std::array{scalar_type(TypeKind::kString)}, no_snapshot(), lasting);
  const auto insert = [&](std::string_view text) {
    batch.reset();
    const Word word = make_bytes(batch, text);
    uint32_t id = 0;
    table.insert(std::array{Vector::flat(&word)}, 1, &id, batch);
    return id;
  };
  EXPECT_EQ(insert("one"), 0);
  EXPECT_EQ(insert("two"), 1);
  EXPECT_EQ(insert("one"), 0);
  EXPECT_EQ(bytes_of(table.key(1)[0]), "two");
}

TEST(Repeats, PointAtAnEqualRowOfTheSameRun) {
  Random random(2);
  Arena arena;
  size_t repeated = 0;
  for (size_t trial = 0; trial < 100; ++trial) {
    const std::vector<Word> a = random_column(random, 900);
    const std::vector<Word> b = random_column(random, 900);
    const std::vector<const Word*> columns =
        trial % 2 == 0 ? std::vector{a.data()} : std::vector{a.data(), b.data()};
    const std::array<uint32_t, 3> ends = {1, 300, 900};
    const Runs runs{ends, ends.data()};
    const Repeats repeats = find_repeats(columns, runs, arena);
    repeated += a.size() - repeats.firsts.size();
    for (uint32_t row = 0; row < a.size(); ++row) {
      const uint32_t first = repeats.firsts[repeats.ids[row]];
      ASSERT_LE(first, row);
      ASSERT_EQ(runs.find(first), runs.find(row));
      for (const Word* column : columns) ASSERT_EQ(column[first], column[row]);
    }
  }
  EXPECT_GT(repeated, 100 * 900 / 3);
}

TEST(Selection, ListsTheRowsThatAreEqual) {
  Random random(3);
  Arena arena;
  for (size_t rows = 1; rows < 300; ++rows) {
    std::vector<Word> words(rows);
    std::vector<uint32_t> expected;
    for (uint32_t row = 0; row < rows; ++row) {
      words[row] = static_cast<Word>(random() % (1 + rows % 20));
      if (words[row] == 0) expected.push_back(row);
    }
    const Selection found = rows_equal(words, 0, arena);
    ASSERT_EQ(std::vector(found.begin(), found.end()), expected);
  }
}

}  // namespace
}  // namespace trawl
