#include <gmock/gmock.h>

#include "base/decode_text.h"
#include "base/file_system.h"
#include "support/failure_of.h"
#include "support/scratch_folder.h"

namespace trawl {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

TEST(DecodeText, FollowsTheByteOrderMark) {
  EXPECT_EQ(decode_text("Malmö\r\n"), "Malmö\r\n");
  EXPECT_EQ(decode_text("\xef\xbb\xbfö"), "ö");
  EXPECT_EQ(decode_text("\xff\xfex\0\xf6\0\x3d\xd8\x00\xde"s), "xö😀");
  EXPECT_EQ(decode_text("\xfe\xff\0x\0\xf6"s), "xö");
  EXPECT_EQ(decode_text("\xef\xbb\xbf"), "");
}

TEST(DecodeText, ReplacesWhatIsNotValid) {
  EXPECT_EQ(decode_text("Z\xfcrich"), "Z\ufffdrich");
  EXPECT_EQ(decode_text("cut \xe2\x82"), "cut \ufffd");
  EXPECT_EQ(decode_text("\xff\xfex\0\x3d\xd8"s), "x\ufffd");
}

TEST(FileSystem, WritesRenamesListsAndMaps) {
  const ScratchFolder scratch;
  const FileSystem& files = local_files();
  EXPECT_TRUE(files.create_folder(scratch / "a/b/"));
  EXPECT_FALSE(files.create_folder(scratch / "a/b"));
  const File file = files.create_unique(scratch / "a/new-");
  file.write_at(2, "cd");
  file.write_at(0, "ab");
  files.rename(file.path(), scratch / "a/kept");
  EXPECT_THAT(files.list(scratch / "a"), ElementsAre("b", "kept"));
  EXPECT_EQ(files.read(scratch / "a/kept"), "abcd");
  EXPECT_EQ(files.open(scratch / "a/kept").read_rest(3), "abc");
  EXPECT_EQ(std::string_view(file.map().data.get(), 4), "abcd");
  EXPECT_EQ(files.status(scratch / "a/kept/below").kind, FileKind::kMissing);
}

TEST(FileSystem, FailuresNameThePath) {
  const ScratchFolder scratch;
  EXPECT_EQ(failure_of([&] { local_files().read(scratch / "none"); }),
            "cannot open " + scratch / "none" + ": No such file or directory");
  const std::string file = scratch.write("file", "");
  EXPECT_EQ(failure_of([&] { local_files().create_folder(file); }), file + " is not a folder");
}

TEST(FileSystem, ALockLastsUntilItsFileIsClosed) {
  const ScratchFolder scratch;
  const File second = local_files().open(scratch.path());
  {
    const File first = local_files().open(scratch.path());
    first.lock();
    EXPECT_FALSE(second.try_lock());
  }
  EXPECT_TRUE(second.try_lock());
}

}  // namespace
}  // namespace trawl
