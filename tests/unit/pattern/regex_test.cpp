#include "pattern/regex.h"

#include <gmock/gmock.h>

#include <random>

#include "base/error.h"
#include "base/utf8.h"
#include "pattern/glob.h"
#include "value/text_form.h"

namespace trawl::pattern {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// The captures of a whole match, as `toString` writes them.
std::string match(std::string_view body, std::string_view text) {
  const Regex regex(body, Regex::Captures::kReturned);
  RegexSearch search;
  if (!search.match_whole(regex, text, false) || !search.converts()) return "null";
  TypePool types;
  Arena arena;
  return to_text(no_snapshot(), regex.captures_type(types), search.captures({arena}));
}

/// Each match in angle brackets.
std::string find_all(std::string_view body, std::string_view text) {
  const Regex regex(body, Regex::Captures::kReturned);
  RegexSearch search;
  std::string found;
  for (search.start(regex, text, false); search.find_next();) {
    found += "<" + std::string(*search.group(0)) + ">";
  }
  return found;
}

std::string mistake(std::string_view body) {
  try {
    match(body, "");
  } catch (const SyntaxError& error) {
    return std::to_string(error.offset) + ": " + error.message;
  }
  return "none";
}

TEST(Regex, KnowsLineEnds) {
  EXPECT_EQ(find_all(".+", "a\r\nb\vc"), "<a><b\vc>");
  EXPECT_EQ(find_all("a$", "a\n"), "");
  EXPECT_EQ(find_all("(?m)^.*$", "a\r\n\r\nb\rc"), "<a><><b><c>");
  EXPECT_EQ(find_all(R"(\R)", "\r\n\n\r\u2028"), "<\r\n><\n><\r><\u2028>");
  EXPECT_EQ(match(R"(\R\R)", "\r\n"), "null");
}

TEST(Regex, ClassesAreAsciiButCharactersAreNot) {
  EXPECT_EQ(find_all(R"(\w+)", "Z\u00fcrich_1"), "<Z><rich_1>");
  EXPECT_EQ(find_all(R"([^\W\d]+|\s)", "a1\v"), "<a><\v>");
  EXPECT_EQ(find_all(".", "\u00fc\U0001F600"), "<\u00fc><\U0001F600>");
  EXPECT_EQ(find_all(R"(\xfc\u00fc\x{fc})", "\u00fc\u00fc\u00fc"), "<\u00fc\u00fc\u00fc>");
  EXPECT_EQ(find_all("x*", "\u00fc"), "<><>");
  EXPECT_EQ(find_all("[]a-]+|[[:digit:]]", "]-a 7"), "<]-a><7>");
  EXPECT_EQ(find_all(R"([\w-.]+|[^\s\S])", "a-b.c"), "<a-b.c>");
  EXPECT_EQ(find_all(R"(a{,2}|\Q.*\E)", "a{,2} .*"), "<a{,2}><.*>");
}

TEST(Regex, FlagsHoldToTheEndOfTheirGroup) {
  EXPECT_EQ(find_all("(?:a(?i)b|c)d", "aBd Cd ABd cD"), "<aBd><Cd>");
  EXPECT_EQ(find_all("(?i)[^a](?-i:b)", "Ab xb xB"), "<xb>");
  EXPECT_EQ(find_all(R"((?i)(a)\1)", "aA"), "<aA>");
  EXPECT_EQ(find_all("(?<=a|bc)x(?!y)", "axy bcx"), "<x>");
}

TEST(Regex, CapturesByNameNumberAndType) {
  EXPECT_EQ(match(R"((?<n:Integer>\d+)(x)?(?<s:IpSubnet>/.*)?)", "007"),
            "{n: 7, 2: null, s: null}");
  EXPECT_EQ(match(R"((?:(?<n>a)|(?<n>b))+)", "ba"), "{n: a}");
  EXPECT_EQ(match(R"((?:(?<n>a)|(?<n>b))+)", "ab"), "{n: b}");
  EXPECT_EQ(match(R"((?<n:Float>.*))", "1e5"), "null");
  TypePool types;
  std::vector<bool> nullable;
  for (const Field& field :
       compile_regex("(a)(b)*(?:(?<n>c)|(?<n>d)(e))(?!(f))", types).captures->fields) {
    nullable.push_back(field.nullable);
  }
  EXPECT_THAT(nullable, testing::ElementsAre(false, true, false, true, true));
}

TEST(Regex, PlacesMistakes) {
  EXPECT_EQ(mistake("a(b"), "1: this `(` has no `)`");
  EXPECT_EQ(mistake("a)"), "1: this `)` has no `(`");
  EXPECT_EQ(mistake("a[b"), "1: this `[` has no `]`");
  EXPECT_EQ(mistake("a**"), "2: there is nothing here to repeat");
  EXPECT_EQ(mistake("[z-a]"), "1: this range runs backwards");
  EXPECT_THAT(mistake("a\\"), StartsWith("1: "));
  EXPECT_THAT(mistake("a{2,1}"), StartsWith("1: "));
  EXPECT_THAT(mistake("a{99999999999}"), StartsWith("1: a count"));
  EXPECT_THAT(mistake(R"(\x{)"), StartsWith("0: this escape"));
  EXPECT_THAT(mistake(R"((a)\2)"), StartsWith("3: there is no such group"));
  EXPECT_THAT(mistake("(?<n>a|(?<n>b))"), StartsWith("7: `n` may be used again only"));
  EXPECT_THAT(mistake("(?<n>a)|(?<n:Integer>b)"), StartsWith("8: `n` has another type"));
  EXPECT_THAT(mistake("(?<n:Json>a)"), HasSubstr("cannot have the type `Json`"));
  EXPECT_THAT(mistake("(?<=a+)b"), HasSubstr("lookbehind"));
  EXPECT_THAT(mistake(std::string(100'000, '(')), HasSubstr("cannot nest"));
}

TEST(Regex, DoesNotExplode) {
  std::string output;
  for (int i = 0; i < 20'000; ++i) output += "  some line \r\n";
  EXPECT_EQ(find_all(R"((?:\s*[^\r\n]*\R)*?end)", output), "");
  EXPECT_EQ(find_all(R"((?:\s*[^\r\n]*\R)*?end)", output + "end").size(), output.size() + 5);
  EXPECT_EQ(find_all("(?:a+)+[bc]", std::string(200, 'a')), "");
  EXPECT_EQ(match("(?=a)(?:(a)|b)*", std::string(100'000, 'a')), "{1: a}");
  EXPECT_EQ(match("a{2000}", std::string(2000, 'a')), "{}");
  EXPECT_THROW(find_all(R"((?=a)(?:a+)+[bc]a)", std::string(200, 'a')), Error);
}

TEST(Regex, TakesMoreAlternativesThanTheBacktrackerCan) {
  std::string names = "none";
  for (int i = 0; i < 10'000; ++i) names += "|host" + std::to_string(i);
  EXPECT_EQ(find_all("(?:" + names + ")$", "a host9999"), "<host9999>");
}

TEST(Regex, TreatsStrayBytesAsCharacters) {
  EXPECT_EQ(find_all("a.b",
                     "a\xff"
                     "b a\xc3"),
            "<a\xff"
            "b>");
  EXPECT_EQ(match("(?s).*", std::string(5000, '\x80') + "\xf0\x9f"), "{}");
}

std::string pick(std::mt19937& random, std::initializer_list<const char*> options) {
  return options.begin()[random() % options.size()];
}

std::string random_text(std::mt19937& random, std::initializer_list<const char*> alphabet) {
  std::string text;
  for (auto size = random() % 7; size > 0; --size) text += pick(random, alphabet);
  return text;
}

/// The engines treat a round that matches nothing differently, so no loop has such a body.
std::string random_regex(std::mt19937& random, int depth) {
  if (depth == 0) {
    return pick(random, {"a", "b", ".", "(?s:.)", "\\R", "\\r", "\\n", "\\s", "[^a]", "\u00e9", "^",
                         "$", "(?m:^)", "(?m:$)", "\\b", "\\B", "(?i:A)", ""});
  }
  const std::string part = random_regex(random, depth - 1);
  switch (random() % 5) {
    case 0: return "(?:" + part + "|" + random_regex(random, depth - 1) + ")";
    case 1: return "(" + part + ")";
    case 2:
      if (facts_of(parse_regex(part).root).shortest == 0) return "(?:" + part + ")?";
      return "(?:" + part + ")" + pick(random, {"*", "+", "*?", "+?", "??", "{2}", "{1,2}?"});
    default: return part + random_regex(random, depth - 1);
  }
}

std::string describe(Outcome outcome, const std::vector<GroupSpan>& groups) {
  if (outcome != Outcome::kMatch) return outcome == Outcome::kNoMatch ? "no match" : "gave up";
  std::string text;
  for (const auto [start, end] : groups)
    text += std::to_string(start) + "-" + std::to_string(end) + " ";
  return text;
}

TEST(Regex, BothEnginesAndTheQuickRejectionAgree) {
  std::mt19937 random(2);
  BacktrackingEngine::Scratch scratch;
  LinearEngine::Subject subject;
  for (int i = 0; i < 3000; ++i) {
    const std::string body = random_regex(random, 3);
    const RegexSyntax syntax = parse_regex(body);
    const BacktrackingEngine backtracking(syntax.root);
    const LinearEngine linear(syntax.root);
    std::vector<GroupSpan> groups(syntax.groups + 1);
    for (int j = 0; j < 20; ++j) {
      const std::string text = random_text(random, {"a", "b", "\r", "\n", "\r\n", "\u00e9", " "});
      const Anchoring anchoring = j % 2 == 0 ? Anchoring::kWhole : Anchoring::kSearch;
      const size_t from = j % 2 == 0 ? 0 : skip_characters(text, 0, random() % 3);
      const Outcome outcome = backtracking.match(text, from, anchoring, 1'000'000, groups, scratch);
      const std::string expected = describe(outcome, groups);
      subject.reset(text);
      ASSERT_EQ(describe(linear.match(subject, from, anchoring, groups), groups), expected)
          << body << " on " << testing::PrintToString(text) << " from " << from;
      if (outcome != Outcome::kMatch || anchoring != Anchoring::kWhole) continue;
      ASSERT_TRUE(facts_of(syntax.root).may_match_whole(text)) << body << " on " << text;
    }
  }
}

bool fits_naively(std::string_view text, std::string_view glob) {
  if (glob.empty()) return text.empty();
  if (glob[0] == '*' && fits_naively(text, glob.substr(1))) return true;
  if (text.empty()) return false;
  const std::string_view rest = text.substr(next_character(text, 0));
  if (glob[0] == '*') return fits_naively(rest, glob);
  if (glob[0] == '?') return fits_naively(rest, glob.substr(1));
  return glob[0] == text[0] && fits_naively(text.substr(1), glob.substr(1));
}

std::pair<size_t, size_t> find_naively(std::string_view text, std::string_view glob) {
  for (size_t start = 0; start < text.size(); start = next_character(text, start)) {
    for (size_t end = text.size(); end > start; --end) {
      if (end < text.size() && is_continuation(text[end])) continue;
      if (fits_naively(text.substr(start, end - start), glob)) return {start, end};
    }
  }
  return {0, 0};
}

TEST(Glob, AgreesWithANaiveMatcher) {
  std::mt19937 random(3);
  for (int i = 0; i < 50'000; ++i) {
    const std::string text = random_text(random, {"a", "a", "\n", "\u00e9"});
    const std::string glob = random_text(random, {"a", "*", "*", "?", "\u00e9"});
    ASSERT_EQ(fits_glob(text, glob), fits_naively(text, glob)) << glob << " on " << text;
    const GlobFit fit = find_glob(text, glob).value_or(GlobFit{0, 0});
    ASSERT_EQ(std::pair(fit.start, fit.end), find_naively(text, glob)) << glob << " in " << text;
  }
}

}  // namespace
}  // namespace trawl::pattern
