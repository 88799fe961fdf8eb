#include "ingest/device_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>

#include "ingest/capture/command.h"
#include "ingest/capture/grouping.h"
#include "ingest/capture/os_detection.h"
#include "ingest/capture/text_search.h"
#include "ingest/device_record.h"
#include "ingest/record_builder.h"
#include "ingest/router_db.h"
#include "ingest/show_output.h"
#include "ingest/topology/topology.h"

namespace trawl::ingest {
namespace {

/// A file's parts: one for each host whose prompts it shows, if there are several.
std::vector<FilePart> parts_of(const FileCaptures& read, const FilePart& whole) {
  // Only the first captures can be without a prompt.
  const bool several = std::ranges::any_of(read.captures, [&](const Capture& capture) {
    return !capture.host.empty() && capture.host != read.captures.back().host;
  });
  std::map<std::string_view, FilePart> by_host;
  for (const Capture& capture : read.captures) {
    const std::string_view host = several ? std::string_view(capture.host) : "";
    FilePart& part = by_host.try_emplace(host, whole).first->second;
    part.host = host;
    part.recognised = read.recognised;
    part.is_show_output = read.is_show_output;
    part.is_log = part.is_log || !capture.host.empty();
    part.has_config = part.has_config || capture.is_good_config();
    std::string hostname = capture.is_good_config() ? configured_hostname(capture.text) : "";
    if (!hostname.empty()) part.hostname = std::move(hostname);
    if (part.hostname.empty()) part.hostname = capture.host;
  }
  std::vector<FilePart> parts;
  parts.reserve(by_host.size());
  for (auto& [host, part] : by_host) parts.push_back(std::move(part));
  return parts;
}

/// Whether a file such as `sh_core1.cfg` is a device's backup, and only sounds like a command.
bool is_misnamed_config(const FileCaptures& read) {
  if (read.captures.size() != 1) return false;
  const Capture& only = read.captures.front();
  return only.host.empty() && !may_show_config(only.command) && contains(only.text, "name") &&
         looks_like_config(only.text) && !configured_hostname(only.text).empty();
}

bool is_in_topology(const FilePart& part) {
  return part.has_config || !part.hostname.empty() || !is_beyond_topology(part.role->command);
}

/// A larger text costs less to read again than fresh memory to keep it in.
constexpr uint64_t kLargestKeptVerbatim = 4 << 10;
constexpr uint64_t kSmallestTrusted = 32 << 10;
constexpr uint64_t kMostKept = 64 << 20;
constexpr uint64_t kMostWaiting = 4 << 20;

/// What the survey of a file leaves for later.
struct KeptFile {
  /// Empty if the file must be taken apart again. A log of several devices always is kept.
  std::map<std::string, std::vector<Capture>> by_host;
  bool lacks_text = false;  ///< Whether its one capture's text is to be read from the file.
  bool is_unread = false;   ///< Whether its name was trusted.
  bool mentions_bgp = false;
};

/// How far one device has got.
struct DeviceProgress {
  Scope first_scope = Scope::kEverything;
  bool may_keep = false;  ///< Whether its facts may wait in memory for the topology.
  bool is_added = false;
  std::string_view os;
  std::unique_ptr<DeviceFacts> facts;
};

class DeviceFileReader {
 public:
  DeviceFileReader(const SourceTree& tree, Job& job)
      : tree_(tree),
        job_(job),
        os_(job.options().os.empty() ? "" : os_named(job.options().os)),
        roles_(tree.files.size()),
        kept_(tree.files.size()),
        arenas_(job.workers()) {}

  void read() {
    uint64_t bytes = 0;
    for (const SourceFile& file : tree_.files) bytes += file.size;
    job_.expect_bytes(bytes);
    job_.add_notes(tree_.left_out);

    const std::vector<FilePart> parts = survey();
    const Grouping grouping = group_into_devices(parts, top_name());
    job_.add_notes(grouping.notes);
    if (grouping.devices.empty()) refuse_empty();
    add_devices(grouping.devices);
    add_devices_without_backups(tree_, grouping, job_);
    job_.finish(RecordBuilder("Network", arenas_.front()).build());
  }

