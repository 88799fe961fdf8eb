#include "ingest/show_output.h"

#include <algorithm>
#include <mutex>

#include "base/blanks.h"
#include "ingest/capture/command.h"
#include "ingest/capture/os_detection.h"
#include "ingest/config/words.h"
#include "ingest/show/commands.h"
#include "ingest/show/topics.h"
#include "ingest/show/values.h"

namespace trawl::ingest::show {
namespace {

struct TopicInfo {
  MakeSink make_sink;
  bool in_topology;
  bool lines_stand_alone;  ///< Whether a line keeps its meaning when a filter takes others away.
};

/// In the order of Topic.
constexpr auto kTopics = std::to_array<TopicInfo>({
    {inventory_sink, false, false},
    {version_sink, true, true},
    {vrf_sink, true, false},
    {interface_sink, true, false},
    {hsrp_sink, true, false},
    {vrrp_sink, true, false},
    {vlan_sink, false, false},
    {cdp_sink, true, false},
    {lldp_sink, true, false},
    {bgp_sink, true, false},
    {ospf_sink, true, true},
    {arp_sink, false, true},
    {mac_sink, false, true},
    {route_sink, false, false},
});

struct Platform {
  std::string_view systems;
  std::span<const Command> (*commands)();
};

constexpr auto kPlatforms = std::to_array<Platform>({
    {"IOS|IOS_XE|IOS_XR", ios_commands},
    {"NXOS", nxos_commands},
    {"ARISTA_EOS", eos_commands},
    {"JUNOS", junos_commands},
    {"CUMULUS|LINUX", frr_commands},
    {"FORTINET", fortios_commands},
    {"PAN_OS", panos_commands},
    {"NOKIA", sros_commands},
});

std::span<const Command> commands_of(Constant os) {
  for (const Platform& platform : kPlatforms) {
    if (is_one_of(os, platform.systems)) return platform.commands();
  }
  return {};
}

const Command* find_command(std::span<const Command> commands, const Request& request) {
  const auto found = std::ranges::find_if(
      commands, [&](const Command& known) { return fits(request.words, known.words); });
  return found == commands.end() ? nullptr : &*found;
}

/// Compiled when first needed.
const Rules& rules_of(const Command& command) {
  static std::mutex mutex;
  static std::map<const Command*, Rules> compiled;
  const std::scoped_lock lock(mutex);
  const auto [rules, added] = compiled.try_emplace(&command);
  if (added) rules->second = command.text();
  return rules->second;
}

struct Output {
  const Capture* capture;
  const Command* command;
  Request request;
  std::optional<size_t> json;  ///< Where it starts.

