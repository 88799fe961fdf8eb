#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/embedded_file.h"
#include "server/api/fields.h"
#include "server/api/routes.h"
#include "server/arrangement.h"

namespace trawl {
std::span<const EmbeddedFile> server_files();
}

namespace trawl::server {
namespace {

TEST(OpenApi, DescribesExactlyTheRoutes) {
  std::multiset<std::string> served;
  for (const Route& route : routes()) {
    std::string line(route.method);
    std::ranges::transform(line, line.begin(), [](char c) { return c - 'A' + 'a'; });
    served.insert(line.append(route.path).append(route.level ? name_of(*route.level) : ""));
  }
  std::multiset<std::string> described;
  const json::value document = parse_object(server_files().front().text);
  for (const auto& path : document.at("paths").as_object()) {
    for (const auto& operation : path.value().as_object()) {
      described.insert(std::string(operation.key()) + std::string(path.key()) +
                       Fields(&operation.value().as_object()).text("x-level").value_or(""));
    }
  }
  EXPECT_EQ(described, served);
}

class RowOrdersTest : public testing::Test {
 protected:
  TableRef numbers() {
    auto table =
        std::make_shared<output::Table>(types_.record({{"n", scalar_type(TypeKind::kInteger)}}));
    for (Word n = 0; n < 1000; ++n) table->add({&n, 1});
    return table;
  }

  /// Whether the order had to be made.
  bool arranges(const TableRef& table, const TableRef& other, const std::string& column) {
    bool made = false;
    orders_.get(table, other, {.sort_keys = {{column}}}, [&] {
      made = true;
      return RowOrder();
    });
    return made;
  }

 private:
  TypePool types_;
  RowOrders orders_;
};

TEST_F(RowOrdersTest, ArrangesOnceForEachResultAndArrangement) {
  const TableRef table = numbers();
  const TableRef other = numbers();
  for (const bool first_time : {true, false}) {
    EXPECT_EQ(arranges(table, nullptr, "a"), first_time);
    EXPECT_EQ(arranges(table, nullptr, "b"), first_time);
    EXPECT_EQ(arranges(other, nullptr, "a"), first_time);
    EXPECT_EQ(arranges(table, other, "a"), first_time);
  }
  EXPECT_EQ(table.use_count(), 1);
}

TEST_F(RowOrdersTest, ForgetsTheLeastRecentlyUsed) {
  const TableRef table = numbers();
  for (size_t i = 0; i <= RowOrders::kMostOrders; ++i) arranges(table, nullptr, std::to_string(i));
  EXPECT_FALSE(arranges(table, nullptr, "1"));
  EXPECT_TRUE(arranges(table, nullptr, "0"));
}

}  // namespace
}  // namespace trawl::server
