#include "ingest/router_db.h"

#include <fmt/core.h>

#include <unordered_set>

#include "base/blanks.h"
#include "base/decode_text.h"
#include "ingest/capture/command.h"
#include "ingest/capture/host_name.h"
#include "ingest/record_builder.h"

namespace trawl::ingest {
namespace {

constexpr size_t kLargestList = size_t{64} << 20;

/// Only the first field is ever taken from a line: the others may be credentials.
std::string_view listed_name(std::string_view line) {
  // RANCID 3 parts fields with semicolons, which lets a name be an IPv6 address.
  const std::string_view first = trim(line.substr(0, line.find(';')));
  return parse_ip_address(first) ? first : trim(first.substr(0, first.find_first_of(":, \t")));
}

class DeviceLists {
 public:
  DeviceLists(const SourceTree& tree, const Grouping& grouping, Job& job) : tree_(tree), job_(job) {
    for (const DeviceFiles& device : grouping.devices) {
      taken_.insert(device.name);
      for (const FilePart* part : device.parts) {
        for (const std::string& name : {device.name, part->role->label, part->hostname}) {
          remember(tree.files[part->file].path, lower_case(name));
        }
      }
    }
  }

  void read(const SourceFile& list) {
    const std::string folder = list.path.substr(0, list.path.rfind('/') + 1);
    const std::string text = decode_text(tree_.read(list, kLargestList));
    uint64_t number = 0;
    for (std::string_view rest = text; !rest.empty();) {
      const std::string name(listed_name(take_line(rest)));
      ++number;
      if (name.empty() || name.starts_with('#') || is_present(folder, lower_case(name))) continue;
      names_.insert(folder + lower_case(name));
      job_.note(
          {tree_.label(list), number, Note::Kind::kFailed,
           fmt::format("{} failed: it is listed here, but has no backup", add(folder, name))});
    }
  }

 private:
  /// Notes that a name is found under each folder on the way to `path`.
  void remember(const std::string& path, const std::string& name) {
    size_t end = 0;
    do {
      const std::string folder = path.substr(0, end);
      const std::string bare(without_domain(name));
      names_.insert(folder + name);
      if (bare != name) shortened_.insert(folder + bare);
      end = path.find('/', end) + 1;
    } while (end > 0);
  }

  /// A name with its domain is the name without, but not that with another domain.
  bool is_present(const std::string& folder, const std::string& name) const {
    const std::string bare = folder + std::string(without_domain(name));
    return names_.contains(folder + name) || shortened_.contains(folder + name) ||
           (names_.contains(bare) && !shortened_.contains(bare));
  }

  /// Returns the name that the device got.
  std::string add(const std::string& folder, const std::string& listed) {
    std::string name = listed;
    for (size_t n = 1; !taken_.insert(name).second; ++n) {
      name = decode_text(folder) + listed + (n > 1 ? fmt::format("-{}", n) : "");
    }
    arena_.reset();
    RecordBuilder info("DeviceSnapshotInfo", arena_);
    info.set_alternative("result", "collectionFailed", "MISSING_FILE");
    RecordBuilder device("Device", arena_);
    job_.add_device(0, device.set_text("name", name).set("snapshotInfo", info.build()).build());
    return name;
  }

  const SourceTree& tree_;
  Job& job_;
  std::unordered_set<std::string> taken_;
  // Each holds a folder followed by a name in lower case.
  std::unordered_set<std::string> names_;
  std::unordered_set<std::string> shortened_;  ///< Those that have a domain, without it.
  Arena arena_;
};

}  // namespace

void add_devices_without_backups(const SourceTree& tree, const Grouping& grouping, Job& job) {
  std::optional<DeviceLists> lists;
  for (const SourceFile& file : tree.files) {
    if (lower_case(file_name(file.path)) != "router.db") continue;
    if (!lists) lists.emplace(tree, grouping, job);
    try {
      lists->read(file);
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::kInput) throw;
      job.note({.file = tree.label(file), .reason = error.what()});
    }
  }
}

}  // namespace trawl::ingest