  /// The next hops of a prefix are those of the first output that has it: a whole table before a
  /// part, JSON before text, and a later capture before an earlier one.
  auto order(const Capture* first) const {
    const ptrdiff_t position = capture - first;
    return std::tuple(command->topic, request.arguments > 0, command, !json,
                      command->topic == kRoutes ? -position : position);
  }
};

std::vector<Output> outputs_of(const CapturedDevice& device, const DeviceModel& model) {
  const std::span<const Command> commands = commands_of(device.os);
  std::vector<Output> outputs;
  for (const Capture& capture : device.captures) {
    if (capture.type == kConfigCommand) continue;
    std::optional<Request> request = parse_request(capture.command, model);
    if (!request) continue;
    const Command* command = find_command(commands, *request);
    if (command == nullptr) continue;
    outputs.push_back({&capture, command, std::move(*request), json_start(capture.text)});
  }
  std::ranges::sort(outputs, {},
                    [&](const Output& output) { return output.order(device.captures.data()); });
  return outputs;
}

/// Why a pipe makes an output unfit to be read; empty if it does not.
std::string_view fault_of_pipe(const Output& output) {
  using enum Request::Pipe;
  const Request& request = output.request;
  if (request.pipe == kOther)
    return "not read: only text and JSON are; capture it without the pipe";
  const bool by_line = kTopics[output.command->topic].lines_stand_alone ||
                       is_among(output.command->words.substr(output.command->words.rfind(' ') + 1),
                                "brief status description");
  const bool loses_meaning = request.all_vrfs || (request.pipe == kSifted && !by_line);
  return request.pipe != kWhole && loses_meaning
             ? "not read: a filter may have taken the lines that say what the rest belong to"
             : "";
}

/// An output that no rule matched may be empty, or say that a feature is off. Anything else is
/// reported.
void explain_unmatched(std::string_view text, Problems& problems) {
  static const Rules kRefusals = {
      {kEntry,
       "~<Invalid input|Invalid command|Incomplete command|Ambiguous command|yntax error|"
       "nknown command|uthorization failed|uthorization denied|ermission denied>"}};
  constexpr int kLongestMessage = 3;
  int lines = 0;
  TakenList taken;
  for (std::string_view rest = text; !rest.empty() && lines <= kLongestMessage;) {
    const std::string_view line = trim(take_line(rest));
    if (line.empty()) continue;
    if (kRefusals[0].pattern.matches({line, 0, {}}, taken)) {
      return problems.at(line, "the device refused the command");
    }
    if (!line.starts_with('%')) ++lines;
  }
  if (lines > kLongestMessage)
    problems.at(trim_start(text), "not read: the output is in no known form");
}

void read_output(const Output& output, Target& target, std::vector<Note>& notes) {
  const Command& command = *output.command;
  const std::string_view text = output.capture->text;
  Problems problems(*output.capture, notes);
  if (const std::string_view fault = fault_of_pipe(output); !fault.empty()) {
    return problems.overall(fault);
  }
  Row row(*output.capture, problems);
  const RowSink sink = kTopics[command.topic].make_sink(target);
  if (!output.json) {
    if (!read_text_rows(text, rules_of(command), row, problems, sink))
      explain_unmatched(text, problems);
  } else if (command.json != nullptr) {
    read_json_rows(text.substr(*output.json), command.json(), row, problems, sink);
  } else {
    problems.at(text.substr(*output.json), "not read: this command is read as text, not as JSON");
  }
}

/// Reports the first output that a known OS would have had read.
void report_unknown_os(const CapturedDevice& device, std::vector<Note>& notes) {
  for (const Capture& capture : device.captures) {
    const std::optional<Request> request = parse_request(capture.command, {});
    if (!request || find_command(ios_commands(), *request) == nullptr) continue;
    return Problems(capture, notes)
        .overall("not read: the OS of " + device.name +
                 " is not known; capture `show version`, or give --os");
  }
}

}  // namespace
}  // namespace trawl::ingest::show

namespace trawl::ingest {

bool is_beyond_topology(std::string_view command) {
  const std::optional<show::Request> request = show::parse_request(command, {});
  const show::Command* known =
      request ? show::find_command(show::ios_commands(), *request) : nullptr;
  return known != nullptr && !show::kTopics[known->topic].in_topology;
}

bool shows_cables(std::string_view command) {
  const std::optional<show::Request> request = show::parse_request(command, {});
  if (!request) return false;
  const auto is_heard = [&](const show::Command& known) {
    return (known.topic == show::kCdp || known.topic == show::kLldp) &&
           fits(request->words, known.words);
  };
  return std::ranges::any_of(show::kPlatforms, [&](const show::Platform& platform) {
    return std::ranges::any_of(platform.commands(), is_heard);
  });
}

void read_show_output(const CapturedDevice& device, Scope scope, DeviceModel& model,
                      std::vector<Note>& notes) {
  if (device.os == kUnknownOs) {
    show::report_unknown_os(device, notes);
    return;
  }
  const bool has_config = device.config && device.captures[*device.config].is_good_config();
  show::DeviceState state{.model = model, .has_config = has_config};
  size_t rank = 0;
  // The other commands are taken apart again once the names of the VRFs are known.
  for (const bool early : {true, false}) {
    for (const show::Output& output : show::outputs_of(device, model)) {
      if ((output.command->topic <= show::kVrfs) != early) continue;
      if (scope == Scope::kTopology && !show::kTopics[output.command->topic].in_topology) continue;
      show::Target target(state, output.request, rank++);
      show::read_output(output, target, notes);
    }
  }
  model.settle_tables();
}

}  // namespace trawl::ingest
