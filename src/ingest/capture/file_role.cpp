#include "ingest/capture/file_role.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/blanks.h"
#include "base/file_system.h"
#include "ingest/capture/command.h"

namespace trawl::ingest {
namespace {

// Each is a list of lower-case words.
constexpr std::string_view kConfigExtensions = "cfg conf config set rsc";
constexpr std::string_view kTextExtensions = "txt text log raw out json";
constexpr std::string_view kOtherExtensions =
    "css csv htm html ini j2 js json jsonl md nqe py rst sh svg toml tsv xml yaml yml";
constexpr std::string_view kOtherStems = "changelog dockerfile license makefile readme";
constexpr std::string_view kDeviceLists =
    "router.db routers.all routers.down routers.failed routers.up host_nos.txt";
constexpr std::string_view kPartingFolders = "config configs show";

bool is_among(std::string_view word, std::string_view list) {
  const std::string lower = lower_case(word);
  while (!list.empty()) {
    if (take_token(list) == lower) return true;
  }
  return false;
}

std::string_view extension_of(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot == name.npos ? std::string_view() : name.substr(dot + 1);
}

std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == path.npos ? 0 : slash);
}

/// `path` without the folders that only part configs from show output.
std::string without_parting_folders(std::string_view path) {
  if (path.empty()) return {};
  std::string above = without_parting_folders(folder_of(path));
  return is_among(file_name(path), kPartingFolders) ? above : join_path(above, file_name(path));
}

/// The command that a stem such as `show_ip_route` or `running-config` stands for, if any.
std::string command_named(std::string_view stem) {
  static const RE2 kRunning(
      R"((?i)(?:running|run|current|latest|backup)(?:[-_. ]?(?:config|cfg))?|)"
      R"(config(?:uration)?|juniper|frr|\d{4}-?\d\d-?\d\d[-_T\d:.Z]*)");
  static const RE2 kStartup(R"((?i)startup(?:[-_. ]?(?:config|cfg))?)");
  // `sh-core1` and `get-fw1` are more likely devices than commands.
  static const RE2 kHyphenated(R"((?i)show(?:-[^_ ]*)?|sh-(?:run|ver|ip|int)\w*(?:-[^_ ]*)?)");
  static const RE2 kDated(R"((.*[[:alpha:]].*?)[-_. ]+(?:19|20)\d\d-?\d\d-?\d\d[-_T\d:.Z]*)");
  static const RE2 kNumbered(R"((?i)\d{1,3}[-_. ]+(sh(?:ow)?[-_ ].+))");
  if (std::string core;
      RE2::FullMatch(stem, kDated, &core) || RE2::FullMatch(stem, kNumbered, &core)) {
    return command_named(core);
  }
  if (RE2::FullMatch(stem, kRunning)) return "show running-config";
  if (RE2::FullMatch(stem, kStartup)) return "show startup-config";
  const bool hyphenated = RE2::FullMatch(stem, kHyphenated);
  std::string command(stem);
  std::ranges::replace(command, hyphenated ? '-' : '_', ' ');
  const bool has_words = hyphenated || command.find(' ') != command.npos;
  return has_words && is_show_command(command) ? command : "";
}

/// Whether `stem` is `name`, alone or before a separator.
bool is_named_after(std::string_view stem, std::string_view name) {
  if (name.empty() || lower_case(stem.substr(0, name.size())) != lower_case(name)) return false;
  static const RE2 kDateOrNothing(R"((?:[-_. ]\d{4}-?\d\d-?\d\d.*)?)");
  return RE2::FullMatch(stem.substr(name.size()), kDateOrNothing);
}

std::string_view reason_to_skip(std::string_view path, bool names_command) {
  const std::string_view name = file_name(path);
  if (is_among(name, kDeviceLists)) return "a list of devices, not a device";
  static const RE2 kRancidLog(R"(.+\.\d{8}\.\d{6})");
  if (file_name(folder_of(path)) == "logs" && RE2::FullMatch(name, kRancidLog))
    return "RANCID's own log";
  if (name.ends_with('~')) return "an editor's backup";
  const std::string_view extension = extension_of(name);
  if (names_command && is_among(extension, kTextExtensions)) return {};
  if (is_among(extension, kOtherExtensions) || is_among(stem_of(name), kOtherStems)) {
    return "not a device file, going by its name";
  }
  return {};
}

}  // namespace

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name(path);
  const std::string_view extension = extension_of(name);
  const bool known = is_among(extension, kConfigExtensions) || is_among(extension, kTextExtensions);
  return known && !extension.empty() ? name.substr(0, name.rfind('.')) : name;
}

std::string_view device_folder(std::string_view folder) {
  static const RE2 kPart(R"(flash|\d{4}-?\d\d-?\d\d[-_T\d:.Z]*)");
  return RE2::FullMatch(file_name(folder), kPart) ? folder_of(folder) : folder;
}

FileRole unknown_role(std::string_view path) {
  return {.label = std::string(stem_of(path)),
          .site = without_parting_folders(folder_of(path)),
          .suggests_config = is_among(extension_of(file_name(path)), kConfigExtensions) ||
                             is_among(file_name(folder_of(path)), "config configs")};
}

FileRole file_role(std::string_view path) {
  static const RE2 kPrefixed(
      R"((?i)(.+?)[-_. ]+((?:sh|show)[-_ ].+|(?:running|startup)[-_]config))");
  // NVUE keeps a whole configuration under this name.
  const bool is_nvue = file_name(path) == "startup.yaml";
  const std::string_view stem = is_nvue ? "config" : stem_of(path);
  FileRole role = unknown_role(path);
  const std::string folder = role.site;
  role.command = command_named(stem);

  std::string prefix;
  std::string suffix;
  if (!role.command.empty() || is_named_after(stem, file_name(folder))) {
    role.kind = FileRole::Kind::kOfFolder;
    role.label = file_name(device_folder(folder));
    role.site = folder_of(device_folder(folder));
  } else if (RE2::FullMatch(stem, kPrefixed, &prefix, &suffix) && !command_named(suffix).empty()) {
    role.kind = FileRole::Kind::kOfPrefix;
    role.command = command_named(suffix);
    role.label = prefix;
    if (is_named_after(prefix, file_name(folder))) {
      role.kind = FileRole::Kind::kOfFolder;
      role.site = folder_of(folder);
    }
  }
  if (!is_nvue) role.reason = reason_to_skip(path, !role.command.empty());
  if (!role.reason.empty()) role.kind = FileRole::Kind::kNotDeviceData;
  return role;
}

}  // namespace trawl::ingest
