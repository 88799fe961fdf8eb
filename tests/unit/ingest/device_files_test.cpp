#include <gmock/gmock.h>

#include "device_text.h"
#include "ingest/capture/command.h"
#include "ingest/capture/os_detection.h"
#include "ingest/capture/terminal_residue.h"
#include "support/failure_of.h"
#include "support/scratch_folder.h"

namespace trawl::ingest {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using Cases = std::initializer_list<std::pair<std::string_view, std::string_view>>;

TEST(TerminalResidue, LeavesWhatTheScreenShowed) {
  for (const auto& [sent, shown] : Cases{
           {"a\r\nb\r\r\n", "a\nb\n"},
           {"a\rb\r", "a\nb\n"},
           {"[10:00:01] a\r[10:00:02] b\r", "a\nb\n"},
           {" --More-- \b\b\b\b\b\b\b\b\b        \b\b\b\b\b\b\b\b\b mtu\n", " mtu\n"},
           {" --More--          mtu\n", " mtu\n"},
           {"\x1b[7m--More--\x1b[m\r\x1b[K  mtu\n", "  mtu\n"},
           {"---(more 45%)---\r                \r  mtu\n", "  mtu\n"},
           {"<--- More --->\nmtu", "\nmtu"},
           {"\x1b]0;title\ash rné\b \b\b \bun\n", "sh run\n"},
           {"abcd\x1b[2Dx\x1b[", "abxd"},
           {" description --More-- \x03\n", " description --More-- \x03\n"},
       }) {
    EXPECT_EQ(remove_terminal_residue(std::string(sent)), shown);
  }
}

TEST(Commands, HaveATypeUnlessNarrowed) {
  for (const auto& [command, type] : Cases{
           {"sh run", "CONFIG"},
           {"show configuration | display set | no-more", "CONFIG"},
           {"show running-config | json", "CUSTOM"},
           {"show run | include ntp", "CUSTOM"},
           {"show running-config interface Gi0/1", "CUSTOM"},
           {"Show Version | json", "VERSION"},
           {"vtysh -c 'show version'", "VERSION"},
           {"sh ip int br", "IPV4_INTERFACES"},
           {"show ipv6 interface", "IPV6_INTERFACES"},
           {"show int status", "INTERFACES_STATUS"},
           {"show mac-address-table", "MAC_TABLE"},
           {"show ip bgp summary vrf all", "BGP_SUMMARY"},
           {"show ip route", "CUSTOM"},
       }) {
    EXPECT_EQ(command_type(command), type) << command;
  }
}

TEST(OsDetection, GoesByContent) {
  for (const auto& [config, os] : Cases{
           {"version 15.2\ninterface Gi0/1\n description Cisco IOS XE Software\n", "IOS"},
           {"version 17.3\nboot-start-marker\n", "IOS_XE"},
           {"!! IOS XR Configuration 7.3.2\nhostname a\n", "IOS_XR"},
           {"hostname a\nfeature bgp\n", "NXOS"},
           {"hostname a\nmanagement api http-commands\n", "ARISTA_EOS"},
           {"version 17.4R1;\n", "JUNOS"},
           {"set system host-name a\n", "JUNOS"},
           {"set interfaces ethernet eth0 mtu '9000'\nset system host-name 'a'\n", "UNKNOWN"},
           {"frr version 8.4\n", "LINUX"},
           {"auto swp1\nfrr version 8.4\n", "CUMULUS"},
           {": Saved\nASA Version 9.8(2)\n", "ASA"},
           {"config {\n  mgt-config {\n", "PAN_OS"},
           {"config system global\n", "FORTINET"},
           {"ltm pool /Common/web {\n", "F5"},
           {"configure {\n    system {\n", "NOKIA"},
           {"hostname a\n", "UNKNOWN"},
       }) {
    EXPECT_EQ(detect_os("", config), os) << config;
    EXPECT_EQ(vendor_of(os) == "UNKNOWN", os == "UNKNOWN") << os;
  }
  EXPECT_EQ(detect_os("Cisco IOS Software, IOS-XE Software, Version 03.06", "version 15.2"),
            "IOS_XE");
}

class DeviceFilesTest : public testing::Test {
 protected:
  static std::string config(const std::string& hostname) {
    return "version 15.2\nhostname " + hostname + "\ninterface Loopback0\n shutdown\nend\n";
  }

