#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "syntax/doc_comment.h"
#include "syntax/nearest_name.h"
#include "syntax/parser.h"
#include "syntax/render.h"

namespace trawl::syntax {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Parsed {
  explicit Parsed(std::string text) {
    Diagnostics collected;
    try {
      tree = parse(sources.add("q.nqe", std::move(text)), arena, collected);
    } catch (const Refusal&) {
      refused = true;
    }
    diagnostics = collected.take();
  }

  Sources sources;
  Arena arena;
  Tree tree;
  std::vector<Diagnostic> diagnostics;
  bool refused = false;
};

/// A leaf is its text; anything else is its text and its children, in parentheses.
std::string outline(const Node& node) {
  std::string text(node.text);
  if (node.flag) text += '!';
  if (node.children.empty()) return text;
  for (const Node* child : node.children) {
    if (child != nullptr) text += (text.empty() ? "" : " ") + outline(*child);
  }
  return '(' + text + ')';
}

std::string outline(const std::string& text) {
  const Parsed parsed(text);
  return parsed.diagnostics.empty() ? outline(*parsed.tree.main) : parsed.diagnostics[0].message;
}

/// Each as its code and place.
std::vector<std::string> mistakes(const std::string& text) {
  const Parsed parsed(text);
  std::vector<std::string> found;
  found.reserve(parsed.diagnostics.size());
  for (const Diagnostic& diagnostic : parsed.diagnostics) {
    found.push_back(code_text(diagnostic.code) +
                    parsed.sources.location(diagnostic.span).substr(5));
  }
  return found;
}

std::string rendered(const std::string& text, bool colour = false) {
  const Parsed parsed(text);
  return render(parsed.diagnostics.at(0), parsed.sources, colour);
}

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(Parser, OperatorsBindByTheirLevel) {
  EXPECT_EQ(outline("a || b && c == d < e + f * g"), "(|| a (&& b (== c (< d (+ e (* f g))))))");
  EXPECT_EQ(outline("a - b - c"), "(- (- a b) c)");
  EXPECT_EQ(outline("-2 ^ 3 ^ -4"), "(- (^ 2 (^ 3 (- 4))))");
  EXPECT_EQ(outline("!x not in xs"), "(in! (! x) xs)");
  EXPECT_EQ(outline("if c then 1 else 2 + 3"), "(c 1 (+ 2 3))");
}

TEST(Parser, APathIsFlat) { EXPECT_EQ(outline(R"(a.select?."b c"[0])"), "(a select b c! (0))"); }

TEST(Parser, ArmsGoToTheInnermostOpenWhen) {
  EXPECT_EQ(outline("when a is X -> when b is Y -> 1; Z(z) -> 2"), "(a (X (b (Y 1) (Z 2 z))))");
  EXPECT_EQ(outline("when a is X -> when b is otherwise -> 1; T.Z -> 2"),
            "(a (X (b (otherwise! 1))) (Z 2 T))");
  EXPECT_EQ(Parsed("f(a) = when a is X -> 1; g(b) = 2; f(1)").tree.declarations.size(), 2);
}

TEST(Parser, SoftKeywordsAreAlsoNames) {
  EXPECT_EQ(outline("foreach group in order(limit) select distinct"),
            "((group (order limit)) (distinct))");
  EXPECT_EQ(outline("foreach a in b select distinct (a) order by desc desc limit 1"),
            "((a b) (! (a) (! desc)) (1))");
}

TEST(Parser, SplitsTheClosingAngleFromAnEqualsSign) {
  EXPECT_THAT(mistakes("xs: List<List<Integer>>= []; xs"), IsEmpty());
  EXPECT_EQ(outline("null:List<Bool>==x"), "(== ((List Bool)) x)");
}

TEST(Lexer, ReadsTheTextOfLiterals) {
  EXPECT_EQ(outline(R"("a\t\"\\ \w \u00e9")"), "a\t\"\\ \\w \u00e9");
  EXPECT_EQ(outline("\"\"\"\r\n a\\n // b\r\n\"\"\""), " a\\n // b\n");
  EXPECT_EQ(outline("\"\"\"csv files\"\"\""), "csv files");
  EXPECT_EQ(outline("\"\"\"csv \r\nq\r\n\"a\"\"\"\r\n  \"\"\""), "\nq\n\"a\"\"\"\n  ");
  EXPECT_EQ(outline("re`\\s/*`"), "\\s/*");
}

TEST(Lexer, NamesEachMistakeOnce) {
  EXPECT_THAT(mistakes("[1] /* open"), ElementsAre("S002:1:5"));
  EXPECT_THAT(mistakes("['a b', \u201cc\u201d]"), ElementsAre("S001:1:2", "S001:1:9"));
  EXPECT_THAT(mistakes("[10.0.0.1]"), ElementsAre("S003:1:2"));
  EXPECT_THAT(mistakes(R"(["\ud800"])"), ElementsAre("S004:1:2"));
  EXPECT_THAT(rendered("a\u00a0+ b"), HasSubstr("a no-break space"));
}

TEST(Recovery, FindsAMistakeInEachDeclarationQualifierAndElement) {
  EXPECT_THAT(mistakes("a = 1 +;\n"
                       "b = 2\n"
                       "foreach x in (1 2)\n"
                       "where x = 1\n"
                       "let y = foreach z in x select z\n"
                       "select {p: , q: null, r: f(*)}"),
              ElementsAre("S005:1:8", "S005:2:5", "S005:3:17", "S005:4:9", "S006:5:9", "S005:6:12",
                          "S007:6:17", "S005:6:28"));
}

TEST(Recovery, EndsOnEveryPrefixAndSuffixOfAQuery) {
  const std::string query =
      "import \"m\"; @query f(a: {b: List<T>}) = foreach x in [a?.b[0], (1)] group x as g by 1 "
      "as k select {g, w: when k is A(v) -> if v then `p` else 2.5; otherwise -> -1} limit 1;";
  ASSERT_THAT(mistakes(query), IsEmpty());
  for (size_t cut = query.find('(') + 1; cut < query.size(); ++cut) {
    EXPECT_THAT(mistakes(query.substr(0, cut)), testing::Not(IsEmpty())) << cut;
    EXPECT_FALSE(Parsed(query.substr(cut)).refused) << cut;
  }
}

TEST(Limits, RefuseDeepNestingAndLongChains) {
  constexpr size_t kMany = 100'000;
  for (const std::string& text :
       {repeated("(", kMany), repeated("[{a:", kMany), repeated("-", kMany) + "1",
        "1" + repeated("+1", kMany), "a" + repeated(".b", kMany),
        repeated("if a then b else ", kMany), "null:" + repeated("List<", kMany),
        repeated("foreach a in b ", kMany) + "select a", "2" + repeated("^2", kMany)}) {
    EXPECT_THAT(mistakes(text), ElementsAre(testing::StartsWith("L001"))) << text.substr(0, 20);
  }
  EXPECT_THAT(mistakes(repeated("(", 999) + "1" + repeated(")", 999)), IsEmpty());
  EXPECT_THAT(mistakes("[" + repeated("1,", kMany) + "]"), IsEmpty());
}

TEST(Limits, StopAfterManyErrors) {
  const Parsed parsed(repeated("a = ;\n", 1000));
  EXPECT_EQ(parsed.diagnostics.size(), Diagnostics::kMostErrors + 1);
  EXPECT_EQ(parsed.diagnostics.back().code, Code::kTooManyErrors);
}

TEST(Render, ShowsTheLineAndUnderlinesThePlace) {
  EXPECT_EQ(rendered("foreach x in xs\r\n\twehre x select x\r\n"),
            "error[S005]: expected `select` or another qualifier, found `wehre`\n"
            " --> q.nqe:2:2\n"
            "2 |  wehre x select x\n"
            "  |  ^^^^^ did you mean `where`?\n");
}

TEST(Render, CountsCharactersForTheColumnAndWidthForTheMark) {
  EXPECT_THAT(rendered("[\"東京\" 1]"), HasSubstr("q.nqe:1:7\n1 | [\"東京\" 1]\n  |         ^\n"));
}

TEST(Render, KeepsControlCharactersFromTheTerminal) {
  EXPECT_THAT(rendered("[\"\x1b[2J\" \x07]"), testing::Not(testing::ContainsRegex("[\x1b\x07]")));
  EXPECT_THAT(rendered("[1 2]", true), HasSubstr("\x1b[1;31merror[S005]\x1b[0m"));
}

TEST(Render, ShowsOnlyPartOfAVeryLongLine) {
  EXPECT_LT(rendered("[" + repeated("1,", 5000) + "*" + repeated(",1", 5000) + "]").size(), 500);
}

TEST(NearestName, ForgivesSlipsButNotOtherWords) {
  const auto nearest = [](std::string_view written) {
    NearestName search(written);
    for (const auto* name : {"name", "interfaces", "osVersion", "os"}) search.consider(name);
    return search.best();
  };
  EXPECT_EQ(nearest("nmae"), "name");
  EXPECT_EQ(nearest("Interface"), "interfaces");
  EXPECT_EQ(nearest("version"), "osVersion");
  EXPECT_EQ(nearest("vendor"), "");
}

TEST(DocComment, GivesTheTagsOfTheFirstOne) {
  const Parsed parsed(
      "/* no */ /**/ /** Before.\r\n * @intent Find it \r\n * @description One\n *   two a@b\n"
      " * @contract-version 2 */ /** @intent later */ []");
  const DocComment doc = first_doc_comment(parsed.sources[0]);
  EXPECT_EQ(doc.text, "Before.");
  EXPECT_EQ(doc.tag("intent"), "Find it");
  EXPECT_EQ(doc.tag("description"), "One\ntwo a@b");
  EXPECT_EQ(doc.tag("contract-version"), "2");
  EXPECT_EQ(doc.tag("absent"), "");
}

}  // namespace
}  // namespace trawl::syntax
