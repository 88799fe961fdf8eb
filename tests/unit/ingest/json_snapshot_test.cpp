#include <gmock/gmock.h>

#include "device_text.h"
#include "ingest/line_chunks.h"
#include "support/failure_of.h"
#include "support/scratch_folder.h"

namespace trawl::ingest {
namespace {

using testing::ElementsAre;

using testing::HasSubstr;

std::string device(const std::string& name, const std::string& more = "") {
  return R"({"name": ")" + name + R"(", "snapshotInfo": {"result": "completed"})" + more + "}";
}

std::string mistake_in(const std::string& devices, const std::string& network = "{}") {
  return failure_of([&] { open_json(devices, network); });
}

TEST(JsonSnapshot, AcceptsFilesAsEditorsSaveThem) {
  const std::string text = device("b") + "\r\n\r\n  \n" + device("a");
  std::string utf16 = "\xff\xfe";
  for (const char c : text) (utf16 += c) += '\0';
  for (const std::string& saved : {text, "\xef\xbb\xbf" + text, utf16}) {
    EXPECT_THAT(texts_at(open_json(saved, "\xef\xbb\xbf{}"), "devices.name"),
                ElementsAre("a", "b"));
  }
  EXPECT_EQ(open_json("").snapshot->summary().devices, 0);
}

TEST(JsonSnapshot, MistakesNameTheFileLineAndField) {
  EXPECT_EQ(mistake_in(device("a") + "\n\n" + device("b", R"(, "tagNames": ["x", 5])")),
            "devices.jsonl:3: tagNames[1]: expected String, found 5");
  EXPECT_EQ(mistake_in(device("a") + "\n" + device("b") + "\n" + device("a")),
            "devices.jsonl:3: name: the device name a is repeated from line 1");
  EXPECT_THAT(mistake_in("{\"name\": \n"), HasSubstr("devices.jsonl:1: not valid JSON"));
  EXPECT_EQ(
      mistake_in("", "{\"locations\": [\n{\"name\": \"x\", \"id\": \"y\"},\n{\"name\": \"z\"}]}"),
      "network.json:3: locations[1].id: missing: expected String");
  EXPECT_THAT(mistake_in("", R"({"devices": [)" + device("a") + "]}"),
              HasSubstr("devices belong in devices.jsonl"));
}

TEST(JsonSnapshot, LimitsTheNestingOfLines) {
  const auto nested = [](int levels) {
    std::string lines = "[]";
    for (int i = 0; i < levels; ++i) lines.insert(0, R"([{"text": "x", "children": )") += "}]";
    return device("a", R"(, "files": {"config": )" + lines + "}");
  };
  EXPECT_THAT(texts_at(open_json(nested(100)), "devices.files.config").at(0),
              HasSubstr("lineNumber: 99, children: []"));
  EXPECT_EQ(mistake_in(nested(101)),
            "devices.jsonl:1: config lines nest more than 100 levels deep");
}

TEST(JsonSnapshot, ReportsEachUnknownFieldOnce) {
  const std::string rack = R"(, "rack": 4)";
  EXPECT_THAT(
      notes_of(open_json(device("a") + "\n" + device("b", rack) + "\n" + device("c", rack))),
      ElementsAre("devices.jsonl:2: ignored the unknown field Device.rack"));
}

TEST(JsonSnapshot, CountsLinesAcrossChunksAndThreads) {
  std::string text;
  for (int i = 0; i < 9; ++i) text += device(std::to_string(i), std::string(1 << 20, ' ')) + "\n";
  const ScratchFolder folder;
  folder.write("devices.jsonl", text);
  Progress last;
  open_snapshot(folder.path(), {.progress = [&](const Progress& now) { last = now; }});
  EXPECT_EQ(last.devices, 9);
  EXPECT_EQ(last.bytes_read, text.size());
  EXPECT_EQ(last.bytes_in_all, text.size());
  folder.write("devices.jsonl", text + "[]\n" + text + "5\n");
  EXPECT_THAT(failure_of([&] { open_snapshot(folder.path()); }),
              HasSubstr("devices.jsonl:10: expected Device, found an array"));
}

TEST(LineChunks, EachLineIsInOneChunk) {
  for (const std::string text : {"a\nbb\n\n\nccccccccc\nd", "\nab\n"}) {
    const File file = local_files().create_in_memory("lines");
    file.write_at(0, text);
    for (size_t bytes = 1; bytes <= text.size() + 1; ++bytes) {
      const LineChunks chunks(file, 0, bytes);
      std::string joined;
      std::string buffer;
      for (size_t i = 0; i < chunks.count(); ++i) {
        joined += chunks.read(i, buffer);
        ASSERT_TRUE(joined.ends_with('\n') || joined == text);
      }
      ASSERT_EQ(joined, text);
    }
  }
}

TEST(Import, AddsSnapshotsThatOpenByName) {
  const ScratchFolder folder;
  const std::string store = folder / "st@re";
  folder.write("json/devices.jsonl", device("a"));
  import_snapshot(folder / "json", store, "old");
  import_demo(store, "new");
  EXPECT_THAT(texts_at(open_snapshot(store + "@old"), "devices.name"), ElementsAre("a"));
  EXPECT_EQ(open_snapshot(store).snapshot->summary().id, open_demo().snapshot->summary().id);
  EXPECT_THAT(failure_of([&] { open_snapshot(folder / "json@old"); }), HasSubstr("not a store"));
  EXPECT_THAT(failure_of([&] { open_snapshot(folder / "none"); }), HasSubstr("no such file"));
}

TEST(Import, StopsWhenAskedAndLeavesNothing) {
  const ScratchFolder folder;
  StopSignal stop;
  const Options options{.stop = &stop, .progress = [&](const Progress&) { stop.raise(); }};
  EXPECT_EQ(
      failure_of([&] { import_demo(folder / "store", "", options); }, Error::Kind::kCancelled),
      "interrupted");
  EXPECT_THAT(local_files().list(folder.path()), ElementsAre());
}

}  // namespace
}  // namespace trawl::ingest
