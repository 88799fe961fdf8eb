#pragma once

#include <gmock/gmock.h>

#include <future>

#include "engine/service.h"
#include "ingest/ingest.h"

namespace trawl::engine {

inline constexpr std::string_view kDevices =
    R"({"name": "a", "locationName": "east", "snapshotInfo": {"result": "completed"}, "files": {"config": [{"text": "enable secret x"}]}, "outputs": {"commands": [{"commandType": "CUSTOM", "response": "up"}]}, "interfaces": [{"name": "e1", "mtu": 9000, "adminStatus": "UP"}, {"name": "e2", "mtu": 1500, "adminStatus": "UP"}]})"
    "\n"
    R"({"name": "b", "locationName": "west", "snapshotInfo": {"result": "completed"}, "interfaces": [{"name": "e1", "mtu": 0, "adminStatus": "UP"}]})"
    "\n"
    R"({"name": "c", "locationName": "east", "snapshotInfo": {"result": "completed"}, "interfaces": [{"name": "e1", "mtu": 1500, "adminStatus": "UP"}, {"name": "e3", "mtu": 9216, "adminStatus": "UP"}]})"
    "\n";

/// Takes hours, and makes no row until its end.
inline constexpr std::string_view kEndless =
    "[{n: length(foreach a in fromTo(1, 10000000) foreach b in fromTo(1, 10000000) where a * b % 7 "
    "== 9 select a)}]";

/// A service over three devices.
class ServiceTest : public ::testing::Test {
 protected:
  void configure(const ServiceSettings& settings) { service = std::make_unique<Service>(settings); }

  Request request(std::string_view text, const QueryOptions& options = {}) const {
    Request made{service->prepare({"query.nqe", std::string(text)}, options), data, "user"};
    EXPECT_TRUE(made.query->compiled()) << made.query->diagnostics()[0].message;
    return made;
  }

  /// Each row's cells joined by `/`, then a space; or else the message of the failure.
  static std::string text_of(const Answer& answer) {
    std::string text = answer.message;
    for (size_t row = 0; answer.rows && row < answer.rows->size(); ++row) {
      for (size_t i = 0; i < answer.rows->fields().size(); ++i) {
        (text += i > 0 ? "/" : row > 0 ? " " : "") += answer.rows->text(row, i);
      }
    }
    return text;
  }

  Dataset data{ingest::open_json(std::string(kDevices)).snapshot, "1"};
  std::unique_ptr<Service> service = std::make_unique<Service>(ServiceSettings());
};

}  // namespace trawl::engine