  Opened load(const Options& options = {}) const { return open_snapshot(folder_.path(), options); }
  std::vector<std::string> of_devices(const std::string& path) const {
    return texts_at(load(), "devices." + path);
  }

  ScratchFolder folder_;
};

TEST_F(DeviceFilesTest, AFolderNameBeatsTheHostnameWhichBeatsAFileName) {
  folder_.write("oslo/192.0.2.1", config("a"));
  folder_.write("oslo/b/running-config.txt", config("Router"));
  folder_.write("oslo/b/show_version.txt", "Cisco IOS XE Software");
  folder_.write("oslo/b/inventory.txt", R"(NAME: "chassis", DESCR: "")");
  folder_.write("oslo/c/c.cfg", config("Router"));
  folder_.write("d.example.net.cfg", "interface Loopback0\n");
  folder_.write("sh_core1.cfg", config("e"));
  EXPECT_THAT(of_devices("name"), ElementsAre("a", "b", "c", "d.example.net", "e"));
  EXPECT_THAT(of_devices("platform.os"),
              ElementsAre("OS.IOS", "OS.IOS_XE", "OS.IOS", "OS.UNKNOWN", "OS.IOS"));
  EXPECT_THAT(
      of_devices("files.configFile"),
      ElementsAre("192.0.2.1", "running-config.txt", "c.cfg", "d.example.net.cfg", "sh_core1.cfg"));
  EXPECT_THAT(of_devices("outputs.commands.commandType"),
              testing::Contains("CommandType.INVENTORY"));
  EXPECT_THAT(notes_of(load()), ElementsAre());
}

TEST_F(DeviceFilesTest, ShowOutputJoinsItsConfig) {
  folder_.write("configs/a.cfg", config("a"));
  folder_.write("show/a/show_ip_route.txt", "routes of a");
  folder_.write("configs/backup-7.cfg", config("b"));
  folder_.write("b-show-clock.txt", "time of b");
  folder_.write("configs/c.cfg", config("c"));
  folder_.write("logs/monday.log", "c#show users\nusers of c\nc#\n");
  EXPECT_THAT(of_devices("name"), ElementsAre("a", "b", "c"));
  EXPECT_THAT(of_devices("outputs.commands.commandText"),
              ElementsAre("null", "show ip route", "show clock", "null", "null", "show users"));
}

TEST_F(DeviceFilesTest, DevicesThatShareAHostnameAreAllKept) {
  for (const char* path : {"a.cfg", "b.cfg", "oslo/sw.cfg", "rome/sw.cfg", "rome/sw.txt"}) {
    folder_.write(path, config("Switch"));
  }
  EXPECT_THAT(of_devices("name"), ElementsAre("a", "b", "oslo/sw", "rome/sw", "rome/sw-2"));
  EXPECT_THAT(notes_of(load()).at(0), EndsWith("also called Switch, so this one is named a"));
}

TEST_F(DeviceFilesTest, AFolderOfOneHostsLogsNamesItsDevice) {
  folder_.write("oslo/edge/putty1.log", "Router#sh run\n" + config("Router"));
  folder_.write("oslo/edge/putty2.log", "Router#show users\nnone\n");
  folder_.write("oslo/core/putty1.log", "Router#show users\nnone\n");
  folder_.write("rome/r7.log", "r7#show users\nnone\n");
  folder_.write("session-logs/monday.log", "r8#show users\nnone\n");
  folder_.write("leaf/startup.yaml", "- set:\n    system:\n      hostname: cumulus\n");
  EXPECT_THAT(texts_at(load(), "devices.name"), ElementsAre("core", "edge", "leaf", "r7", "r8"));
}

TEST_F(DeviceFilesTest, ALargeFileMayHoldMoreThanItsNameSays) {
  std::string table;
  while (table.size() < 100'000) table += "nothing to see\n";
  folder_.write("a/show_users.txt", table);
  folder_.write("b/show_users.txt", table + "b#show users\nnone\nc#sh run\n" + config("c"));
  EXPECT_THAT(texts_at(load(), "devices.name"), testing::IsSupersetOf({"a", "b", "c"}));
}

TEST_F(DeviceFilesTest, ALogIsCutAtItsPrompts) {
  folder_.write("session.log",
                "login as: ops\r\na>en\r\nPassword:\r\na#sh ver\r\nv\r\n"
                "a#ping 192.0.2.1\r\n!!!!!\r\na#sh run\r\n" +
                    config("a") + "a#ssh b\nops@b> show arp\nnone\n{master:0}\nops@b> ");
  EXPECT_THAT(of_devices("name"), ElementsAre("a", "b"));
  EXPECT_THAT(of_devices("outputs.commands.response"),
              ElementsAre("v\n", "!!!!!\n", config("a"), "none\n"));
  EXPECT_THAT(of_devices("files.config.lineNumber"), ElementsAre("8", "9", "10", "12", "null"));
}

TEST_F(DeviceFilesTest, ABannerIsNoSession) {
  const std::string text = "version 15.2\nhostname a\nbanner motd ^C\nb#show version\n^C\n";
  folder_.write("a.cfg", text + "a#");
  EXPECT_THAT(of_devices("outputs.commands.response"), ElementsAre(text));
}

TEST_F(DeviceFilesTest, TheRunningConfigBeatsTheStartupConfig) {
  folder_.write("a/running-config", "hostname now\n");
  folder_.write("a/startup-config", "hostname before\n");
  folder_.write("b/startup-config", "hostname only\n");
  EXPECT_THAT(of_devices("files.config.text"), ElementsAre("hostname now", "hostname only"));
}

constexpr std::string_view kRoutes =
    "Gateway of last resort is not set\n\nO     10.7.0.0/24 [110/2] via 10.1.0.2, 00:01:02, "
    "Vlan1\n";
constexpr std::string_view kPrefixes = "networkInstances.afts.ipv4Unicast.ipEntries.prefix";

TEST_F(DeviceFilesTest, ADevicesFilesMayHaveAnyNames) {
  const Cases layouts{{"a/first.txt", "a/second.txt"},
                      {"b/config.txt", "b/routes.txt"},
                      {"c/01_show_run.txt", "c/02_show_ip_route.txt"},
                      {"d/show_run_20240501.txt", "d/show_ip_route_2024-05-01.txt"},
                      {"e/2024-05-01/show_run.txt", "e/2024-05-01/routes.txt"},
                      {"f/show_run_final.txt", "f/ShowIpRoute.txt"},
                      {"configs/g.cfg", "show/g/table.txt"}};
  for (const auto& [backup, routes] : layouts) {
    folder_.write(std::string(backup), config(backup.starts_with("configs") ? "g" : "Router"));
    folder_.write(std::string(routes), std::string(kRoutes));
  }
  folder_.write("stray/table.txt", std::string(kRoutes));
  EXPECT_THAT(of_devices("name"), ElementsAre("a", "b", "c", "d", "e", "f", "g"));
  EXPECT_EQ(of_devices(std::string(kPrefixes)), std::vector<std::string>(7, "10.7.0.0/24"));
  EXPECT_THAT(notes_of(load()), ElementsAre(EndsWith("nothing says of which device")));
}

TEST_F(DeviceFilesTest, HeadingsPartOutputsAsPromptsDo) {
  folder_.write("tech.txt", "\n------- show running-config -------\n" + config("a") +
                                "`show ip route`\n" + std::string(kRoutes));
  EXPECT_THAT(of_devices(std::string(kPrefixes)), ElementsAre("10.7.0.0/24"));
}

TEST_F(DeviceFilesTest, JoinedBackupsAreSeveralDevices) {
  folder_.write("all.txt", config("a") + "!\nend\n" + config("b"));
  EXPECT_THAT(of_devices("name"), ElementsAre("a", "b"));
  EXPECT_EQ(of_devices("files.config.lineNumber").back(), "11");
  folder_.write("all.txt", "hostname a\nend  \nhostname b\n");
  EXPECT_THAT(of_devices("name"), ElementsAre("a", "b"));
}

TEST_F(DeviceFilesTest, TimestampsAndLogMessagesAreNoPartOfAConfig) {
  folder_.write("a.log",
                "[2024-05-01 10:00:01.1] a#sh run\n[2024-05-01 10:00:01.2] interface Lo0\n"
                "*Mar  1 00:01:02.123: %LINK-3-UPDOWN: Interface Gi0/2, changed state\n"
                "[2024-05-01 10:00:01.3]  shutdown\n");
  EXPECT_THAT(of_devices("files.config.text"), ElementsAre("interface Lo0"));
  EXPECT_THAT(of_devices("files.config.children.text"), ElementsAre("shutdown"));
}

TEST_F(DeviceFilesTest, ACutIsNoticedWithoutAClosingLine) {
  const std::string nxos = "feature bgp\ninterface Ethernet1/1\n  no switchport\n";
  const std::string junos = "set version 20.4R3\nset interfaces lo0 unit 0 family inet\n";
  const auto result = [&](const std::string& text) {
    return texts_at(open_snapshot(folder_.write("a.cfg", text)), "devices.snapshotInfo.result")
        .at(0);
  };
  for (const std::string& cut :
       {nxos + "\x1b[7m--More--\x1b[m", nxos + "  ip addr", nxos + "  ip address 10.0.",
        "!Command: show running-config\n" + nxos + "  mtu 92", junos + "---(more 45%)---\n",
        junos + "set interfaces lo0 unit 1 fam", junos + "se", ": Saved\nASA Version 9.8(2)\n"s}) {
    EXPECT_THAT(result(cut), HasSubstr("FILE_TRANSFER_FAILED")) << cut;
  }
  for (const std::string& whole :
       {nxos + "  no ip address", nxos + "ip routing", nxos + "  switchport mode access",
        junos + "set security nat source rule-set s rule r then source-nat interface",
        nxos + "  description to the router", nxos + "--More--\n  mtu 9216",
        "!Command: show running-config\n" + nxos + "line vty", junos + "set snmp community pro"}) {
    EXPECT_THAT(result(whole), HasSubstr("completed")) << whole;
  }
}

TEST_F(DeviceFilesTest, OutputThatStopsAtAPagerIsReported) {
  folder_.write("a.log", "a#sh run\n" + config("a") + "a#sh ip route\n" + std::string(kRoutes) +
                             " --More-- ");
  EXPECT_THAT(notes_of(load()), ElementsAre(HasSubstr("a.log:11: the output stops at a pager")));
}

/// Cannot open a file named `locked`.
class LockedFiles final : public FileSystem {
  int fault(std::string_view action, const std::string& path) const noexcept override {
    return action == "open" && path.ends_with("locked") ? EACCES : 0;
  }
};

TEST_F(DeviceFilesTest, ABadBackupIsAFailedDevice) {
  std::string deep;
  for (size_t i = 0; i < 200; ++i) deep += std::string(i, ' ') + "x\n";
  folder_.write("deep.cfg", deep);
  folder_.write("denied", "Command authorization failed.\n");
  folder_.write("empty", "\xef\xbb\xbf\r\n");
  folder_.write("good", config("good"));
  folder_.write("locked", config("locked"));
  const LockedFiles files;
  const Opened opened = load({.files = &files});
  EXPECT_THAT(
      texts_at(opened, "devices.snapshotInfo.result"),
      ElementsAre(HasSubstr("PARSER_EXCEPTION"), HasSubstr("AUTHORIZATION_FAILED"),
                  HasSubstr("MISSING_FILE"), HasSubstr("completed"), HasSubstr("IO_ERROR")));
  EXPECT_EQ(std::ranges::count(opened.report.notes, Note::Kind::kFailed, &Note::kind), 4);
}

TEST_F(DeviceFilesTest, ADeviceWhoseEveryOutputFailedIsAFailedOne) {
  folder_.write("a/show_ip_route.txt", "Connection timed out\n");
  folder_.write("a/show_version.txt", "");
  folder_.write("b/show_clock.txt", "12:00\n");
  folder_.write("b/show_version.txt", "");
  folder_.write("c.cfg", "Username: \nPassword: \n");
  folder_.write("logs/core.20240501.010101", "a clogin error: Connection refused\n");
  EXPECT_THAT(
      of_devices("snapshotInfo.result"),
      ElementsAre(HasSubstr("TIMEOUT"), HasSubstr("completed"), HasSubstr("AUTHENTICATION")));
}

TEST_F(DeviceFilesTest, EverySkippedFileIsReported) {
  folder_.write(".git/config", config("git"));
  folder_.write("README.md", config("example"));
  folder_.write("image.bin", "\x7f\x01\x02\0\0\0\0"s);
  folder_.write("notes.txt", "Ask about the spare switch.\n");
  folder_.write("router.db", "# No device yet.\n");
  std::filesystem::create_directory_symlink(folder_.path(), folder_ / "self");
  EXPECT_THAT(failure_of([&] { load(); }), HasSubstr("found no device files"));
  folder_.write("z\xfc.cfg", "!\ndescription Z\xfcrich\n");
  EXPECT_THAT(of_devices("name"), ElementsAre("z\ufffd"));
  EXPECT_THAT(notes_of(load()),
              ElementsAre(EndsWith(".git: hidden"), HasSubstr("README.md: not a device file"),
                          HasSubstr("image.bin: binary"), HasSubstr("notes.txt: neither"),
                          HasSubstr("router.db: a list"), HasSubstr("self: the same folder"),
                          HasSubstr(".cfg:2: bytes that are not UTF-8")));
}

TEST_F(DeviceFilesTest, NoBreakSpacesInShowOutputAreSpaces) {
  folder_.write("r1/show_version.txt", "Cisco IOS Software, C1 Software, Version\u00a015.2(4)\n");
  EXPECT_THAT(of_devices("platform.osVersion"), ElementsAre("15.2(4)"));
}

TEST_F(DeviceFilesTest, OneFileLoadsAndItsOsCanBeGiven) {
  const std::string file = folder_.write("running-config.txt", config("a"));
  const Opened opened = open_snapshot(file, {.os = "eos"});
  EXPECT_THAT(texts_at(opened, "devices.name"), ElementsAre("a"));
  EXPECT_THAT(texts_at(opened, "devices.platform.vendor"), ElementsAre("Vendor.ARISTA"));
  EXPECT_THAT(failure_of([&] { open_snapshot(file, {.os = "dos"}); }, Error::Kind::kUsage),
              HasSubstr("no OS named dos"));
}

TEST(Demo, LoadsWithoutRemarks) {
  const Opened demo = open_demo();
  EXPECT_THAT(notes_of(demo), ElementsAre());
  EXPECT_EQ(demo.report.devices_by_os,
            (std::map<std::string, uint64_t>{
                {"ARISTA_EOS", 2}, {"IOS_XE", 1}, {"JUNOS", 1}, {"NXOS", 2}}));
}

}  // namespace
}  // namespace trawl::ingest
