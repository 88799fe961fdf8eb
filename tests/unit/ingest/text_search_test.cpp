#include "ingest/capture/text_search.h"

#include <gtest/gtest.h>

#include <string>

namespace trawl::ingest {
namespace {

TEST(TextSearch, FindsAWordAtEveryPlace) {
  std::string text;
  for (int i = 0; i < 1000; ++i) text += "Mare ";
  EXPECT_FALSE(contains(text, "More"));
  for (size_t at = 0; at + 4 <= text.size(); ++at) {
    ASSERT_TRUE(contains(std::string(text.size(), ' ').replace(at, 4, "More"), "More")) << at;
  }
}

TEST(TextSearch, FindsAnyOfSomeBytesAnywhere) {
  for (const size_t place : {0, 63, 2047, 2048, 4999}) {
    std::string text(5000, 'a');
    EXPECT_FALSE(contains_any(text, "#>$"));
    text[place] = '$';
    EXPECT_TRUE(contains_any(text, "#>$")) << place;
  }
}

}  // namespace
}  // namespace trawl::ingest
