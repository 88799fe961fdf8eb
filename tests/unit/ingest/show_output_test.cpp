#include "ingest/show_output.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "base/blanks.h"
#include "ingest/show/row_pattern.h"
#include "ingest/show/values.h"
#include "model_lines.h"

namespace trawl::ingest {
namespace {

/// A case of a file in show_cases/:
///
///   == OS: what it is about
///   -- a command
///   its output, and more commands
///   -- gives
///   the lines of model_lines(), and `line N: reason` for each report, in any order
struct Case {
  std::string title;
  std::vector<Capture> captures;
  std::vector<std::string> expected;
};

void read_cases(const std::filesystem::path& path, std::vector<Case>& cases) {
  std::ifstream file(path);
  bool giving = false;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("== ")) {
      cases.push_back({.title = line.substr(3)});
    } else if (line.starts_with("-- ")) {
      giving = line == "-- gives";
      if (!giving) cases.back().captures.push_back({.command = line.substr(3)});
    } else if (!giving) {
      cases.back().captures.back().text += line + '\n';
    } else if (!line.empty()) {
      cases.back().expected.push_back(line);
    }
  }
}

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  for (const auto& file : std::filesystem::directory_iterator("tests/unit/ingest/show_cases")) {
    read_cases(file.path(), cases);
  }
  return cases;
}

std::vector<std::string> result_of(const Case& test) {
  const std::string os = test.title.substr(0, test.title.find(':'));
  DeviceModel model{.os = os};
  std::vector<Note> notes;
  read_show_output({.name = "r1", .os = os, .captures = test.captures}, Scope::kEverything, model,
                   notes);
  std::vector<std::string> lines = model_lines(model);
  for (const Note& note : notes)
    lines.push_back("line " + std::to_string(note.line) + ": " + note.reason);
  return lines;
}

TEST(ShowOutput, GivesWhatEachCaseSays) {
  const std::vector<Case> cases = all_cases();
  ASSERT_FALSE(cases.empty());
  for (const Case& test : cases) {
    EXPECT_THAT(result_of(test), testing::UnorderedElementsAreArray(test.expected)) << test.title;
  }
}

TEST(ShowOutput, BlanksAtTheEndsOfLinesChangeNothing) {
  for (Case& test : all_cases()) {
    const std::vector<std::string> plain = result_of(test);
    for (Capture& capture : test.captures) {
      std::string padded;
      for (std::string_view rest = capture.text; !rest.empty();)
        padded.append(take_line(rest)) += " \t\n";
      capture.text = padded;
    }
    EXPECT_EQ(result_of(test), plain) << test.title;
  }
}

TEST(ShowOutput, MayBeCutOff) {
  for (const Case& whole : all_cases()) {
    for (Capture capture : whole.captures) {
      while (!capture.text.empty()) {
        constexpr size_t kStride = 7;
        capture.text.resize(capture.text.size() - std::min(kStride, capture.text.size()));
        ASSERT_NO_THROW(result_of({.title = whole.title, .captures = {capture}})) << capture.text;
      }
    }
  }
}

TEST(ShowValues, Durations) {
  EXPECT_EQ(show::parse_duration("1 year, 2 weeks, 3 minutes"), 379 * 86400 + 180);
  EXPECT_EQ(show::parse_duration("1d 02:03:04"), 86400 + 7384);
  EXPECT_EQ(show::parse_duration("P1MT1M"), 30 * 86400 + 60);
  EXPECT_EQ(show::parse_duration("never"), std::nullopt);
  EXPECT_EQ(show::parse_duration("99999999999999999999 years"), std::nullopt);
}

TEST(ShowValues, Speeds) {
  EXPECT_EQ(show::parse_speed("2.5Gb/s"), 2500);
  EXPECT_EQ(show::parse_speed("a-100"), 100);
  EXPECT_EQ(show::parse_speed("0Kb/s"), std::nullopt);
  EXPECT_EQ(show::parse_speed("auto"), std::nullopt);
}

TEST(RowPattern, GivesUpOnAMatchThatWouldTakeLong) {
  const show::RowPattern pattern("~a~a~a~a~a~ab");
  show::TakenList taken;
  EXPECT_TRUE(pattern.matches({"aaaaaab", 0, {}}, taken));
  EXPECT_FALSE(pattern.matches({std::string(5000, 'a'), 0, {}}, taken));
}

}  // namespace
}  // namespace trawl::ingest
