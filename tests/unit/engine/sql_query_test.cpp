#include "engine/sql/sql_query.h"

#include <gmock/gmock.h>

#include "engine/snapshots.h"

namespace trawl::engine {
namespace {

class SqlQueryTest : public testing::Test {
 protected:
  /// Checks the rows against those of a service that has cached nothing.
  CacheUse ask(const std::string& sql) {
    Service fresh({});
    SqlQuery query(model_, sql, access_to(service_));
    EXPECT_EQ(rows_of(*query.run(service_)),
              rows_of(*SqlQuery(model_, sql, access_to(fresh)).run(fresh)));
    return query.result_cache();
  }

 private:
  SqlAccess access_to(Service& service) const {
    return {.snapshots = {{"demo", demo_->summary()}},
            .prepare = [&](QueryText text) { return service.prepare(std::move(text), {}); },
            .dataset = [&](size_t, const Query&) { return Dataset{demo_, "demo"}; }};
  }

  static std::vector<std::string> rows_of(const output::Table& table) {
    std::vector<std::string> rows(table.size());
    for (size_t row = 0; row < rows.size(); ++row) rows[row] = table.json(row);
    return rows;
  }

  const semantic::Model model_ = semantic::read_model("");
  const std::shared_ptr<const store::Snapshot> demo_ = open_snapshot({.demo = true}, {}).snapshot;
  Service service_{{}};
};

TEST_F(SqlQueryTest, DerivesNarrowerAndCoarserRequests) {
  const std::string wide = "SELECT Devices.Name, OS, MTU, Ports.Count, Bandwidth FROM Network";
  EXPECT_EQ(ask(wide), CacheUse::kMiss);
  EXPECT_EQ(ask(wide), CacheUse::kHit);
  EXPECT_EQ(ask("SELECT OS, Ports.Count, Bandwidth FROM Network"), CacheUse::kDerived);
  EXPECT_EQ(ask(wide + " WHERE MTU > 1500 AND OS IN ('NXOS', 'JUNOS')"), CacheUse::kDerived);
  EXPECT_EQ(ask("SELECT Ports.Name, Ports.Count FROM Network"), CacheUse::kMiss);
}

TEST_F(SqlQueryTest, RanksAfreshWhatItDerives) {
  const std::string ranked = "SELECT OS, RANK(Ports.Count) FROM Network";
  EXPECT_EQ(ask(ranked), CacheUse::kMiss);
  EXPECT_EQ(ask(ranked + " WHERE OS <> 'ARISTA_EOS'"), CacheUse::kDerived);
}

}  // namespace
}  // namespace trawl::engine
