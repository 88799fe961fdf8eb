#include <gmock/gmock.h>

#include "base/hash.h"
#include "random_network.h"
#include "store/column_tree.h"
#include "store/format.h"
#include "support/failure_of.h"
#include "value/compare.h"
#include "value/json_reader.h"

namespace trawl::store {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

ColumnId column_at(std::string_view path) {
  ColumnId id = 0;
  while (column_path(id) != path) ++id;
  return id;
}

std::string bytes_of_file(const File& file) { return {file.map().data.get(), file.size()}; }

std::shared_ptr<const Snapshot> open_bytes(std::string_view bytes) {
  const File file = local_files().create_in_memory("test.trawl");
  file.write_at(0, bytes);
  return Snapshot::open(file);
}

/// The file for one device, which has these fields besides those that it needs.
std::string file_of(const std::string& fields) {
  RandomNetwork network(0, 0);
  JsonReader reader(JsonReader::Rules::kSnapshot);
  network.rest = reader.read("{}", data_model().network(), network.arena);
  network.devices = {
      reader.read(R"({"name": "r1", "snapshotInfo": {"result": "completed"}, )" + fields + "}",
                  data_model().find_type("Device"), network.arena)};
  return bytes_of_file(network.file());
}

template <class Item>
std::string json_list(int count, Item item) {
  std::string text = "[";
  for (int i = 0; i < count; ++i) text += (i > 0 ? "," : "") + item(i);
  return text + "]";
}

TEST(Frame, EveryWidthKeepsItsWords) {
  const std::pair<Word, uint32_t> cases[] = {{0, 0},           {255, 1},          {256, 2},
                                             {65535, 2},       {65536, 4},        {0xffffffff, 4},
                                             {0x100000000, 5}, {0xffffffffff, 5}, {INT64_MAX, 8}};
  for (const auto& [span, width] : cases) {
    for (const Word extra : {Word{-7}, kNull, heap_ref(9)}) {
      const std::vector<Word> words = {span - 7, extra, -7, span / 2 - 7};
      FrameFinder finder;
      finder.add(words);
      const Frame frame = finder.frame();
      if (is_inline(extra)) {
        EXPECT_EQ(frame.width, width);
      }
      std::string codes(words.size() * frame.width + kCodeSlack, '\0');
      encode(frame, words, codes.data());
      std::vector<Word> decoded(words.size());
      decode_run(Decoder::of(frame, kFirstHeapRef), codes.data(), decoded);
      EXPECT_EQ(decoded, words);
    }
  }
}

TEST(Snapshot, GivesBackWhatWasWritten) {
  for (const size_t devices : {0, 1, 2, 7, 300}) {
    const RandomNetwork network(devices, devices);
    const auto snapshot = Snapshot::open(network.file({.workers = 3, .run_bytes = 40'000}));
    EXPECT_TRUE(text_of(*snapshot) == network.text()) << devices;
    EXPECT_EQ(snapshot->summary().devices, devices);
  }
}

TEST(Snapshot, TheIdDependsOnContentAlone) {
  RandomNetwork network(1, 60);
  const std::string id = Snapshot::open(network.file())->summary().id;
  std::ranges::shuffle(network.devices, std::mt19937(1));
  EXPECT_EQ(Snapshot::open(network.file({.workers = 4, .run_bytes = 1}))->summary().id, id);

  const auto with_output = [](const std::string& text) {
    const std::string command = R"({"commandType": "VERSION", "response": ")" + text + R"("})";
    return open_bytes(file_of(R"("outputs": {"commands": [)" + command + "]}"))->summary().id;
  };
  EXPECT_NE(with_output("a"), with_output("b"));
}

/// Reads a column in each way that a view offers, and compares them.
void check_column(const View& view, ColumnId column) {
  SCOPED_TRACE(column_path(column));
  Arena arena;
  const ColumnInfo info = view.info(column);
  std::vector<Word> rows;
  for (uint32_t row = info.rows; row-- > 0;) rows.push_back(stored_row(column, row));
  std::vector<Word> picked = rows;
  view.read_at(column, picked, picked.data(), arena);
  std::vector<Word> run(info.rows);
  view.read_run(column, 0, run, arena);
  EXPECT_EQ(std::ranges::count(run, kNull) > 0, info.has_nulls);
  for (size_t i = 0; i < rows.size(); ++i) {
    const Word word = run[row_of(rows[i])];
    ASSERT_TRUE(picked[i] == word || equal_values(view, info.type, picked[i], word));
    ASSERT_TRUE(!info.only_references || word == rows[i]);
  }
  if (!info.type->is_collection()) return;
  std::vector<Word> ends(rows.size());
  view.bounds_at(column, rows, picked.data(), ends.data());
  for (size_t i = 0; i < rows.size(); ++i) {
    ASSERT_EQ(ends[i] - picked[i], length_of(view, rows[i]));
    for (Word element = picked[i]; element < ends[i]; ++element) {
      ASSERT_EQ(view.parent(stored_row(view.element_column(column), element)), rows[i]);
    }
  }
}

TEST(Snapshot, AllWaysOfReadingAgree) {
  const auto snapshot = Snapshot::open(RandomNetwork(2, 1500).file());
  for (ColumnId id = 0; id < column_tree().size(); ++id) {
    const ColumnSpec& spec = column_tree()[id];
    if (spec.type != nullptr && spec.role != Role::kOffsets) check_column(*snapshot, id);
  }
  EXPECT_TRUE(snapshot->info(column_at("devices[].outputs.commands[]")).bulky);
  EXPECT_FALSE(snapshot->info(column_at("devices[]")).bulky);
  EXPECT_EQ(snapshot->parent(snapshot->network()), kNull);
}

TEST(Snapshot, TheDictionaryIsSortedAndSearchable) {
  const auto text = [](int i) {
    return std::to_string(i) + std::string(i % 97 == 0 ? 5000 : 0, 'x');
  };
  const auto snapshot = open_bytes(
      file_of(R"("tagNames": )" + json_list(3000, [&](int i) { return '"' + text(i) + '"'; })));
  Arena arena;
  std::vector<Word> words(3000);
  snapshot->read_run(column_at("devices[].tagNames[]"), 0, words, arena);
  const TextRange range = snapshot->texts_starting("19");
  for (int i = 0; i < 3000; ++i) {
    ASSERT_EQ(snapshot->find_text(text(i)), words[i]);
    ASSERT_EQ(snapshot->find_text(text(i) + "!"), std::nullopt);
    ASSERT_EQ(words[i] < words[1500], text(i) < text(1500));
    ASSERT_EQ(words[i] >= range.first && words[i] < range.last, text(i).starts_with("19"));
    ASSERT_TRUE(known_plain(words[i]));
  }
  EXPECT_EQ(snapshot->find_text(""), std::nullopt);
  EXPECT_EQ(snapshot->find_text("zz"), std::nullopt);
}

TEST(Snapshot, TakesLittleRoom) {
  const auto per_row = [](const std::string& list, const std::string& close, auto item) {
    return file_of(list + json_list(10'000, item) + close).size() / 10'000;
  };
  const auto subnet = [](int i) {
    return '"' + std::to_string(i % 256) + ".0." + std::to_string(i / 256) + ".0/" +
           std::to_string(i % 33) + '"';
  };
  EXPECT_EQ(per_row(R"("hosts": [{"addresses": )", "}]", subnet), 5);
  const auto few = [](int i) { return i % 3 == 0 ? "\"1.1.1.1\"" : std::string("\"200.0.0.1\""); };
  EXPECT_EQ(per_row(R"("platform": {"managementIps": )", "}", few), 1);
  EXPECT_LT(file_of(R"("tagNames": [])").size(), 1024);
}

TEST(Snapshot, KeepsLargeAndSmallBodiesApart) {
  const auto body = [](int i) { return std::string(i * i * 70, static_cast<char>('a' + i % 26)); };
  const std::string file = file_of(
      R"("outputs": {"commands": )" +
      json_list(
          40, [&](int i) { return R"({"commandType": "CDP", "response": ")" + body(i) + "\"}"; }) +
      "}");
  EXPECT_LT(file.size(), 14'000);  // A hundredth of their size.
  Arena arena;
  std::vector<Word> words(40);
  open_bytes(file)->read_run(column_at("devices[].outputs.commands[].response"), 0, words, arena);
  for (int i = 0; i < 40; ++i) ASSERT_TRUE(bytes_of(words[i]) == body(i)) << i;
}

const char* const kSmallDevice = R"("tagNames": ["a", "b"], "platform": {"os": "IOS",
  "managementIps": ["::1", "192.0.2.1"]},
  "outputs": {"commands": [{"commandType": "CDP", "response": "text"}]},
  "interfaces": [{"name": "e1", "adminStatus": "UP", "mtu": 7}, {"name": "e2", "adminStatus": "DOWN"}])";

TEST(Damage, NoChangedByteGivesWrongRows) {
  const std::string file = file_of(kSmallDevice);
  const std::string right = text_of(*open_bytes(file));
  size_t noticed = 0;
  for (size_t i = 0; i < file.size(); ++i) {
    std::string changed = file;
    changed[i] = static_cast<char>(changed[i] ^ 1 << i % 8);
    try {
      ASSERT_EQ(text_of(*open_bytes(changed)), right) << i;
    } catch (const Error& error) {
      ASSERT_EQ(error.kind(), Error::Kind::kInput);
      ASSERT_THAT(error.what(), StartsWith("test.trawl "));
      ++noticed;
    }
  }
  EXPECT_GT(noticed, file.size() * 3 / 4);  // The rest is padding.
}

TEST(Damage, ACutFileIsRefused) {
  const std::string file = file_of(kSmallDevice);
  for (size_t size = 0; size < file.size(); size += 13) {
    ASSERT_THAT(failure_of([&] { open_bytes(file.substr(0, size)); }), HasSubstr("cut short"));
  }
}

/// Changes a file as another version might have written it: its checksums still match.
class Forgery {
 public:
  explicit Forgery(std::string file)
      : file_(std::move(file)), header_(load_stored<FileHeader>(file_.data())) {}

  Forgery& rename(std::string_view from, std::string_view to) {
    file_.replace(file_.find(from, header_.directory_offset), to.size(), to);
    return *this;
  }

  /// For an array of one block, with codes of one byte.
  Forgery& set_code(std::string_view path, size_t row, char code) {
    const char* entries = &file_[header_.directory_offset];
    const char* texts = entries + header_.column_count * sizeof(ColumnEntry);
    for (size_t i = 0; i < header_.column_count; ++i) {
      const auto entry = load_stored<ColumnEntry>(entries, i);
      if (std::string_view(texts + entry.path.start, entry.path.size) != path) continue;
      char* codes = &file_[entry.values.offset];
      codes[row] = code;
      bytes_in_one(hash_bytes({codes, entry.values.rows})).copy(codes + entry.values.rows, 8);
    }
    return *this;
  }

  std::string read() {
    header_.directory_checksum =
        hash_bytes(file_.substr(header_.directory_offset, header_.directory_bytes));
    header_.checksum = hash_bytes(checked_part(header_));
    file_.replace(0, sizeof header_, bytes_in_one(header_));
    try {
      return text_of(*open_bytes(file_));
    } catch (const Error& error) {
      return error.what();
    }
  }

 private:
  std::string file_;
  FileHeader header_;
};

TEST(Damage, CodesAreCheckedAgainstTheirRange) {
  const std::string file = file_of(kSmallDevice);
  EXPECT_THAT(Forgery(file).set_code("devices[].interfaces[].adminStatus", 0, 2).read(),
              HasSubstr("out of its column's range"));
  EXPECT_THAT(Forgery(file).set_code("devices[].interfaces#offsets", 0, 1).read(),
              HasSubstr("offsets are out of order"));
  EXPECT_THAT(Forgery(file).set_code("devices[].tagNames[]", 0, 2).read(),
              HasSubstr("past the end of the heap"));
}

TEST(AnotherDataModel, ColumnsAndConstantsAreFoundByName) {
  const std::string file = file_of(kSmallDevice);
  ASSERT_THAT(Forgery(file).read(), HasSubstr("mtu: 7"));
  EXPECT_THAT(Forgery(file).rename("].mtu", "].mtv").read(), testing::Not(HasSubstr("mtu: 7")));
  EXPECT_THAT(Forgery(file).rename("oneof DOWN UP", "oneof UP DOWN").read(),
              testing::ContainsRegex("AdminStatus.DOWN.*name: e2.*AdminStatus.UP"));
  EXPECT_THAT(Forgery(file).rename("oneof DOWN UP", "oneof DOWN ON").read(),
              HasSubstr("adminStatus with a constant, ON,"));
  EXPECT_THAT(Forgery(file).rename("mtuInteger", "mtuDecimal").read(), HasSubstr("with a type"));
}

}  // namespace
}  // namespace trawl::store
