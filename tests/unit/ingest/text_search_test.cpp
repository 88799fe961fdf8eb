#include "ingest/capture/text_search.h"

#include <gtest/gtest.h>

#include <string>

namespace trawl::ingest {
namespace {

TEST(TextSearch, FindsAWordAtEveryPlace) {
  std::string text;
  for (int i = 0; i < 300; ++i) text += "Mare ";
  EXPECT_FALSE(contains(text, "More"));
  for (size_t at = 0; at + 4 <= text.size(); ++at) {
    ASSERT_TRUE(contains(std::string(text.size(), ' ').replace(at, 4, "More"), "More")) << at;
  }
}

}  // namespace
}  // namespace trawl::ingest
