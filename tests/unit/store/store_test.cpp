#include "store/store.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <thread>

#include "random_network.h"
#include "support/failure_of.h"
#include "support/scratch_folder.h"

namespace trawl::store {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class StoreTest : public testing::Test {
 protected:
  static StoredSnapshot add(const Store& to, const std::string& name, size_t devices) {
    return to.add(name, [&](const File& output, const File& scratch) {
      RandomNetwork(0, devices).write(output, scratch);
    });
  }

  std::vector<std::string> files() const { return local_files().list(folder_); }

  ScratchFolder scratch_;
  std::string folder_ = scratch_ / "store";
  Store store_{folder_};
};

TEST_F(StoreTest, FindsSnapshotsByNameOrIdOrAge) {
  EXPECT_FALSE(store_.exists());
  const StoredSnapshot first = add(store_, "tuesday", 1);
  const StoredSnapshot second = add(store_, "", 2);
  add(store_, "monday", 3);
  EXPECT_EQ(second.name, second.summary.id);
  EXPECT_EQ(store_.open()->summary().devices, 3);
  EXPECT_EQ(store_.open("tuesday")->summary().devices, 1);
  EXPECT_EQ(store_.open(first.summary.id)->summary().devices, 1);
  EXPECT_EQ(store_.list().at(1).name, second.name);
  EXPECT_THAT(failure_of([&] { store_.open("friday"); }), HasSubstr("no snapshot named friday"));
}

TEST_F(StoreTest, ANameIsReusedOnlyForTheSameContent) {
  add(store_, "a", 1);
  add(store_, "b", 2);
  EXPECT_THAT(failure_of([&] { add(store_, "a", 2); }, Error::Kind::kUsage),
              HasSubstr("another snapshot named a"));
  EXPECT_THAT(failure_of([&] { add(store_, "../a", 2); }, Error::Kind::kUsage),
              HasSubstr("cannot hold"));
  add(store_, "a", 1);
  EXPECT_THAT(files(), ElementsAre("000002-b.trawl", "000003-a.trawl"));
}

TEST_F(StoreTest, IsForItsOwnerOnly) {
  add(store_, "a", 1);
  const auto mode_of = [](const std::string& path) {
    struct stat found = {};
    return ::stat(path.c_str(), &found) == 0 ? found.st_mode & 0777 : 0;
  };
  EXPECT_EQ(mode_of(folder_), 0700);
  EXPECT_EQ(mode_of(folder_ + "/000001-a.trawl"), 0600);
}

TEST_F(StoreTest, RefusesAFolderOfOtherFiles) {
  scratch_.write("store/r1.cfg", "hostname r1");
  EXPECT_THAT(failure_of([&] { add(store_, "a", 1); }), HasSubstr("neither a store nor empty"));
  EXPECT_THAT(files(), ElementsAre("r1.cfg"));
}

TEST_F(StoreTest, RemovesWhatAKilledImportLeftButNotWhatARunningOneHas) {
  scratch_.write("store/.trawl-import-killed", "half");
  store_.add("outer", [&](const File& output, const File& scratch) {
    add(store_, "inner", 1);
    RandomNetwork(0, 2).write(output, scratch);
  });
  EXPECT_THAT(files(), ElementsAre("000001-inner.trawl", "000002-outer.trawl"));
}

TEST_F(StoreTest, ImportsMayRunAtOnce) {
  {
    std::vector<std::jthread> threads;
    threads.reserve(6);
    for (size_t i = 0; i < 6; ++i)
      threads.emplace_back([&, i] { add(store_, std::to_string(i), i); });
  }
  ASSERT_EQ(files().size(), 6);
  for (size_t i = 0; i < 6; ++i) EXPECT_EQ(store_.open(std::to_string(i))->summary().devices, i);
}

/// Fails one call, the one with the given number, unless that would undo a change.
class FailingFiles final : public FileSystem {
 public:
  explicit FailingFiles(int call) : left_(call) {}
  bool failed() const { return left_ < 0; }

 private:
  int fault(std::string_view action, const std::string& /*path*/) const noexcept override {
    return action != "remove" && left_-- == 0 ? ENOSPC : 0;
  }

  mutable std::atomic<int> left_;
};

TEST_F(StoreTest, AFailureAtAnyCallLeavesTheStoreAsItWas) {
  for (const std::string name : {"first", "second"}) {
    const std::vector<std::string> before = store_.exists() ? files() : std::vector<std::string>();
    int call = 0;
    for (;; ++call) {
      const FailingFiles failing(call);
      const std::string message = failure_of([&] { add(Store(folder_, failing), name, 1); });
      if (!failing.failed()) break;
      ASSERT_THAT(message, HasSubstr("No space left on device")) << call;
      if (before.empty()) {
        ASSERT_EQ(local_files().status(folder_).kind, FileKind::kMissing) << call;
      } else {
        ASSERT_EQ(files(), before) << call;
      }
    }
    EXPECT_GT(call, 20);
    EXPECT_EQ(text_of(*store_.open(name)), RandomNetwork(0, 1).text());
  }
}

}  // namespace
}  // namespace trawl::store
