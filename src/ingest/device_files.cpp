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
    add_devices(grouping.devices, outline(grouping.devices));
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
    FileCaptures read = read_captures(tree_, file, role);
    if (is_misnamed_config(read)) {
      role = unknown_role(file.path);
      read = read_captures(tree_, file, role);
    }
    job_.add_notes(read.notes);
    std::vector<FilePart> parts =
        parts_of(read, {.file = index, .role = &role, .label = tree_.label(file)});
    if (parts.size() > 1 || may_keep(file)) {
      for (Capture& capture : read.captures) {
        kept_[index][parts.size() > 1 ? capture.host : ""].push_back(std::move(capture));
      }
    }
    return parts;
  }

  /// Small files cost the most to read again, for the memory that keeping them takes.
  bool may_keep(const SourceFile& file) {
    constexpr uint64_t kLargestKept = 64 << 10;
    constexpr uint64_t kMostKept = 64 << 20;
    return file.size <= kLargestKept && (kept_bytes_ += file.size) <= kMostKept;
  }

  CapturedDevice assemble(const DeviceFiles& files, Scope scope, std::vector<Note>& notes) const {
    std::vector<Capture> captures;
    for (const FilePart* part : files.parts) {
      if (scope == Scope::kTopology && !is_in_topology(*part)) continue;
      const auto& kept = kept_[part->file];
      std::vector<Capture> some =
          kept.empty() ? read_captures(tree_, tree_.files[part->file], *part->role).captures
                       : kept.at(part->host);
      std::ranges::move(some, std::back_inserter(captures));
    }
    return assemble_device(files.name, std::move(captures), os_, notes);
  }

  Topology outline(const std::vector<DeviceFiles>& devices) {
    std::vector<Outline> outlines(devices.size());
    whole_sketches_.resize(devices.size());
    job_.for_each(devices.size(), [&](unsigned /*worker*/, size_t index) {
      const DeviceFiles& files = devices[index];
      std::vector<Note> unwanted;
      std::unique_ptr<Sketch> sketch = sketch_device(assemble(files, Scope::kTopology, unwanted));
      outlines[index] = {files.name, sketch->model};
      if (sketch->is_whole && may_keep_sketch(files)) whole_sketches_[index] = std::move(sketch);
    });
    return Topology(std::move(outlines));
  }

  /// If it was made of all of the device's files. Their size stands in for its own.
  bool may_keep_sketch(const DeviceFiles& files) {
    constexpr uint64_t kMostSketched = 32 << 20;
    uint64_t bytes = 0;
    for (const FilePart* part : files.parts) {
      if (!is_in_topology(*part)) return false;
      bytes += tree_.files[part->file].size;
    }
    return (sketched_bytes_ += bytes) <= kMostSketched;
  }

  void add_devices(const std::vector<DeviceFiles>& devices, const Topology& topology) {
    job_.for_each(devices.size(), [&](unsigned worker, size_t index) {
      std::vector<Note> notes;
      const CapturedDevice device = assemble(devices[index], Scope::kEverything, notes);
      Arena& arena = arenas_[worker];
      arena.reset();
      job_.add_device(worker, build_device_record(device, std::move(whole_sketches_[index]),
                                                  topology, index, arena, notes));
      job_.add_notes(notes);
      for (const FilePart* part : devices[index].parts) {
        const uint64_t size = tree_.files[part->file].size;
        if (kept_[part->file].size() <= 1) job_.count_bytes(size - size / 2);
      }
    });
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
  /// By file and host. What is not kept is read again for each pass. A log of several devices
  /// always is kept.
  std::vector<std::map<std::string, std::vector<Capture>>> kept_;
  std::atomic<uint64_t> kept_bytes_ = 0;
  std::vector<std::unique_ptr<Sketch>> whole_sketches_;  ///< By device, or null.
  std::atomic<uint64_t> sketched_bytes_ = 0;
  std::deque<Arena> arenas_;
};

}  // namespace

void read_device_files(const SourceTree& tree, Job& job) { DeviceFileReader(tree, job).read(); }

}  // namespace trawl::ingest