 private:
  std::vector<FilePart> survey() {
    std::vector<std::vector<FilePart>> by_file(tree_.files.size());
    job_.for_each(by_file.size(), [&](unsigned /*worker*/, size_t index) {
      by_file[index] = survey_file(index);
      const uint64_t size = tree_.files[index].size;
      job_.count_bytes(by_file[index].size() == 1 ? size / 2 : size);
    });
    std::vector<FilePart> parts;
    for (std::vector<FilePart>& some : by_file) std::ranges::move(some, std::back_inserter(parts));
    return parts;
  }

  std::vector<FilePart> survey_file(size_t index) {
    const SourceFile& file = tree_.files[index];
    FileRole& role = roles_[index] = file_role(file.path);
    if (role.kind == FileRole::Kind::kNotDeviceData) {
      job_.note({tree_.label(file), 0, Note::Kind::kSkipped, std::string(role.reason)});
      return {};
    }
    if (may_trust(file, role)) {
      kept_[index].is_unread = true;
      if (shows_cables(role.command)) has_cables_ = true;
      return {{.file = index, .role = &role, .label = tree_.label(file)}};
    }
    FileCaptures read = read_captures(tree_, file, role);
    if (is_misnamed_config(read)) {
      role = unknown_role(file.path);
      read = read_captures(tree_, file, role);
    }
    job_.add_notes(read.notes);
    std::vector<FilePart> parts =
        parts_of(read, {.file = index, .role = &role, .label = tree_.label(file)});
    KeptFile& kept = kept_[index];
    for (const Capture& capture : read.captures) {
      if (capture.type != kConfigCommand && shows_cables(capture.command)) has_cables_ = true;
      kept.mentions_bgp =
          kept.mentions_bgp || (capture.is_good_config() && contains(capture.text, "bgp"));
    }
    kept.lacks_text = read.is_verbatim && file.size > kLargestKeptVerbatim;
    if (kept.lacks_text) std::string().swap(read.captures.front().text);
    if (kept.lacks_text || parts.size() > 1 ||
        kept_bytes_.fetch_add(file.size) + file.size <= kMostKept) {
      for (Capture& capture : read.captures) {
        kept.by_host[parts.size() > 1 ? capture.host : ""].push_back(std::move(capture));
      }
    }
    return parts;
  }

  bool may_trust(const SourceFile& file, const FileRole& role) const {
    return job_.trust() == Trust::kNames && !tree_.is_one_file && file.size >= kSmallestTrusted &&
           !role.command.empty() && !may_show_config(role.command) &&
           opens_as_bare_output(tree_, file);
  }

  std::vector<Capture> read_trusted(const FilePart& part, std::vector<Note>& notes) const {
    FileCaptures read = read_captures(tree_, tree_.files[part.file], *part.role);
    const bool as_named = read.captures.size() == 1 && read.captures.front().host.empty() &&
                          read.captures.front().command == part.role->command &&
                          read.captures.front().type != kConfigCommand && !is_misnamed_config(read);
    if (!as_named) throw MisleadingName();
    std::ranges::move(read.notes, std::back_inserter(notes));
    return std::move(read.captures);
  }

  std::vector<Capture> captures_of(const FilePart& part, std::vector<Note>& notes) const {
    if (kept_[part.file].is_unread) return read_trusted(part, notes);
    const SourceFile& file = tree_.files[part.file];
    const KeptFile& kept = kept_[part.file];
    std::optional<std::string> text = kept.lacks_text ? read_verbatim(tree_, file) : std::nullopt;
    if (kept.by_host.empty() || (kept.lacks_text && !text)) {
      return read_captures(tree_, file, *part.role).captures;
    }
    std::vector<Capture> captures = kept.by_host.at(part.host);
    if (text) captures.front().text = std::move(*text);
    return captures;
  }

  CapturedDevice assemble(const DeviceFiles& files, Scope scope, std::string_view os,
                          std::vector<Note>& notes) const {
    std::vector<Capture> captures;
    for (const FilePart* part : files.parts) {
      if (scope == Scope::kTopology && !is_in_topology(*part)) continue;
      std::ranges::move(captures_of(*part, notes), std::back_inserter(captures));
    }
    return assemble_device(files.name, std::move(captures), os, notes);
  }

