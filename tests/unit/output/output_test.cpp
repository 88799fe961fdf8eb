#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/terminal_text.h"
#include "output/sink.h"
#include "value/address.h"
#include "value/catalog.h"
#include "value/text_form.h"

namespace trawl::output {
namespace {

using enum TypeKind;
using testing::HasSubstr;

class Output : public testing::Test {
 protected:
  void add(const std::string& name, TypeRef type, std::vector<Word> words) {
    fields_.push_back({name, type});
    columns_.push_back(std::move(words));
  }

  /// Flags what is plain, as the store does, unless `flagged` is false.
  void add_texts(const std::string& name, const std::vector<std::string>& texts,
                 bool flagged = true) {
    add(name, scalar_type(kString), {});
    for (const std::string& text : texts) {
      columns_.back().push_back(make_bytes(arena_, text, flagged && is_plain_text(text)));
    }
  }

  /// Prints the rows `times` over, a batch each.
  std::string print(Format format, size_t terminal_width = 0, size_t times = 1) {
    std::string text;
    const auto write = [&](std::string_view bytes) {
      text += bytes;
      largest_write_ = std::max(largest_write_, bytes.size());
    };
    const auto sink = make_sink(format, {write, terminal_width});
    sink->begin(types_.record(fields_));
    EXPECT_EQ(text, "");
    std::vector<Vector> vectors;
    vectors.reserve(columns_.size());
    for (const auto& words : columns_) vectors.push_back(Vector::flat(words.data()));
    while (times-- > 0) {
      ByteBuffer encoded;
      sink->encode({no_snapshot(), vectors, columns_[0].size()}, encoded);
      sink->write(encoded.view(), columns_[0].size());
    }
    sink->finish();
    return text;
  }

  void add_sample() {
    const TypeRef status = data_model().find_type("OperStatus");
    add_texts("name", {"eth0", "東京"});
    add("mtu", scalar_type(kInteger), {9000, kNull});
    add("oper", status, {static_cast<Word>(*status->find("UP")), kNull});
    add("ok", scalar_type(kBool), {1, 0});
  }

