#include "engine/scan/split_query.h"

#include <algorithm>

#include "base/hash.h"
#include "engine/cache/identity.h"
#include "engine/scan/cut.h"
#include "engine/scan/row_codec.h"
#include "store/column_tree.h"

namespace trawl::engine {
namespace {

/// What comes before a part's rows.
struct PartHeader {
  uint64_t checksum = 0;  ///< Of all that follows it.
  uint64_t subject = 0;
  std::bitset<kPartitions> partitions;
};

[[noreturn]] void refuse(const std::string& message) { throw Error(Error::Kind::kInput, message); }

class PartWriter final : public RowSink {
 public:
  std::string bytes = std::string(sizeof(PartHeader), '\0');

  void begin(TypeRef row_type) override { type_ = row_type; }

  void encode(const RowBatch& batch, ByteBuffer& out) const override {
    for (size_t row = 0; row < batch.rows; ++row) {
      for (size_t i = 0; i < batch.columns.size(); ++i)
        encode_value(type_->fields[i].type, batch.columns[i][row], out);
    }
  }

  void write(std::string_view encoded, size_t /*rows*/) override { bytes += encoded; }
  void finish() override {}

 private:
  TypeRef type_ = nullptr;
};

PartHeader take_header(std::string_view& part) {
  PartHeader header;
  if (part.size() >= sizeof header)
    std::memcpy(static_cast<void*>(&header), part.data(), sizeof header);
  if (part.size() < sizeof header ||
      header.checksum != hash_bytes(part.substr(sizeof header.checksum)))
    refuse("a part of the result is damaged");
  part.remove_prefix(sizeof header);
  return header;
}

}  // namespace

std::optional<SplitQuery> SplitQuery::prepare(const Prepare& prepare, QueryOptions options) {
  std::optional<Driver> driver;
  std::optional<uint32_t> slot;
  SplitQuery split;
  options.optimizer.rewrite = [&](plan::Plan& plan) { driver = cut_to_part(plan); };
  split.part_ = std::make_shared<const Query>(prepare(options));
  if (!split.part_->compiled() || !driver) return std::nullopt;
  options.optimizer.rewrite = [&](plan::Plan& plan) { slot = cut_to_merge(plan); };
  split.merge_ = std::make_shared<const Query>(prepare(options));
  if (!split.merge_->compiled() || !slot) return std::nullopt;
  split.driver_ = *driver;
  split.rows_slot_ = *slot;
  return split;
}

uint64_t SplitQuery::subject(const Dataset& data) const {
  // Stored rows go by their columns' numbers, which depend on the data model and the tables.
  const bool has_tables =
      merge_->catalog() != nullptr && merge_->catalog()->network() != data_model().network();
  return hash_bytes(identity_of(*merge_) + data.version_for(merge_->sets_read()) +
                    std::to_string(store::column_tree().size()) +
                    std::string(has_tables ? merge_->catalog()->version() : ""));
}

std::string SplitQuery::run_part(const Dataset& data, const Partitions& partitions,
                                 const exec::RunOptions& run) const {
  const auto plan = with_records({part_, &part_->plan()}, {&driver_, 1}, {partitions}, *data.view);
  PartWriter writer;
  for (exec::Run running(*plan, *data.view, writer, run); running.advance();) {
  }
  PartHeader header{0, subject(data), partitions.members()};
  std::memcpy(writer.bytes.data(), &header, sizeof header);
  header.checksum = hash_bytes(std::string_view(writer.bytes).substr(sizeof header.checksum));
  std::memcpy(writer.bytes.data(), &header, sizeof header);
  return std::move(writer.bytes);
}

output::Table SplitQuery::merge(const Dataset& data, std::span<const std::string_view> parts,
                                const exec::RunOptions& run) const {
  plan::Plan plan(std::shared_ptr<const plan::Plan>(merge_, &merge_->plan()));
  plan::Slot& slot = plan.slots[rows_slot_];
  const std::vector<Field>& fields = slot.type->element->fields;
  std::bitset<kPartitions> covered;
  std::vector<Word> rows;
  for (std::string_view part : parts) {
    const PartHeader header = take_header(part);
    if (header.subject != subject(data))
      refuse(
          "a part of the result is from other data: the snapshot, tags or tables differ between "
          "the machines, or have just changed");
    if ((covered & header.partitions).any())
      refuse("two parts of the result have the same partition");
    covered |= header.partitions;
    while (!part.empty()) {
      const NewWords row = allocate_record(plan.arena(), fields.size());
      for (size_t i = 0; i < fields.size(); ++i)
        row.parts[i] = decode_value(fields[i].type, part, plan.arena());
      rows.push_back(row.word);
    }
  }
  if (!covered.all()) refuse("the parts of the result leave a partition out");
  std::ranges::stable_sort(rows, {}, [](Word row) { return boxed_fields(row)[0]; });
  slot.value = make_list(plan.arena(), rows);

  Collector collector({.shared_view = data.view}, run.memory);
  for (exec::Run running(plan, *data.view, collector, run); running.advance();) {
  }
  collector.table().keep(merge_);
  return std::move(collector.table());
}

}  // namespace trawl::engine