  /// A device is read in full at once if it seems to need no other, or can be kept until it is
  /// known what those are. The size of its files stands in for its own.
  std::vector<DeviceProgress> plan(const std::vector<DeviceFiles>& devices) const {
    std::vector<DeviceProgress> plans(devices.size());
    uint64_t waiting_bytes = 0;
    for (size_t i = 0; i < devices.size(); ++i) {
      uint64_t bytes = 0;
      bool will_wait = has_cables_;
      for (const FilePart* part : devices[i].parts) {
        bytes += tree_.files[part->file].size;
        will_wait = will_wait || kept_[part->file].mentions_bgp;
      }
      plans[i].may_keep = will_wait && waiting_bytes + bytes <= kMostWaiting;
      if (plans[i].may_keep) waiting_bytes += bytes;
      plans[i].first_scope =
          will_wait && !plans[i].may_keep ? Scope::kTopology : Scope::kEverything;
    }
    return plans;
  }

  void add_devices(const std::vector<DeviceFiles>& devices) {
    std::vector<DeviceProgress> progress = plan(devices);
    std::vector<Outline> outlines(devices.size());
    job_.for_each(devices.size(), [&](unsigned worker, size_t index) {
      outlines[index] = start_device(worker, devices[index], progress[index]);
    });
    if (std::ranges::all_of(progress, &DeviceProgress::is_added)) return;
    const Topology topology(std::move(outlines));
    job_.for_each(devices.size(), [&](unsigned worker, size_t index) {
      if (progress[index].is_added) return;
      std::vector<Note> notes;
      const std::unique_ptr<DeviceFacts> kept = std::move(progress[index].facts);
      const CapturedDevice device =
          assemble(devices[index], Scope::kEverything, progress[index].os, notes);
      DeviceFacts facts = kept ? std::move(*kept) : read_device(device, Scope::kEverything);
      topology.connect(index, facts.model);
      add_device(worker, devices[index], device, std::move(facts), notes);
    });
  }

  Outline start_device(unsigned worker, const DeviceFiles& files, DeviceProgress& progress) {
    std::vector<Note> notes;
    const CapturedDevice device = assemble(files, progress.first_scope, os_, notes);
    DeviceFacts facts = read_device(device, progress.first_scope);
    Outline outline(files.name, facts.model, has_cables_);
    progress.os = device.os;
    progress.is_added =
        progress.first_scope == Scope::kEverything && !has_cables_ && !has_peers(facts.model);
    if (progress.is_added) {
      add_device(worker, files, device, std::move(facts), notes);
    } else if (progress.may_keep) {
      progress.facts = std::make_unique<DeviceFacts>(std::move(facts));
    }
    return outline;
  }

  void add_device(unsigned worker, const DeviceFiles& files, const CapturedDevice& device,
                  DeviceFacts facts, std::vector<Note>& notes) {
    Arena& arena = arenas_[worker];
    arena.reset();
    job_.add_device(worker, build_device_record(device, std::move(facts), arena, notes));
    job_.add_notes(notes);
    for (const FilePart* part : files.parts) {
      const uint64_t size = tree_.files[part->file].size;
      if (kept_[part->file].by_host.size() <= 1) job_.count_bytes(size - size / 2);
    }
  }

  std::string_view top_name() const {
    if (tree_.is_one_file) return stem_of(tree_.files.front().path);
    const std::string_view name = file_name(tree_.root);
    return name.find_first_not_of('.') == name.npos ? "device" : name;
  }

  [[noreturn]] void refuse_empty() {
    constexpr size_t kMostShown = 5;
    std::string message =
        fmt::format("found no device files, devices.jsonl or snapshots in {}",
                    tree_.is_one_file ? tree_.label(tree_.files.front()) : tree_.root);
    const std::vector<Note> notes = job_.take_report().notes;
    for (size_t i = 0; i < std::min(notes.size(), kMostShown); ++i) {
      message += "\n  skipped " + to_string(notes[i]);
    }
    throw Error(Error::Kind::kInput, message);
  }

  const SourceTree& tree_;
  Job& job_;
  std::string_view os_;
  std::vector<FileRole> roles_;
  std::vector<KeptFile> kept_;
  std::atomic<uint64_t> kept_bytes_ = 0;
  std::atomic<bool> has_cables_ = false;  ///< Whether any device may be seen by another.
  std::deque<Arena> arenas_;
};

}  // namespace

void read_device_files(const SourceTree& tree, Job& job) { DeviceFileReader(tree, job).read(); }

}  // namespace trawl::ingest
