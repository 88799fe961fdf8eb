#include "ingest/ingest.h"

#include <fmt/core.h>

#include "ingest/capture/command.h"
#include "ingest/device_files.h"
#include "ingest/json_snapshot.h"

namespace trawl {
std::span<const EmbeddedFile> demo_files();
}

namespace trawl::ingest {
namespace {

/// Feeds a job its devices, and finishes it.
using Source = std::function<void(Job&)>;

Report run(const Source& source, const File& output, const File& scratch, const Options& options) {
  Job job(output, scratch, options);
  source(job);
  return job.take_report();
}

Opened load_into_memory(const Source& source, const std::string& label, const Options& options) {
  const std::string name = "the snapshot of " + label;
  const File output = options.files->create_in_memory(name);
  Report report = run(source, output, options.files->create_in_memory(name), options);
  return {store::Snapshot::open(output), std::move(report)};
}

Imported load_into_store(const Source& source, const std::string& into, const std::string& name,
                         const Options& options) {
  Imported imported;
  const auto write = [&](const File& output, const File& scratch) {
    imported.report = run(source, output, scratch, options);
  };
  imported.stored = store::Store(into, *options.files).add(name, write);
  return imported;
}

bool exists(const FileSystem& files, const std::string& path) {
  return files.status(path).kind != FileKind::kMissing;
}

Source json_source(const std::string& devices, const FileSystem& files) {
  return [devices, &files](Job& job) {
    const std::string folder = devices.substr(0, devices.size() - file_name(devices).size());
    const std::string network = join_path(folder, kNetworkFile);
    read_json_snapshot(files.open(devices),
                       exists(files, network) ? std::optional(files.open(network)) : std::nullopt,
                       job);
  };
}

/// For anything but a store.
Source source_at(const std::string& path, const FileSystem& files) {
  if (!exists(files, path)) {
    throw Error(Error::Kind::kInput, fmt::format("cannot read {}: no such file or folder", path));
  }
  if (lower_case(path).ends_with(".jsonl")) return json_source(path, files);
  if (const std::string devices = join_path(path, kDevicesFile); exists(files, devices)) {
    return json_source(devices, files);
  }
  return
      [path, &files](Job& job) { read_device_files(*tree_on_disk(path, files, job.stop()), job); };
}

void read_demo(Job& job) { read_device_files(*embedded_tree("demo", demo_files()), job); }

}  // namespace

Opened open_snapshot(const std::string& location, const Options& options) {
  const FileSystem& files = *options.files;
  // A path may itself hold an `@`.
  const size_t at = location.rfind('@');
  if (at != std::string::npos && !exists(files, location) &&
      exists(files, location.substr(0, at))) {
    const store::Store store(location.substr(0, at), files);
    if (store.exists()) return {store.open(location.substr(at + 1))};
    throw Error(Error::Kind::kInput,
                fmt::format("{} is not a store, so it has no snapshot named {}",
                            location.substr(0, at), location.substr(at + 1)));
  }
  if (const store::Store store(location, files); store.exists()) return {store.open()};
  return load_into_memory(source_at(location, files), location, options);
}

Opened open_demo(const Options& options) {
  return load_into_memory(read_demo, "the demo", options);
}

Opened open_json(std::string_view devices, std::string_view network) {
  const auto file_of = [](std::string_view name, std::string_view text) {
    File file = local_files().create_in_memory(std::string(name));
    file.write_at(0, text);
    return file;
  };
  const auto source = [&](Job& job) {
    read_json_snapshot(file_of(kDevicesFile, devices), file_of(kNetworkFile, network), job);
  };
  return load_into_memory(source, "JSON text", {.threads = 1});
}

Imported import_snapshot(const std::string& source, const std::string& into,
                         const std::string& name, const Options& options) {
  if (store::Store(source, *options.files).exists()) {
    throw Error(Error::Kind::kInput, source + " is a store already, and cannot be imported");
  }
  return load_into_store(source_at(source, *options.files), into, name, options);
}

Imported import_demo(const std::string& into, const std::string& name, const Options& options) {
  return load_into_store(read_demo, into, name, options);
}

}  // namespace trawl::ingest
