#include "ingest/capture/grouping.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include <re2/re2.h>
#include "base/decode_text.h"
#include "base/file_system.h"
#include "ingest/capture/command.h"

namespace trawl::ingest {
namespace {

using Kind = FileRole::Kind;

struct Group {
  std::string site;
  std::string label;
  bool has_folder = false;  ///< Whether `label` is the name of a folder of its own.
  std::string hostname;
  bool has_config = false;
  std::vector<const FilePart*> parts;
  std::string name;

  void add(const FilePart& part) {
    if (hostname.empty() || (part.has_config && !part.hostname.empty())) hostname = part.hostname;
    has_config = has_config || part.has_config;
    parts.push_back(&part);
  }
};

/// Groups by a path, in any case. A path that two groups claim leads to neither.
class GroupIndex {
 public:
  void add(std::string_view path, Group& group) {
    Group*& known = groups_.try_emplace(lower_case(path), &group).first->second;
    if (known != &group) known = nullptr;
  }

  Group* find(std::string_view path) const {
    const auto found = groups_.find(lower_case(path));
    return found == groups_.end() ? nullptr : found->second;
  }

 private:
  std::unordered_map<std::string, Group*> groups_;
};

/// Whether the path, rather than the content, says whose a part is.
bool is_placed(const FilePart& part) {
  return part.role->kind != Kind::kUnknown && part.host.empty();
}

std::string path_of(const FileRole& role) { return join_path(role.site, role.label); }

/// Whether a folder's name says what it holds, or when, rather than whose it is.
bool is_general(std::string_view name) {
  static const RE2 kGeneral(
      R"((?i)(?:(?:log|session|capture|output|backup|terminal|console|putty|securecrt|ssh|cli|device|raw|data|pre|post|before|after|check)s?|[-_. :T\d])*)");
  return RE2::FullMatch(name, kGeneral);
}

/// The folders that hold logs of just one host, in files that are not named for it, and no other
/// device's files. Only the folder's name then says which device that is.
std::unordered_set<std::string> find_log_folders(std::span<const FilePart> parts) {
  std::unordered_map<std::string, std::string_view> hosts;
  for (const FilePart& part : parts) {
    if (part.is_log && !is_placed(part)) hosts.emplace(part.role->site, part.hostname);
  }
  if (hosts.empty()) return {};
  for (const FilePart& part : parts) {
    const auto own = hosts.find(part.role->site);
    const bool is_other =
        own != hosts.end() && part.recognised &&
        (is_placed(part) || part.hostname != own->second ||
         lower_case(part.role->label).find(lower_case(part.hostname)) != std::string::npos);
    if (is_other) hosts.erase(own);
    for (std::string above = part.role->site; above.find('/') != above.npos;) {
      hosts.erase(above.erase(above.rfind('/')));
    }
  }
  std::unordered_set<std::string> folders;
  for (const auto& [folder, host] : hosts) {
    if (!is_general(file_name(device_folder(folder)))) folders.insert(folder);
  }
  return folders;
}

/// Configurations found devices; all else joins one if it can.
class Grouper {
 public:
  explicit Grouper(std::span<const FilePart> parts) : log_folders_(find_log_folders(parts)) {
    for (const FilePart& part : parts) {
      if (is_placed(part)) add_placed(part);
      if (!is_placed(part) && part.has_config) ++configs_in_folder_[part.role->site];
    }
    for (const FilePart& part : parts) {
      if (!is_placed(part) && part.has_config) add_config(part);
    }
    for (Group& group : groups_) {
      if (!group.has_config || group.hostname.empty()) continue;
      by_hostname_.add(join_path(group.site, group.hostname), group);
      anywhere_.add(group.hostname, group);
    }
    for (const FilePart& part : parts) {
      if (!is_placed(part) && !part.has_config) claim_folder(part);
    }
    for (const FilePart& part : parts) {
      if (!is_placed(part) && !part.has_config) add_output(part);
    }
    for (Group& group : groups_) {
      if (group.has_folder || !log_folders_.contains(group.site)) continue;
      give_folder(group, std::string(device_folder(group.site)));
    }
  }

  std::deque<Group>& groups() { return groups_; }
  std::vector<Note>& notes() { return notes_; }

 private:
  Group& found(const FilePart& part) {
    return groups_.emplace_back(Group{.site = part.role->site, .label = part.role->label});
  }

  static void give_folder(Group& group, const std::string& folder) {
    group.has_folder = true;
    group.label = file_name(folder);
    group.site = folder.substr(0, folder.size() - group.label.size());
  }

  /// The only device with a part's host name, unless each of the two has a folder of logs.
  Group* namesake_of(const FilePart& part) const {
    Group* group = anywhere_.find(part.hostname);
    const bool apart = group != nullptr && log_folders_.contains(part.role->site) &&
                       log_folders_.contains(group->site) &&
                       device_folder(group->site) != device_folder(part.role->site);
    return apart ? nullptr : group;
  }

  void add_placed(const FilePart& part) {
    const std::string path = path_of(*part.role);
    Group*& first = placed_[path];
    if (first == nullptr) {
      first = &found(part);
      by_label_.add(path, *first);
    }
    // Two configurations that name different hosts are never one device's.
    const bool other = part.has_config && first->has_config && !part.hostname.empty() &&
                       !first->hostname.empty() && part.hostname != first->hostname;
    if (other) return found(part).add(part);
    first->has_folder = first->has_folder || (part.role->kind == Kind::kOfFolder && !path.empty());
    first->add(part);
  }

