#include "ingest/json_snapshot.h"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <numeric>
#include <set>

#include "base/blanks.h"
#include "base/decode_text.h"
#include "ingest/json_line.h"
#include "ingest/line_chunks.h"
#include "value/catalog.h"
#include "value/json_reader.h"

namespace trawl::ingest {
namespace {

/// A chunk of the file in the upper half, and a line of that chunk in the lower. The line's number
/// is known only once the chunks before it have been read.
using Origin = uint64_t;

struct BadLine {
  Origin origin;
  JsonMismatch mismatch;
};

[[noreturn]] void reject(const std::string& file, uint64_t line, const JsonMismatch& mismatch) {
  const std::string field = mismatch.path.empty() ? "" : mismatch.path + ": ";
  throw Error(Error::Kind::kInput,
              to_string({.file = file, .line = line, .reason = field + mismatch.reason}));
}

std::string unknown_field_reason(TypeRef record, std::string_view field) {
  return fmt::format("ignored the unknown field {}.{}", record->name, field_name_text(field));
}

Word read_network(const std::optional<File>& file, Job& job, Arena& arena) {
  const TypeRef type = data_model().network();
  std::string text = "{}";
  if (file) {
    text.resize(file->size());
    text.resize(file->read_at(0, text));
    text = decode_text(std::move(text));
  }
  std::set<std::string> unknown;
  JsonReader reader(JsonReader::Rules::kSnapshot, [&](TypeRef record, std::string_view field) {
    unknown.insert(unknown_field_reason(record, field));
  });
  try {
    const Word network = reader.read(text, type, arena);
    if (!boxed_items(boxed_fields(network)[*type->find("devices")]).empty()) {
      throw JsonMismatch{"devices", fmt::format("devices belong in {}", kDevicesFile)};
    }
    for (const std::string& reason : unknown) job.note({.file = file->path(), .reason = reason});
    return network;
  } catch (const JsonMismatch& mismatch) {
    reject(file->path(), json_line_of(text, mismatch.path), mismatch);
  }
}

/// What one thread keeps between chunks, which it reads in order.
struct Worker {
  std::string buffer;
  Arena arena;
  Origin origin = 0;
  std::map<std::pair<TypeRef, std::string>, Origin> unknown;  ///< Where it first saw each.
  JsonReader reader{JsonReader::Rules::kSnapshot, [this](TypeRef record, std::string_view field) {
                      unknown.try_emplace({record, std::string(field)}, origin);
                    }};
};

class DeviceLines {
 public:
  DeviceLines(const File& file, uint64_t skipped, Job& job)
      : path_(file.path()),
        job_(job),
        chunks_(file, skipped),
        line_counts_(chunks_.count()),
        workers_(job.workers()) {
    job.expect_bytes(file.size() - skipped);
  }

  void read_and_finish(Word network) {
    try {
      job_.for_each(chunks_.count(), [&](unsigned worker, size_t chunk) { read(worker, chunk); });
      report_unknown_fields();
      workers_.clear();
      job_.finish(network);
    } catch (const BadLine& bad) {
      reject(path_, line_of(bad.origin), bad.mismatch);
    } catch (const store::RepeatedName& repeat) {
      reject(path_, line_of(repeat.second_origin),
             {"name", fmt::format("the device name {} is repeated from line {}", repeat.name,
                                  line_of(repeat.first_origin))});
    }
  }

 private:
  void read(unsigned index, size_t chunk) {
    Worker& worker = workers_[index];
    std::string_view text = chunks_.read(chunk, worker.buffer);
    const size_t bytes = text.size();
    for (worker.origin = Origin{chunk} << 32; !text.empty(); ++worker.origin) {
      const std::string_view line = trim(take_line(text));
      if (line.empty()) continue;
      worker.arena.reset();
      try {
        job_.add_device(index, worker.reader.read(line, device_type_, worker.arena), worker.origin);
      } catch (JsonMismatch& mismatch) {
        if (mismatch.path.empty()) mismatch.reason += "; each line must be one device's object";
        throw BadLine{worker.origin, mismatch};
      } catch (const Fault& fault) {
        throw BadLine{worker.origin, {.reason = fault.message}};
      }
    }
    line_counts_[chunk] = static_cast<uint32_t>(worker.origin);
    job_.count_bytes(bytes);
  }

  uint64_t line_of(Origin origin) const {
    const uint64_t within = static_cast<uint32_t>(origin);
    return std::accumulate(line_counts_.data(), line_counts_.data() + (origin >> 32), within + 1);
  }

  void report_unknown_fields() {
    std::map<std::string, Origin> firsts;
    for (const Worker& worker : workers_) {
      for (const auto& [field, origin] : worker.unknown) {
        const std::string reason = unknown_field_reason(field.first, field.second);
        Origin& first = firsts.try_emplace(reason, origin).first->second;
        first = std::min(first, origin);
      }
    }
    for (const auto& [reason, origin] : firsts) {
      job_.note({.file = path_, .line = line_of(origin), .reason = reason});
    }
  }

  TypeRef device_type_ = data_model().find_type("Device");
  const std::string& path_;
  Job& job_;
  LineChunks chunks_;
  std::vector<uint32_t> line_counts_;
  std::deque<Worker> workers_;
};

}  // namespace

void read_json_snapshot(const File& devices, const std::optional<File>& network, Job& job) {
  Arena arena;
  const Word rest = read_network(network, job, arena);
  std::string start(3, '\0');
  devices.read_at(0, start);
  if (!starts_as_utf16(start)) {
    const uint64_t skipped = start == kUtf8Mark ? start.size() : 0;
    return DeviceLines(devices, skipped, job).read_and_finish(rest);
  }
  const File decoded = job.options().files->create_in_memory(devices.path());
  decoded.write_at(0, decode_text(devices.read_rest()));
  DeviceLines(decoded, 0, job).read_and_finish(rest);
}

}  // namespace trawl::ingest
