#include "engine/scan/scan.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "engine/cache/identity.h"

namespace trawl::engine {
namespace {

/// A page is cut from the rows of a piece, so a piece should give about as many, up to these.
constexpr uint64_t kMostRowsOfAPiece = 65'536;

/// Each piece builds its own lookup tables, so a rate is kept to in steps this much coarser than
/// its own.
constexpr uint64_t kPortionsOfAPiece = 5;

[[noreturn]] void refuse(const std::string& message) { throw Error(Error::Kind::kUsage, message); }

std::string short_hash(std::string_view text) { return fmt::format("{:016x}", hash_bytes(text)); }

/// Passes the rows of one run on to a sink that has others before and after them.
class Relay final : public RowSink {
 public:
  explicit Relay(RowSink& sink) : sink_(sink) {}

  uint64_t rows = 0;

  void begin(TypeRef /*row_type*/) override {}
  void encode(const RowBatch& batch, ByteBuffer& out) const override { sink_.encode(batch, out); }
  void write(std::string_view encoded, size_t count) override {
    sink_.write(encoded, count);
    rows += count;
  }
  void finish() override {}

 private:
  RowSink& sink_;
};

}  // namespace

TypeRef row_type_of(const Query& query) {
  static const Type kNoColumns{.kind = TypeKind::kRecord};
  const TypeRef element = query.plan().main->type->element;
  return element->is(TypeKind::kRecord) ? element : &kNoColumns;
}

ScanQuery ScanQuery::prepare(const Prepare& prepare, QueryOptions options) {
  ScanQuery made;
  std::optional<std::pair<Place, std::string_view>> obstacle;
  options.optimizer.rewrite = [&](plan::Plan& plan) {
    DriverSearch search(plan);
    search.drive(*plan.main);
    made.drivers = search.drivers();
    obstacle = search.obstacle();
  };
  made.query = std::make_shared<const Query>(prepare(options));
  if (!made.query->compiled() || !made.drivers.empty()) return made;
  const syntax::Sources& sources = made.query->sources();
  refuse(fmt::format("the query cannot be split, since it does not work record by record: {}",
                     obstacle ? fmt::format("{} (at {})", obstacle->second,
                                            sources.location(sources.span_of(obstacle->first)))
                              : "its rows do not all come from a loop over `network.devices`, "
                                "`network.endpoints` or a table"));
}

/// The run over the records from the cursor's `begin` up to its `end`.
struct Scan::Piece {
  /// Rows that may have to be cut are collected first.
  Piece(const Scan& scan, bool is_cut)
      : plan(with_records({scan.query_.query, &scan.query_.query->plan()}, scan.query_.drivers,
                          scan.choice_, *scan.data_.view)),
        relay(scan.sink_),
        collector({.shared_view = scan.data_.view}, scan.run_.memory),
        run(*plan, *scan.data_.view, is_cut ? static_cast<RowSink&>(collector) : relay, scan.run_) {
    for (const Driver& driver : scan.query_.drivers)
      records += boxed_items(plan->slots[driver.slot].value).size();
  }

  std::unique_ptr<plan::Plan> plan;
  uint64_t records = 0;
  Relay relay;
  Collector collector;
  exec::Run run;
};

Scan::Scan(ScanQuery query, Dataset data, const std::string& snapshot, RowSink& sink,
           ScanOptions options, const exec::RunOptions& run)
    : query_(std::move(query)),
      data_(std::move(data)),
      sink_(sink),
      run_(run),
      choice_{options.partitions.value_or(Partitions()), std::move(options.keys)},
      page_size_(options.page_size),
      rate_(options.records_per_second) {
  if (!run_.started) run_.started = std::chrono::steady_clock::now();
  for (const Driver& driver : query_.drivers)
    records_ = std::max(records_, data_.view->info(*find_column(*data_.view, driver.path)).rows);
  const std::string keys = choice_.keys ? fmt::format("{}", fmt::join(*choice_.keys, "\n")) : "";
  cursor_ = {snapshot,
             choice_.partitions.text(),
             short_hash(identity_of(*query_.query) + keys),
             short_hash(data_.version_for(query_.query->sets_read())),
             0,
             page_size_ && !choice_.keys ? 1 : records_};
  if (options.cursor) adopt(*options.cursor, options);
}

Scan::~Scan() = default;

void Scan::adopt(const Cursor& given, const ScanOptions& options) {
  if (given.query != cursor_.query) refuse("the cursor is for another query");
  if (given.snapshot != cursor_.snapshot)
    refuse(
        fmt::format("the cursor is for the snapshot {}, not {}", given.snapshot, cursor_.snapshot));
  if (options.partitions && given.partitions != cursor_.partitions)
    refuse("the cursor is for the partitions " + given.partitions);
  if (given.data != cursor_.data) {
    refuse(
        "the cursor is out of date: tags, locations, attributes, tables or sources that the query "
        "reads "
        "have changed, or your rights have; start the scan again");
  }
  choice_.partitions = Partitions(given.partitions);
  cursor_ = given;
}

bool Scan::advance() {
  if (!std::exchange(begun_, true)) sink_.begin(row_type_of(*query_.query));
  if (cursor_.done || rows_ == page_size_) {
    sink_.finish();
    return false;
  }
  if (piece_ == nullptr) start_piece();
  const uint64_t relayed = piece_->relay.rows;
  const bool more = piece_->run.advance();
  rows_ += piece_->relay.rows - relayed;

  const output::Table& collected = piece_->collector.table();
  if (collected.size() > cursor_.skip) {
    const uint64_t count =
        std::min(collected.size() - cursor_.skip, page_size_.value_or(UINT64_MAX) - rows_);
    collected.write_rows(sink_, cursor_.skip, count);
    cursor_.skip += count;
    rows_ += count;
  }
  if (!more && cursor_.skip >= collected.size()) end_piece(collected.size());
  return true;
}

double Scan::progress() const {
  return cursor_.done ? 1 : static_cast<double>(cursor_.begin) / std::max(records_, 1U);
}

void Scan::start_piece() {
  // Once some of a piece's rows have been given, it must stay the same piece.
  if (cursor_.skip == 0) {
    uint64_t size = page_size_ ? cursor_.end - cursor_.begin : records_;
    if (rate_.is_capped() && !choice_.keys)
      size = std::min(size, rate_.portion() == 1 ? 1 : rate_.portion() * kPortionsOfAPiece);
    cursor_.end = std::min<uint64_t>(cursor_.begin + std::max<uint64_t>(size, 1), records_);
  }
  choice_.begin = cursor_.begin;
  choice_.end = cursor_.end;
  piece_ = std::make_unique<Piece>(*this, page_size_ || cursor_.skip > 0);
}

void Scan::end_piece(uint64_t rows) {
  rate_.charge(piece_->records);
  piece_.reset();
  const uint64_t wanted = std::min(page_size_.value_or(0), kMostRowsOfAPiece);
  uint64_t size = cursor_.end - cursor_.begin;
  if (rows * 2 <= wanted) size *= 2;
  if (rows > wanted * 2) size /= 2;
  cursor_.begin = cursor_.end;
  cursor_.end = std::min<uint64_t>(cursor_.begin + size, UINT32_MAX);
  cursor_.skip = 0;
  cursor_.done = cursor_.begin >= records_;
}

}  // namespace trawl::engine