  /// The device that owns the folder where a part lies, unless other devices' configs are there.
  Group* folder_owner(const FilePart& part) {
    auto owner = placed_.find(part.role->site);
    if (owner == placed_.end()) owner = placed_.find(std::string(device_folder(part.role->site)));
    if (owner == placed_.end() || !part.host.empty()) return nullptr;
    Group& group = *owner->second;
    if (!part.hostname.empty() && !group.hostname.empty()) {
      return part.hostname == group.hostname ? &group : nullptr;
    }
    return configs_in_folder_[part.role->site] <= 1 ? &group : nullptr;
  }

  void add_config(const FilePart& part) {
    Group* group = folder_owner(part);
    for (const std::string& name : {part.host.empty() ? part.role->label : "", part.hostname}) {
      if (group != nullptr || name.empty()) continue;
      Group* outputs = by_label_.find(join_path(part.role->site, name));
      if (outputs != nullptr && !outputs->has_config) group = outputs;
    }
    if (group == nullptr) {
      group = &found(part);
      if (part.host.empty()) by_label_.add(path_of(*part.role), *group);
    }
    group->add(part);
    last_config_in_folder_[part.role->site] = group;
  }

  /// Show output makes a folder a device's, whatever its files are called, if the folder has just
  /// one configuration or is named as one is.
  void claim_folder(const FilePart& output) {
    const std::string& folder = output.role->site;
    if (!output.is_show_output || placed_.contains(folder)) return;
    if (configs_in_folder_[folder] == 0) {
      if (Group* named = by_label_.find(folder)) placed_[folder] = named;
    } else if (configs_in_folder_[folder] == 1) {
      Group& group = *last_config_in_folder_.at(folder);
      placed_[folder] = &group;
      // Files that are named for the device may as well lie in a site's folder.
      const std::string label = lower_case(output.role->label);
      if (folder.empty() || label.starts_with(lower_case(group.label))) return;
      give_folder(group, folder);
    }
  }

  void add_output(const FilePart& part) {
    Group* group = folder_owner(part);
    if (group == nullptr && part.is_show_output) group = by_label_.find(path_of(*part.role));
    if (!part.recognised && (group == nullptr || (!group->has_folder && !part.is_show_output))) {
      notes_.push_back(
          {.file = part.label,
           .kind = Note::Kind::kSkipped,
           .reason = part.is_show_output
                         ? "show output, but nothing says of which device"
                         : "neither a configuration nor the output of a named command"});
      return;
    }
    const std::string host_path = join_path(part.role->site, part.hostname);
    if (group == nullptr && part.host.empty()) group = by_label_.find(path_of(*part.role));
    if (group == nullptr && !part.hostname.empty()) group = by_hostname_.find(host_path);
    if (group == nullptr && !part.hostname.empty()) group = namesake_of(part);
    if (group == nullptr) {
      group = &found(part);
      if (!part.hostname.empty()) by_hostname_.add(host_path, *group);
    }
    group->add(part);
  }

  std::unordered_set<std::string> log_folders_;
  std::deque<Group> groups_;
  std::unordered_map<std::string, Group*> placed_;
  std::unordered_map<std::string, size_t> configs_in_folder_;
  std::unordered_map<std::string, Group*> last_config_in_folder_;
  GroupIndex by_label_;
  GroupIndex by_hostname_;
  GroupIndex anywhere_;  ///< By host name alone.
  std::vector<Note> notes_;
};

/// The names that a group may have, best first.
constexpr size_t kNameChoices = 3;

std::string name_choice(const Group& group, size_t choice, std::string_view top_name) {
  const std::string label = group.label.empty() ? std::string(top_name) : group.label;
  if (choice == 0 && !group.has_folder && !group.hostname.empty()) return group.hostname;
  return decode_text(choice < 2 ? label : join_path(group.site, label));
}

/// Groups that want one name all move on to their next choice, so that none is favoured by order.
void name_groups(std::deque<Group>& groups, std::string_view top_name) {
  std::unordered_set<std::string> taken;
  for (size_t choice = 0; choice < kNameChoices; ++choice) {
    std::unordered_map<std::string, std::vector<Group*>> wanted;
    for (Group& group : groups) {
      if (group.name.empty()) wanted[name_choice(group, choice, top_name)].push_back(&group);
    }
    for (const auto& [name, rivals] : wanted) {
      if (rivals.size() == 1 && taken.insert(name).second) rivals.front()->name = name;
    }
  }
  std::unordered_map<std::string, size_t> numbers;
  for (Group& group : groups) {
    while (group.name.empty()) {
      const std::string last = name_choice(group, kNameChoices - 1, top_name);
      const size_t number = ++numbers[last];
      const std::string name = number == 1 ? last : fmt::format("{}-{}", last, number);
      if (taken.insert(name).second) group.name = name;
    }
  }
}

}  // namespace

Grouping group_into_devices(std::span<const FilePart> parts, std::string_view top_name) {
  Grouper grouper(parts);
  name_groups(grouper.groups(), top_name);
  Grouping grouping{.notes = std::move(grouper.notes())};
  for (Group& group : grouper.groups()) {
    std::ranges::sort(group.parts);
    if (const std::string wanted = name_choice(group, 0, top_name); wanted != group.name) {
      grouping.notes.push_back(
          {.file = group.parts.front()->label,
           .reason = fmt::format("another device is also called {}, so this one is named {}",
                                 wanted, group.name)});
    }
    grouping.devices.push_back({std::move(group.name), std::move(group.parts)});
  }
  return grouping;
}

}  // namespace trawl::ingest
