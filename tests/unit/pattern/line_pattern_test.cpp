#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "pattern/block_pattern.h"
#include "pattern/config_tree.h"
#include "value/text_form.h"

namespace trawl::pattern {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// The captures as `toString` writes them.
std::string match(std::string_view body, std::string_view text) {
  TypePool types;
  Arena arena;
  LinePattern::Scratch scratch;
  const CompiledLiteral literal = compile_line_pattern(body, types);
  const LinePattern& pattern = block_pattern_of(box(literal.matcher.get(), 0)).lines()[0].pattern;
  return to_text(no_snapshot(), literal.captures, pattern.match(text, scratch, {arena}));
}

std::string mistake(std::string_view body, decltype(compile_regex) compile = compile_line_pattern) {
  TypePool types;
  try {
    compile(body, types);
  } catch (const SyntaxError& error) {
    return std::to_string(error.offset) + ": " + error.message;
  }
  return "none";
}

std::string repeat(std::string_view text, size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

TEST(LinePattern, MatchesWholeTokensFromTheStart) {
  EXPECT_EQ(match("ip http", " ip \t http server"), "{}");
  EXPECT_EQ(match("ip http", "ip https"), "null");
  EXPECT_EQ(match("ip http", "no ip http"), "null");
  EXPECT_EQ(match("", "anything"), "{}");
  EXPECT_EQ(match("Vlan{n:number}", "Vlan 10"), "{n: 10}");
  EXPECT_EQ(match(R"(a|b} {"{" "\u0060"} {eof})", "a|b} { `  "), "{}");
}

TEST(LinePattern, ConvertsEachKind) {
  EXPECT_EQ(match("{a:number b:float c:ipv4Subnet d:ipv6Address e:macAddress f:json}",
                  R"(-007 2 10.0.0.7/24 FE80::1 0050.56AB.0001  {"a": [1, 2]} )"),
            "{a: -7, b: 2.0, c: 10.0.0.7/24, d: fe80::1, e: 00:50:56:ab:00:01, "
            R"(f: {"a": [1, 2]}})");
  for (const char* text : {"1.", ".5", "1e3", "inf", "+1", "-"}) {
    EXPECT_EQ(match("{float}", text), "null") << text;
  }
  EXPECT_EQ(match("{number}", "9223372036854775808"), "null");
  EXPECT_EQ(match("{number}", "-9223372036854775808"), "-9223372036854775808");
  EXPECT_EQ(match("{ipv6Address}", "10.0.0.1"), "null");
  EXPECT_EQ(match("{ipv4Address}", "::ffff:10.0.0.1"), "null");
  EXPECT_EQ(match("{json}", "{} {}"), "null");
}

TEST(LinePattern, GivesABareValueForOneKindOrRepetition) {
  EXPECT_EQ(match(R"(mtu {"is" number !string})", "mtu is 9000"), "9000");
  EXPECT_EQ(match(R"({("," number)+})", ", 1 , 2"), "[1, 2]");
  EXPECT_EQ(match("{number?}", "1"), "{}");
  EXPECT_EQ(match(R"({("a" number)})", "a 1"), "{}");
  EXPECT_EQ(match("{number} {number}", "1 2"), "{}");
}

TEST(LinePattern, ShapesNamedValues) {
  EXPECT_EQ(match(R"({v:("vrf" string)?} {h:string})", "h1"), "{v: null, h: h1}");
  EXPECT_EQ(match("{t:(number string)}", "3   days"), "{t: 3 days}");
  EXPECT_EQ(match(R"({t:"admin  down"})", "admin\tdown"), "{t: admin down}");
  EXPECT_EQ(match("{p:(number | string)}", "www"), "{p: {left: null, right: www}}");
  EXPECT_EQ(match("{a:(b:string)}", "x"), "{a: {b: x}}");
  EXPECT_EQ(match("{kv:(k:string n:number)*}", "a 1 b 2 c"), "{kv: [{k: a, n: 1}, {k: b, n: 2}]}");
  EXPECT_EQ(match(R"({n:number | "any" | s:string} {z:string})", "any z"),
            "{left: null, right: {left: {}, right: null}, z: z}");
}

TEST(LinePattern, MarksOnlyFieldsThatMayBeNull) {
  TypePool types;
  const TypeRef type =
      compile_line_pattern(R"({a:string b:number? c:("x" number?) d:("x"|"y")})", types).captures;
  std::vector<bool> nullable;
  nullable.reserve(type->fields.size());
  for (const Field& field : type->fields) nullable.push_back(field.nullable);
  EXPECT_THAT(nullable, testing::ElementsAre(false, true, true, false));
  EXPECT_FALSE(compile_line_pattern("{number*}", types).captures->nullable_elements);
  const TypeRef lists = compile_line_pattern(R"({x:(number+ | ("x" number?)*)})", types).captures;
  EXPECT_TRUE(lists->fields[0].type->nullable_elements);
}

TEST(LinePattern, ARoundWithoutTokensEndsARepetition) {
  EXPECT_EQ(match(R"({x:(empty | "a")*})", "a a"), "{x: []}");
  EXPECT_EQ(match(R"({x:(empty | "a")*} b)", "a a b"), "{x: [a, a]}");
  EXPECT_EQ(match(R"({("a"?)+})", "b"), "null");
}

TEST(LinePattern, SurvivesLongLinesAndAmbiguity) {
  const std::string line = repeat("a ", 100'000);
  EXPECT_EQ(match("{((string*)*)+} z", line), "null");
  EXPECT_EQ(match(R"({(!(string* "z") string)* last:string})", line), "{last: a}");
  EXPECT_EQ(match(repeat("{string?} ", 60) + "z", repeat("a ", 60)), "null");
}

TEST(LinePattern, PlacesMistakes) {
  EXPECT_THAT(mistake("a {x:word}"), StartsWith("5: `word` is not a kind"));
  EXPECT_EQ(mistake("a {x:string"), "2: this `{` has no `}`");
  EXPECT_EQ(mistake("{(string}"), "1: this `(` has no `)`");
  EXPECT_EQ(mistake(R"({"a})"), "1: this string has no closing quote");
  EXPECT_EQ(mistake("{x:string} {x:string}"), "12: the field `x` is captured twice");
  EXPECT_THAT(mistake("{a:number | empty} {b:number | empty}"), StartsWith("20: the field `left`"));
  EXPECT_THAT(mistake("{!(x:number)}"), StartsWith("3: nothing under `!`"));
  EXPECT_THAT(mistake("{(x:string)*}"), StartsWith("2: `x` is repeated"));
  EXPECT_THAT(mistake("{x:eof}"), HasSubstr("cannot be named"));
  EXPECT_THAT(mistake("{(empty | eof)*}"), HasSubstr("cannot be repeated"));
  EXPECT_THAT(mistake("{}"), StartsWith("1: expected"));
  EXPECT_THAT(mistake("{" + repeat("(", 100'000)), HasSubstr("cannot nest"));
  EXPECT_THAT(mistake("{" + repeat("!", 100'000)), HasSubstr("cannot nest"));
  EXPECT_THAT(mistake("\na {n:string}\n  b {n:string}", compile_block_pattern), StartsWith("19: "));
  EXPECT_THAT(mistake(" \n ", compile_block_pattern), HasSubstr("at least one line"));
}

/// A random term, with a matcher that follows the rules word for word and remembers nothing.
struct Model {
  using Next = std::function<bool(size_t)>;

  std::string text;
  std::function<bool(const std::string& tokens, size_t at, const Next& next)> run;
};

bool run_rounds(const Model& body, const std::string& tokens, size_t at, bool enough,
                const Model::Next& next) {
  const auto after_round = [&](size_t end) {
    return end == at ? enough && next(at) : run_rounds(body, tokens, end, true, next);
  };
  return body.run(tokens, at, after_round) || (enough && next(at));
}

Model random_model(std::mt19937& random, int depth) {
  using Tokens = const std::string&;
  using Next = const Model::Next&;
  if (depth == 0) {
    const char token = "ab."[random() % 3];
    return {token == '.' ? "string" : std::string{'"', token, '"'},
            [=](Tokens t, size_t at, Next k) {
              return at < t.size() && (token == '.' || t[at] == token) && k(at + 1);
            }};
  }
  const Model p = random_model(random, static_cast<int>(random() % depth));
  const Model q = random_model(random, depth - 1);
  switch (const auto form = random() % 7) {
    case 0:
      return {"(" + p.text + " " + q.text + ")", [=](Tokens t, size_t at, Next k) {
                return p.run(t, at, [&](size_t end) { return q.run(t, end, k); });
              }};
    case 1:
      return {"(" + p.text + "|" + q.text + ")",
              [=](Tokens t, size_t at, Next k) { return p.run(t, at, k) || q.run(t, at, k); }};
    case 2:
      return {"(" + q.text + "?)",
              [=](Tokens t, size_t at, Next k) { return q.run(t, at, k) || k(at); }};
    case 3:
      return {"(empty|" + q.text + ")",
              [=](Tokens t, size_t at, Next k) { return k(at) || q.run(t, at, k); }};
    case 4:
      return {"(!" + q.text + " " + p.text + ")", [=](Tokens t, size_t at, Next k) {
                return !q.run(t, at, [](size_t) { return true; }) && p.run(t, at, k);
              }};
    default:
      return {"(" + q.text + (form == 5 ? "*)" : "+)"),
              [=](Tokens t, size_t at, Next k) { return run_rounds(q, t, at, form == 5, k); }};
  }
}

TEST(LinePattern, StopsWhereANaiveMatcherDoes) {
  std::mt19937 random(1);
  for (int i = 0; i < 4000; ++i) {
    const Model model = random_model(random, 4);
    std::string tokens;
    std::string line;
    for (auto size = random() % 6; size > 0; --size) {
      tokens += "ab"[random() % 2];
      (line += tokens.back()) += ' ';
    }
    std::string expected = "null";
    model.run(tokens, 0, [&](size_t end) {
      if (end == tokens.size()) return false;
      const std::string rest = repeat(", x", tokens.size() - end).substr(2);
      expected = "{rest: [" + rest + "]}";
      return true;
    });
    std::string actual = match("{" + model.text + " rest:string+}", line);
    std::ranges::replace_if(actual, [](char c) { return c == 'a' || c == 'b'; }, 'x');
    ASSERT_EQ(actual, expected) << model.text << " on " << line;
  }
}

/// Each line as its number, a dot for each ancestor, and its text.
std::string outline(std::string_view os, std::string_view text) {
  std::string result;
  for (const TreeLine& line : read_tree_lines(config_style(os), text)) {
    result += std::to_string(line.number) + repeat(".", line.depth) + std::string(line.text) + "|";
  }
  return result;
}

TEST(ConfigTree, NestsByIndentAndDropsComments) {
  EXPECT_EQ(outline("IOS", "  a\r\n!\n     b  c \n\n! x\n   d\n\te\nf"), "0a|2.b  c|5.d|6e|7f|");
  EXPECT_EQ(outline("LINUX", "!\n# a {"), "0!|1# a {|");
  EXPECT_EQ(outline("JUNOS", "# x\na {\n  b; \n  {\n  c {\n    d;;\n  }\n}"), "1a|2.b|4.c|5..d;|");
}

TEST(ConfigTree, KeepsBannerBodiesVerbatim) {
  EXPECT_EQ(outline("IOS", "banner motd ^C\n! a\n\n  b ^C c\nd"),
            "0banner motd ^C|1.! a|2.|3.b|4d|");
  EXPECT_EQ(outline("NXOS", "banner exec #a#\nb\nbanner motd\nc"),
            "0banner exec #a#|1b|2banner motd|3c|");
  EXPECT_EQ(outline("IOS_XR", "banner motd \u00e9\n\u00e8\n\u00e9\nb"),
            "0banner motd \u00e9|1.\u00e8|3b|");
  EXPECT_EQ(outline("IOS", "a\n banner motd #\nb"), "0a|1.banner motd #|2b|");
  EXPECT_EQ(outline("IOS", "banner motd #\n\na\n\n\n"), "0banner motd #|1.|2.a|");
  EXPECT_EQ(outline("ARISTA_EOS", "banner login\nEOF x\nEOF\nb"), "0banner login|1.EOF x|3b|");
  EXPECT_EQ(outline("ASA", "banner motd #\nb"), "0banner motd #|1b|");
}

TEST(ConfigTree, RefusesDeepNesting) {
  std::string text;
  for (size_t i = 0; i < kDeepestConfig; ++i) text += repeat(" ", i) + "a\n";
  EXPECT_EQ(read_tree_lines(ConfigStyle::kPlain, text).back().depth, kDeepestConfig - 1);
  EXPECT_THAT([&] { read_tree_lines(ConfigStyle::kPlain, text + repeat(" ", 200) + "a"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("line 101")));
}

}  // namespace
}  // namespace trawl::pattern
