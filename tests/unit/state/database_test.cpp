#include "state/database.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include "base/error.h"
#include "support/scratch_folder.h"

namespace trawl::state {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

int64_t count_roles(Database& database) {
  Rows rows = database.query("SELECT count(*) FROM roles");
  return rows.next() ? rows.integer(0) : -1;
}

void add_role(Database& database, std::string_view name) {
  database.execute("INSERT INTO roles VALUES (?, 'viewer', '', 0)", {name});
}

TEST(Database, GivesBackWhatWasBound) {
  Database database;
  const std::string text("'; --\0x", 7);
  Rows rows = database.query("SELECT ?, ?, ?, ?, ?", {text, INT64_MIN, 0.5, nullptr, ""});
  ASSERT_TRUE(rows.next());
  EXPECT_EQ(rows.text(0), text);
  EXPECT_EQ(rows.integer(1), INT64_MIN);
  EXPECT_EQ(rows.number(2), 0.5);
  EXPECT_TRUE(rows.is_null(3));
  EXPECT_FALSE(rows.is_null(4));
  EXPECT_FALSE(rows.next());
}

TEST(Database, UndoesWhatWasNotCommitted) {
  Database database;
  {
    const Transaction dropped(database);
    add_role(database, "a");
  }
  EXPECT_EQ(count_roles(database), 3);
  Transaction kept(database);
  add_role(database, "a");
  kept.commit();
  EXPECT_EQ(count_roles(database), 4);
}

TEST(Database, IsSharedBetweenConnectionsAndPrivateToItsOwner) {
  const ScratchFolder store;
  const std::string path = Database::path_in(store.path());
  Database first(path);
  Database second(path);
  const int64_t version = first.outside_version();
  add_role(second, "a");
  EXPECT_NE(first.outside_version(), version);
  EXPECT_EQ(count_roles(first), 4);
  for (const std::string& file : {path, path + "-wal"}) {
    struct stat status = {};
    ASSERT_EQ(::stat(file.c_str(), &status), 0);
    EXPECT_EQ(status.st_mode & 0777, 0600U);
  }
}

TEST(Database, RefusesAFileOfALaterReleaseOrOfAnotherKind) {
  const ScratchFolder store;
  Database(store / "later").execute("PRAGMA user_version = 1000");
  EXPECT_THAT([&] { Database(store / "later"); }, ThrowsMessage<Error>(HasSubstr("later release")));
  const std::string other = store.write("other", std::string(4096, 'x'));
  EXPECT_THAT([&] { Database{other}; }, ThrowsMessage<Error>(HasSubstr("not a database")));
}

}  // namespace
}  // namespace trawl::state