  Arena arena_;
  TypePool types_;
  std::vector<Field> fields_;
  std::vector<std::vector<Word>> columns_;
  size_t largest_write_ = 0;
};

TEST_F(Output, EachFormat) {
  add_sample();
  const std::string first = R"({"name":"eth0","mtu":9000,"oper":"UP","ok":true})";
  const std::string second = R"({"name":"東京","mtu":null,"oper":null,"ok":false})";
  EXPECT_EQ(print(Format::kCsv), "name,mtu,oper,ok\r\neth0,9000,UP,true\r\n東京,,,false\r\n");
  EXPECT_EQ(print(Format::kJsonLines), first + '\n' + second + '\n');
  EXPECT_EQ(print(Format::kJson, 0, 2),
            "[\n" + first + ",\n" + second + ",\n" + first + ",\n" + second + "\n]\n");
  EXPECT_EQ(print(Format::kMarkdown),
            "| name | mtu | oper | ok |\n"
            "| --- | --: | --- | --- |\n"
            "| eth0 | 9000 | UP | true |\n"
            "| 東京 |  |  | false |\n");
  EXPECT_EQ(print(Format::kTable),
            "name   mtu  oper  ok\n"
            "----  ----  ----  -----\n"
            "eth0  9000  UP    true\n"
            "東京  null  null  false\n");
}

TEST_F(Output, NoRows) {
  add_texts("a", {});
  EXPECT_EQ(print(Format::kCsv, 0, 0), "a\r\n");
  EXPECT_EQ(print(Format::kJson, 0, 0), "[]\n");
  EXPECT_EQ(print(Format::kJsonLines, 0, 0), "");
  EXPECT_EQ(print(Format::kTable, 0, 0), "a\n-\n");
}

TEST_F(Output, CsvQuotesWhatNeedsIt) {
  add_texts("a,b", {"x,y", "say \"hi\"", "two\nlines", "", "back\\slash"});
  add("l", types_.list(scalar_type(kString)), std::vector(5, kNull));
  columns_[1][0] = make_list(arena_, std::span(columns_[0]).first(1));
  EXPECT_EQ(print(Format::kCsv),
            "\"a,b\",l\r\n\"x,y\",\"[\"\"x,y\"\"]\"\r\n\"say \"\"hi\"\"\",\r\n\"two\nlines\",\r\n"
            "\"\",\r\nback\\slash,\r\n");
}

TEST_F(Output, CsvKeepsFormulasAsTextAndNumbersAsNumbers) {
  add_texts("=h", {"=1+1", "+a", "-2+3", "@x", " =a", "\tb", "-3.5"});
  add("n", scalar_type(kInteger), std::vector<Word>(7, -1));
  EXPECT_EQ(
      print(Format::kCsv),
      "'=h,n\r\n'=1+1,-1\r\n'+a,-1\r\n'-2+3,-1\r\n'@x,-1\r\n' =a,-1\r\n'\tb,-1\r\n-3.5,-1\r\n");
}

TEST_F(Output, CsvWritesNoEmptyLineForALoneNull) {
  add("n", scalar_type(kInteger), {kNull});
  EXPECT_EQ(print(Format::kCsv), "n\r\n\"\"\r\n");
}

TEST_F(Output, QuickWritersAgreeWithTheGeneralOne) {
  std::vector<std::string> texts;
  std::vector<Word> numbers;
  std::vector<Word> addresses;
  std::vector<Word> subnets;
  for (int i = 0; i < 600; ++i) {
    texts.push_back(std::string(i / 2, 'a') + (i % 2 == 0 ? "" : "\""));
    numbers.push_back(make_integer(arena_, i < 2 ? INT64_MIN + i : (i - 9) * i * (i % 7)));
    const IpAddress address{i % 50 == 0, static_cast<uint32_t>(i) * 2654435761U};
    addresses.push_back(make_address(arena_, address));
    subnets.push_back(make_subnet(arena_, {address, i % 33}));
  }
  add_texts("flagged", texts);
  add_texts(std::string(70, 'k'), texts, false);
  add("n", scalar_type(kInteger), numbers);
  add("a", scalar_type(kIpAddress), addresses);
  add("s", scalar_type(kIpSubnet), subnets);
  ByteBuffer expected;
  for (size_t row = 0; row < texts.size(); ++row) {
    const NewWords record = allocate_record(arena_, columns_.size());
    for (size_t i = 0; i < columns_.size(); ++i) record.parts[i] = columns_[i][row];
    append_json(no_snapshot(), types_.record(fields_), record.word, expected);
    expected.push_back('\n');
  }
  EXPECT_EQ(print(Format::kJsonLines), expected.view());
}

TEST_F(Output, MarkdownKeepsTextAsText) {
  add_texts("a|b", {"<b>x</b> | *y* _z_ IOS_XE\n[l](u)"});
  EXPECT_EQ(print(Format::kMarkdown),
            "| a\\|b |\n| --- |\n"
            "| &lt;b&gt;x&lt;/b&gt; \\| \\*y\\* \\_z\\_ IOS_XE<br>\\[l\\](u) |\n");
}

TEST_F(Output, ControlCharactersNeverReachATerminal) {
  add_texts("a", {"\x1b[2J\n\u009b\u202e\xff"});
  EXPECT_THAT(print(Format::kTable), HasSubstr(R"(\x1b[2J\n\x9b\u202e\xff)"));
  EXPECT_THAT(print(Format::kCsv, 80), HasSubstr(R"(\x1b[2J\n\x9b\u202e\xff)"));
}

TEST_F(Output, ATableIsCutOnlyOnATerminal) {
  const std::string long_text(500, 'x');
  add_texts("id", {"1", "2"});
  add_texts("text", {long_text, "東京東京東京東京東京東京"});
  EXPECT_THAT(print(Format::kTable), HasSubstr(long_text));
  EXPECT_EQ(print(Format::kTable, 16),
            "id  text\n--  ------------\n1   xxxxxxxxxxx…\n2   東京東京東… \n");
}

TEST_F(Output, TooManyColumnsForATerminalBecomeBlocks) {
  for (const char* name : {"first", "second", "third"}) add_texts(name, {"some long value"});
  EXPECT_EQ(print(Format::kTable, 24),
            "first   some long value\nsecond  some long value\nthird   some long value\n\n");
}

TEST_F(Output, AHugeTableGoesOutInPages) {
  add_texts("text", std::vector(100, std::string(100, 'x')));
  EXPECT_EQ(std::ranges::count(print(Format::kTable, 0, 500), '\n'), 50'002);
  EXPECT_LT(largest_write_, size_t{2} << 20);
}

TEST(TerminalText, MeasuresWideAndCombiningCharacters) {
  EXPECT_EQ(display_width("e\u0301東"), 3);
  EXPECT_EQ(fitting_prefix("a東京", 4), "a東");
}

}  // namespace
}  // namespace trawl::output
