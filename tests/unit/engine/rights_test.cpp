#include "support/failure_of.h"
#include "unit/engine/service_fixture.h"

namespace trawl::engine {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Restricted : public ServiceTest {
 protected:
  std::string ask(const Rights& rights, std::string_view text) const {
    Request made = request(text);
    made.data = service->restrict(data, rights);
    return text_of(service->run_short(made));
  }
};

TEST_F(Restricted, DevicesAreGoneFromJoinsCountsErrorsAndTheCache) {
  const Rights east{R"(device.locationName == "east")"};
  const std::string_view pairs =
      "foreach a in network.devices foreach b in network.devices where a.name < b.name select {a: "
      "a.name, b: b.name}";
  EXPECT_EQ(ask({}, pairs), "a/b a/c b/c");
  EXPECT_EQ(ask(east, pairs), "a/c");
  EXPECT_EQ(ask(east,
                "[{n: length(network.devices), second: order(foreach d in network.devices select "
                "d.name)[1]}]"),
            "2/c");
  EXPECT_EQ(
      ask(east,
          "foreach d in network.devices foreach i in d.interfaces select distinct {x: 1 / i.mtu}"),
      "0");
  EXPECT_EQ(ask({"null : Bool"}, pairs), "");
}

TEST_F(Restricted, RawTextIsRefusedButTheModelIsNot) {
  const Rights plain{.raw_text = false};
  const std::string_view lines =
      "foreach d in network.devices where isPresent(d.files.config) foreach l in d.files.config "
      "select {l.text}";
  EXPECT_EQ(ask({}, lines), "enable secret x");
  for (const std::string_view text :
       {lines,
        {"foreach d in network.devices foreach c in d.outputs.commands select {c.response}"},
        {"foreach d in network.devices select {d}"},
        {"foreach d in network.devices select {t: toString(d.files)}"},
        {"foreach d in network.devices where isPresent(d.files.config) select {n: "
         "length(patternMatches(d.files.config, `enable secret {string}`))}"}}) {
    EXPECT_THAT(ask(plain, text), HasSubstr("may not read configurations")) << text;
  }
  EXPECT_EQ(ask(plain, "foreach d in network.devices select {n: length(d.interfaces)}"), "2 1 2");
}

TEST_F(Restricted, AFilterThatFailsTellsNothing) {
  const std::string said = failure_of(
      [&] { service->restrict(data, {"ipAddress(device.locationName) == null : IpAddress"}); },
      Error::Kind::kRun);
  EXPECT_THAT(said, HasSubstr("security filter failed"));
  EXPECT_THAT(said, Not(HasSubstr("east")));
}

TEST(DeviceFilter, MustBeOneCondition) {
  const auto mistake = [](const std::string& filter) {
    return failure_of([&] { check_device_filter(filter); }, Error::Kind::kUsage);
  };
  EXPECT_EQ(mistake(R"("edge" in device.tagNames // The edge.)"), "(no error)");
  EXPECT_THAT(mistake("true &&\n  device.nme"), HasSubstr("at 2:10: Device has no field `nme`"));
  EXPECT_THAT(mistake("device.name"), HasSubstr("String and Bool"));
  EXPECT_THAT(mistake("true), other: (1"), HasSubstr("closes a bracket"));
}

}  // namespace
}  // namespace trawl::engine
