#include "value/json_reader.h"

#include <gmock/gmock.h>

#include "value/catalog.h"
#include "value/text_form.h"

namespace trawl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Rules = JsonReader::Rules;

/// The value's text form, or else `path | reason`.
std::string read(Rules rules, TypeRef type, std::string_view json) {
  Arena arena;
  try {
    return to_text(no_snapshot(), type, JsonReader(rules).read(json, type, arena));
  } catch (const JsonMismatch& mismatch) {
    return mismatch.path + " | " + mismatch.reason;
  }
}

std::string read(Rules rules, std::string_view type, std::string_view json) {
  const TypeRef scalar = scalar_type_named(type);
  return read(rules, scalar != nullptr ? scalar : data_model().find_type(type), json);
}

TEST(JsonReader, ReadsScalarsInTheFormsOfResults) {
  const auto scalar = [](std::string_view type, std::string_view json) {
    return read(Rules::kArgument, type, json);
  };
  EXPECT_EQ(scalar("Integer", "-9223372036854775808"), "-9223372036854775808");
  EXPECT_EQ(scalar("Integer", "1.5"), " | expected Integer, found 1.5");
  EXPECT_THAT(scalar("Integer", "9223372036854775808"), HasSubstr("expected Integer"));
  EXPECT_EQ(scalar("Float", "2"), "2.0");
  EXPECT_EQ(scalar("IpSubnet", R"("2001:DB8::1/64")"), "2001:db8::1/64");
  EXPECT_EQ(scalar("IpAddress", R"("1.2.3")"), R"( | expected IpAddress, found "1.2.3")");
  EXPECT_EQ(scalar("Duration", R"("PT26H5S")"), "PT26H5S");
  EXPECT_EQ(scalar("Json", R"({"a": [1]})"), R"({"a": [1]})");
  EXPECT_EQ(scalar("Set<IpAddress>", R"(["192.0.2.1", "192.0.2.0/32"])"), "[192.0.2.0/31]");
  EXPECT_EQ(scalar("OperStatus", R"("OperStatus.UP")"), "OperStatus.UP");
  EXPECT_THAT(scalar("String", R"("open)"), HasSubstr("not valid JSON"));
  EXPECT_THAT(scalar("Json", std::string(5000, '[') + std::string(5000, ']')), HasSubstr("nests"));
}

TEST(JsonReader, ReadsEachFormOfAnAlternative) {
  const auto one_of = [](auto json) { return read(Rules::kSnapshot, "VlanIdOrRange", json); };
  EXPECT_EQ(one_of(R"({"alternative": "ID", "value": 5})"), "VlanIdOrRange.ID(5)");
  EXPECT_EQ(one_of(R"({"ID": 5})"), "VlanIdOrRange.ID(5)");
  EXPECT_EQ(one_of(R"("ID")"), "ID | missing: expected Integer");
  EXPECT_EQ(one_of(R"({"RANGE": {"from": 1}})"), "RANGE.to | missing: expected Integer");
  EXPECT_EQ(one_of(R"("ALL")"), " | VlanIdOrRange has no alternative ALL");
}

TEST(JsonReader, EachRuleTreatsMissingAndUnknownFieldsItsOwnWay) {
  const std::string_view json = R"({"ifaceName": "e1", "extra": 1})";
  EXPECT_EQ(read(Rules::kSnapshot, "IfaceSubIface", json), "{ifaceName: e1, subIfaceName: null}");
  EXPECT_EQ(read(Rules::kArgument, "IfaceSubIface", json),
            "extra | IfaceSubIface has no such field");
  EXPECT_EQ(read(Rules::kArgument, "VlanPair", R"({"from": null})"),
            "to | missing: expected Integer");
  EXPECT_EQ(read(Rules::kExtract, "VlanPair", json), "{from: null, to: null}");
  EXPECT_EQ(read(Rules::kSnapshot, "VlanIdSet", R"({"vlans": [1, null]})"),
            "vlans[1] | expected Integer, found null");
  EXPECT_EQ(read(Rules::kSnapshot, "Device", R"({"name": "r1"})"),
            "snapshotInfo.result | missing: expected DeviceSnapshotResult");
}

TEST(JsonReader, DerivesThreeFieldsOfASnapshot) {
  const std::string device = read(Rules::kSnapshot, "Device", R"({
    "name": "r1", "snapshotInfo": {"result": "completed"},
    "interfaces": [{"name": "lo", "adminStatus": "UP", "interfaceType": "IF_LOOPBACK"}],
    "files": {"config": [{"children": [{"text": "b"}], "text": "a"}, {"text": "c"}],
              "panos": {"configPolicy": [{"text": "d"}, {"text": "e", "lineNumber": 9}]}}})");
  for (const char* part : {"physicalName: r1", "loopbackMode: true",
                           "operStatus: OperStatus.UNKNOWN", "a, lineNumber: 0", "b, lineNumber: 1",
                           "c, lineNumber: 2", "d, lineNumber: 0", "e, lineNumber: 9"}) {
    EXPECT_THAT(device, HasSubstr(part));
  }
}

TEST(JsonReader, HiddenFieldsAreUnknown) {
  std::vector<std::string> unknown;
  JsonReader reader(Rules::kSnapshot, [&](TypeRef type, std::string_view field) {
    unknown.push_back(type->name + "." + std::string(field));
  });
  Arena arena;
  reader.read(R"({"configFile": "x"})", data_model().find_type("Files"), arena);
  EXPECT_THAT(unknown, ElementsAre("Files.configFile"));
}

}  // namespace
}  // namespace trawl
