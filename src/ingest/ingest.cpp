#include "ingest/ingest.h"

#include <fmt/core.h>

#include <algorithm>

#include <array>
#include "ingest/capture/command.h"
#include "ingest/capture/file_role.h"
#include "ingest/capture/packed_tree.h"
#include "ingest/device_files.h"
#include "ingest/json_snapshot.h"
#include "store/column_tree.h"
#include "store/indexes.h"

namespace trawl {
std::span<const EmbeddedFile> demo_files();
}

namespace trawl::ingest {
namespace {

/// Feeds a job its devices, and finishes it.
using Source = std::function<void(Job&)>;

Report run(const Source& source, const File& output, const File& scratch, const Options& options,
           Trust trust) {
  Job job(output, scratch, options, trust);
  source(job);
  return job.take_report();
}

template <class Load>
auto trusting_at_first(const Load& load) {
  try {
    return load(Trust::kNames);
  } catch (const MisleadingName&) {
    return load(Trust::kNothing);
  }
}

Opened load_into_memory(const Source& source, const std::string& label, const Options& options) {
  const std::string name = "the snapshot of " + label;
  return trusting_at_first([&](Trust trust) -> Opened {
    const File output = options.files->create_in_memory(name);
    Report report = run(source, output, options.files->create_in_memory(name), options, trust);
    return {store::Snapshot::open(output), std::move(report)};
  });
}

Imported load_into_store(const Source& source, const std::string& into, const std::string& name,
                         const Options& options) {
  const store::Store store(into, *options.files);
  Imported added = trusting_at_first([&](Trust trust) {
    Imported imported;
    const auto write = [&](const File& output, const File& scratch) {
      imported.report = run(source, output, scratch, options, trust);
    };
    imported.stored = store.add(name, write);
    return imported;
  });
  try {
    const store::Indexes indexes(into, *options.files);
    for (const std::string& path : indexes.paths()) {
      indexes.build(path, *store.open(added.stored.name));
    }
  } catch (const Error& error) {
    // The snapshot is there to stay, and gives the same rows without them.
    added.report.notes.push_back(
        {.file = into, .reason = std::string("its indexes were not built: ") + error.what()});
  }
  return added;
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

File file_in_memory(const std::string& name, std::string_view text) {
  File file = local_files().create_in_memory(name);
  file.write_at(0, text);
  return file;
}

/// A JSON snapshot may lie at the top of the tree, or in its only folder.
void read_packed(const SourceTree& tree, Job& job) {
  const auto open = [&](const std::string& path) -> std::optional<File> {
    const auto found = std::ranges::find(tree.files, path, &SourceFile::path);
    if (found == tree.files.end()) return std::nullopt;
    return file_in_memory(tree.label(*found), tree.read(*found, SIZE_MAX));
  };
  std::string top = tree.files.empty() ? "" : tree.files.front().path;
  top.resize(top.find('/') + 1);
  if (!top.empty() && !tree.files.back().path.starts_with(top)) top.clear();
  const std::optional<File> devices = open(join_path(top, kDevicesFile));
  devices ? read_json_snapshot(*devices, open(join_path(top, kNetworkFile)), job)
          : read_device_files(tree, job);
}

/// `PATH[@NAME]`, taken apart.
struct Location {
  std::string path;
  std::optional<std::string> name;
};

/// Both parts may themselves hold an `@`.
Location split_location(const std::string& text, const FileSystem& files) {
  if (exists(files, text)) return {text};
  for (size_t at = text.size(); at > 0 && (at = text.rfind('@', at - 1)) != text.npos;) {
    if (exists(files, text.substr(0, at))) return {text.substr(0, at), text.substr(at + 1)};
  }
  return {text};
}

/// For anything but a store.
Source source_at(const Location& location, const FileSystem& files) {
  const std::string& path = location.path;
  if (location.name ? is_repository(path, files) : is_bare_repository(path, files)) {
    return [location](Job& job) {
      read_packed(*tree_in_repository(location.path, location.name.value_or(""), job.stop()), job);
    };
  }
  if (location.name) {
    throw Error(Error::Kind::kInput,
                fmt::format("{} is not a store or a git repository, so it has no snapshot named {}",
                            path, *location.name));
  }
  if (!exists(files, path)) {
    throw Error(Error::Kind::kInput, fmt::format("cannot read {}: no such file or folder", path));
  }
  if (is_archive(path) && files.status(path).kind == FileKind::kFile) {
    return [path](Job& job) { read_packed(*tree_in_archive(path, job.stop()), job); };
  }
  if (lower_case(path).ends_with(".jsonl")) return json_source(path, files);
  if (const std::string devices = join_path(path, kDevicesFile); exists(files, devices)) {
    return json_source(devices, files);
  }
  return [path, &files](Job& job) {
    std::unique_ptr<SourceTree> tree;
    // What every import compiles first is ready by the time that the folder is listed.
    const std::array<std::function<void()>, 3> tasks = {
        [&] { tree = tree_on_disk(path, files, job.stop()); },
        [] { file_role("r1/show_version.txt"); },
        [] { store::column_tree(); },
    };
    job.for_each(tasks.size(), [&](unsigned /*worker*/, size_t index) { tasks[index](); });
    read_device_files(*tree, job);
  };
}

void read_demo(Job& job) { read_device_files(*embedded_tree("demo", demo_files()), job); }

}  // namespace

Opened open_snapshot(const std::string& location, const Options& options) {
  const Location parts = split_location(location, *options.files);
  const store::Store store(parts.path, *options.files);
  if (!store.exists()) return load_into_memory(source_at(parts, *options.files), location, options);
  if (!options.inventory.empty() || !options.cves.empty()) {
    throw Error(
        Error::Kind::kUsage,
        "a stored snapshot never changes; give `--inventory` and `--cves` to `trawl import`");
  }
  return {parts.name ? store.open(*parts.name) : store.open()};
}

std::string store_of(const std::string& location) {
  std::string path = split_location(location, local_files()).path;
  return !path.empty() && store::Store(path).exists() ? path : "";
}

Opened open_demo(const Options& options) {
  return load_into_memory(read_demo, "the demo", options);
}

Opened open_json(std::string_view devices, std::string_view network) {
  const auto source = [&](Job& job) {
    read_json_snapshot(file_in_memory(std::string(kDevicesFile), devices),
                       file_in_memory(std::string(kNetworkFile), network), job);
  };
  return load_into_memory(source, "JSON text", {.threads = 1});
}

Imported import_snapshot(const std::string& source, const std::string& into,
                         const std::string& name, const Options& options) {
  const Location parts = split_location(source, *options.files);
  if (store::Store(parts.path, *options.files).exists()) {
    throw Error(Error::Kind::kInput, source + " is a store already, and cannot be imported");
  }
  return load_into_store(source_at(parts, *options.files), into, name, options);
}

Imported import_demo(const std::string& into, const std::string& name, const Options& options) {
  return load_into_store(read_demo, into, name, options);
}

}  // namespace trawl::ingest
