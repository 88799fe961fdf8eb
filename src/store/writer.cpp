#include "store/writer.h"

#include <algorithm>
#include <ctime>
#include <optional>

#include "base/hash.h"
#include "store/column_writer.h"
#include "store/heap_writer.h"
#include "store/parallel.h"
#include "store/run_builder.h"

namespace trawl::store {
namespace {

struct PlannedColumn {
  ColumnId id = 0;
  uint64_t spilled_bytes = 0;
  std::string path;
  WrittenColumn written;
};

/// The columns that some run has, largest first so that the threads finish together.
std::vector<PlannedColumn> plan_columns(std::span<const Run> runs) {
  std::map<ColumnId, uint64_t> sizes;
  for (const Run& run : runs) {
    for (const auto& [id, column] : run.columns) sizes[id] += column.bytes;
  }
  std::vector<PlannedColumn> columns;
  columns.reserve(sizes.size());
  for (const auto& [id, bytes] : sizes) columns.push_back({id, bytes, column_path(id)});
  std::ranges::sort(columns, std::greater(), &PlannedColumn::spilled_bytes);
  return columns;
}

/// Gives a digest of the columns, apart from the locators of bodies.
uint64_t write_directory(std::vector<PlannedColumn> columns, Appender& output, FileHeader& header) {
  std::ranges::sort(columns, {}, &PlannedColumn::path);
  std::string entries;
  std::string texts;
  const auto add_text = [&](std::string_view text) {
    const auto start = static_cast<uint32_t>(texts.size());
    texts += text;
    return TextEntry{start, static_cast<uint32_t>(text.size())};
  };
  uint64_t digest = 0;
  for (const PlannedColumn& column : columns) {
    const ColumnSpec& spec = column_tree()[column.id];
    entries += bytes_in_one(ColumnEntry{add_text(column.path), add_text(stored_type_text(spec)),
                                        column.written.values, column.written.table});
    if (spec.role != Role::kBody) digest = hash_combine(digest, column.written.digest);
  }
  entries += texts;
  header.column_count = static_cast<uint32_t>(columns.size());
  header.directory_offset = output.append(entries);
  header.directory_bytes = entries.size();
  header.directory_checksum = hash_bytes(entries);
  return hash_combine(digest, hash_bytes(texts));
}

}  // namespace

SnapshotWriter::SnapshotWriter(const File& output, const File& scratch, const StopSignal& stop,
                               WriterOptions options)
    : output_(output, sizeof(FileHeader)),
      scratch_(scratch),
      stop_(stop),
      options_(options),
      builders_(options.workers) {}

SnapshotWriter::~SnapshotWriter() = default;

RunBuilder& SnapshotWriter::builder(unsigned worker) {
  if (!builders_[worker]) builders_[worker] = std::make_unique<RunBuilder>(output_, scratch_);
  return *builders_[worker];
}

void SnapshotWriter::add_device(unsigned worker, Word device, uint64_t origin) {
  stop_.check();
  builder(worker).add_device(device, origin);
  ++devices_;
  if (builder(worker).is_full(options_.run_bytes)) spill(worker);
}

void SnapshotWriter::spill(unsigned worker) {
  if (!builders_[worker] || builders_[worker]->empty()) return;
  Run run = builders_[worker]->spill();
  const std::scoped_lock lock(mutex_);
  runs_.push_back(std::move(run));
}

void SnapshotWriter::rank_units() {
  std::vector<Unit*> units;
  for (Run& run : runs_) {
    for (Unit& unit : run.units) units.push_back(&unit);
  }
  std::ranges::sort(units, {}, [](const Unit* unit) {
    return std::tie(unit->is_device, unit->name, unit->origin);
  });
  // The network comes first, then the devices.
  std::optional<RepeatedName> repeat;
  for (uint32_t rank = 1; rank < units.size(); ++rank) {
    Unit& unit = *units[rank];
    const Unit& before = *units[rank - 1];
    unit.rank = rank;
    if (rank > 1 && unit.name == before.name && (!repeat || unit.origin < repeat->second_origin)) {
      repeat = {unit.name, before.origin, unit.origin};
    }
  }
  if (repeat) throw std::move(*repeat);
}

void SnapshotWriter::finish(Word network) {
  builder(0).add_network(network, devices_);
  run_in_parallel(workers(), workers(), [&](unsigned /*worker*/, size_t index) { spill(index); });
  builders_.clear();
  rank_units();

  FileHeader header{.devices = devices_, .created = std::time(nullptr)};
  const uint64_t heap_digest = write_heap(runs_, scratch_.file(), output_, header, stop_);
  std::vector<PlannedColumn> columns = plan_columns(runs_);
  run_in_parallel(workers(), columns.size(), [&](unsigned /*worker*/, size_t index) {
    const ColumnId id = columns[index].id;
    const MergedColumn merged(id, runs_, scratch_.file());
    columns[index].written = write_column(column_tree()[id], merged, output_, stop_);
  });
  const uint64_t columns_digest = write_directory(std::move(columns), output_, header);
  output_.append(std::string(Arena::kPadding, '\0'));

  uint64_t bodies_digest = 0;
  for (const Run& run : runs_) bodies_digest += run.bodies_digest;
  header.id = hash_combine(hash_combine(heap_digest, columns_digest), bodies_digest);
  header.file_bytes = output_.end();
  header.checksum = hash_bytes(checked_part(header));
  output_.file().write_at(0, bytes_in_one(header));
}

}  // namespace trawl::store
