#include "ingest/job.h"

#include <algorithm>

#include "base/cores.h"
#include "store/parallel.h"
#include "value/catalog.h"

namespace trawl::ingest {
namespace {

const StopSignal kNeverRaised;

unsigned usable_threads(unsigned wanted) {
  return wanted == 0 ? core_count() : std::min<size_t>(wanted, core_count());
}

const std::string& os_of(Word device) {
  static const size_t kPlatform = *data_model().find_type("Device")->find("platform");
  static const size_t kOs = *data_model().find_type("Platform")->find("os");
  const Word os = boxed_fields(boxed_fields(device)[kPlatform])[kOs];
  return data_model().find_type("OS")->fields[os].name;
}

}  // namespace

Job::Job(const File& output, const File& scratch, const Options& options, Trust trust)
    : options_(options),
      trust_(trust),
      stop_(options.stop != nullptr ? *options.stop : kNeverRaised),
      writer_(output, scratch, stop_, {.workers = usable_threads(options.threads)}),
      annotations_(options, workers()) {}

void Job::for_each(size_t count, const std::function<void(unsigned, size_t)>& task) const {
  store::run_in_parallel(workers(), count, [&](unsigned worker, size_t index) {
    stop_.check();
    task(worker, index);
  });
}

void Job::note(Note note) {
  const std::scoped_lock lock(mutex_);
  report_.notes.push_back(std::move(note));
}

void Job::add_notes(std::span<const Note> notes) {
  for (const Note& each : notes) note(each);
}

void Job::count_bytes(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  progress_.bytes_read += bytes;
  if (options_.progress) options_.progress(progress_);
}

void Job::add_device(unsigned worker, Word device, uint64_t origin) {
  writer_.add_device(worker, annotations_.apply_to_device(worker, device), origin);
  const std::scoped_lock lock(mutex_);
  ++progress_.devices;
  ++report_.devices_by_os[os_of(device)];
}

void Job::finish(Word network) {
  writer_.finish(annotations_.apply_to_network(network));
  add_notes(annotations_.notes());
}

Report Job::take_report() {
  std::ranges::sort(report_.notes);
  return std::move(report_);
}

}  // namespace trawl::ingest
