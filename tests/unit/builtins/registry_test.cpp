#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "builtins/families.h"
#include "builtins/oui_table.h"
#include "builtins/signature.h"

namespace trawl::builtins {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view kIntroduction = R"(# Functions and operators

Every builtin of NQE, as Trawl declares it. [Patterns and regexes](patterns.md) have their own page.

- `T` and `K` stand for any type. `Coll` is a List or a Bag; as a result it is a List if the
  arguments are.
- A null argument is an error, unless its parameter has `?`. A result with `?` may be null.
- Operators are listed by their symbols: `+(a, b)` is written `a + b`, and `[](xs, index)` is
  written `xs[index]`.
- `key: T -> K` is the name of a function with one parameter.
- A result outside its type's range is an error, as is text that a function cannot read.

<!-- Generated from src/builtins. To update, run `TRAWL_UPDATE_DOCS=1 scripts/test`. -->
)";

std::string reference_page() {
  std::ostringstream page;
  page << kIntroduction;
  for (const Family& family : all_families()) {
    page << "\n## " << family.title << "\n\n| Signature | Meaning |\n|---|---|\n";
    for (const Builtin& builtin : family.builtins) {
      if (builtin.name().starts_with('_')) continue;
      page << "| `" << builtin.signature << "` | " << builtin.doc << " |\n";
    }
  }
  return page.str();
}

TEST(Registry, TheReferencePageIsCurrent) {
  constexpr const char* kPath = "docs/builtins.md";
  if (std::getenv("TRAWL_UPDATE_DOCS") != nullptr) std::ofstream(kPath) << reference_page();
  std::ostringstream page;
  page << std::ifstream(kPath).rdbuf();
  EXPECT_EQ(page.str(), reference_page()) << "run the tests with TRAWL_UPDATE_DOCS=1";
}

TEST(Registry, EveryDeclarationIsCompleteAndCanBeFound) {
  for (const Builtin* builtin : all_builtins()) {
    SCOPED_TRACE(builtin->signature);
    EXPECT_THAT(builtin->doc, testing::EndsWith("."));
    EXPECT_THAT(find_builtins(builtin->name()), testing::Contains(builtin));
    for (const Parameter& parameter : signature_of(*builtin).parameters) {
      EXPECT_TRUE(parameter.type.nullable || builtin->totality != Totality::kAlways);
    }
  }
  EXPECT_TRUE(find_builtins("lenght").empty());
}

constexpr std::string_view kHeader =
    "Registry,Assignment,Organization Name,Organization Address\r\n";

TEST(OuiTable, TheLongestBlockWins) {
  OuiTable table;
  table.add_registry("oui.csv", "\xef\xbb\xbf" + std::string(kHeader) +
                                    "MA-L,02000A,\"Large, Inc\",\"1 Road\nTown\"\r\n\r\n"
                                    "MA-M,02000A1,Medium ,");
  table.add_registry("oui36.csv", std::string(kHeader) + "MA-S,02000a123,Small,\n,,,\n");
  const auto owner = [&](const char* mac) { return table.assignee(*parse_mac_address(mac)); };
  EXPECT_EQ(owner("02:00:0a:00:00:01"), "Large, Inc");
  EXPECT_EQ(owner("02:00:0a:12:40:00"), "Medium");
  EXPECT_EQ(owner("02:00:0a:12:3f:ff"), "Small");
  EXPECT_EQ(owner("00:02:00:0a:00:00"), std::nullopt);
}

TEST(OuiTable, NamesThePlaceOfAMistake) {
  const auto adding = [](const std::string& text) {
    return [=] { OuiTable().add_registry("oui.csv", text); };
  };
  const std::string header(kHeader);
  EXPECT_THAT(adding("a,b\n"), ThrowsMessage<std::runtime_error>(HasSubstr("the columns")));
  EXPECT_THAT(adding(header + "MA-L,0200,x,y\n"),
              ThrowsMessage<std::runtime_error>(HasSubstr("oui.csv, row 2")));
  EXPECT_THAT(adding(header + "\r\nMA-L,02000A\r\n"),
              ThrowsMessage<std::runtime_error>(HasSubstr("oui.csv:3: this CSV row has 2 items")));
}

TEST(OuiTable, VendorsGoByWholeWords) {
  EXPECT_THAT(vendors_of("Aruba, a Hewlett Packard Enterprise Company"),
              ElementsAre("ARUBA", "HP"));
  EXPECT_THAT(vendors_of("Cisco-Linksys, LLC"), ElementsAre("CISCO"));
  EXPECT_THAT(vendors_of("San Francisco Modelling"), ElementsAre());
}

}  // namespace
}  // namespace trawl::builtins
