#include "exec/spill/spill.h"

#include <algorithm>
#include <bit>

#include "base/spill_file.h"
#include "exec/teamwork.h"
#include "exec/workspace.h"
#include "value/retain.h"

namespace trawl::exec {
namespace {

constexpr size_t kLeastShare = size_t{1} << 20;
/// A larger table or sort would gain nothing, and only miss the cache more.
constexpr size_t kLargestShare = size_t{256} << 20;

constexpr size_t kSmallestPage = size_t{4} << 10;
constexpr size_t kLargestPage = size_t{128} << 10;
/// An open tape takes up to so many times the size of a page.
constexpr size_t kPagesPerTape = 4;

/// With so many partitions for each member, what needs ten times the budget takes one round.
constexpr size_t kFanPerMember = 32;

/// A position is a ticket, and then in so many bits a count of that ticket's rows.
constexpr int kRowBits = 36;

}  // namespace

struct Spill::Member {
  SpillFile file;
  std::shared_ptr<Arena> lasting;
};

Spill::Spill(const Aggregation& aggregation, Frame& base) : aggregation_(aggregation), base_(base) {
  RunContext& run = base.worker().run();
  const size_t affordable = std::max<size_t>(run.memory.room_for_table() / kLeastShare, 1);
  members_.resize(std::min(threads_for(aggregation.pipeline, base), affordable));
  for (std::unique_ptr<Member>& member : members_) {
    member = std::make_unique<Member>();
    member->lasting = std::make_shared<Arena>(run.memory.lasting(), base.arena().depth());
    base.arena().keep(member->lasting);
  }
  share_ = std::min(room_for_table(run) / members(), kLargestShare);
  fan_ = std::bit_floor(
      std::clamp<size_t>(share_ / (kPagesPerTape * kSmallestPage), 4, kFanPerMember * members()));
  page_size_ = {std::clamp(share_ / (kPagesPerTape * fan_), kSmallestPage, kLargestPage),
                run.options.batch_rows};
}

Spill::~Spill() = default;

Arena& Spill::lasting(size_t member) const { return *members_[member]->lasting; }

TapeWriter Spill::new_tape(const RowFormat& format, size_t member) const {
  return {format, members_[member]->file, lasting(member), page_size_};
}

TapeMerger Spill::read(std::span<const Tape> tapes, const RowFormat& format, Worker& worker) const {
  return {tapes, format, worker, working_depth() + 1};
}

void Spill::drain(const std::function<void(size_t, const Batch&)>& take,
                  const std::function<void(size_t)>& finish) const {
  run_together(base_, members(), [&](size_t member, Frame& base, TicketCounter* tickets) {
    Stream stream(aggregation_.pipeline, base, tickets, member == 0);
    Ticket ticket = 0;
    Word rows = 0;
    while (!stream.done()) {
      Frame* frame = stream.step();
      if (frame == nullptr) continue;
      StepScope scope(frame->worker(), aggregation_.step);
      scope.count(frame->rows(), 0);
      if (std::exchange(ticket, stream.ticket()) != stream.ticket()) rows = 0;
      const Word first = std::exchange(rows, rows + static_cast<Word>(frame->rows()));
      if (rows >> kRowBits != 0 || ticket >> (63 - kRowBits) != 0) {
        throw Error(Error::Kind::kRun, "too many rows to group, sort or index on disk");
      }
      take(member, {*frame, stream.outputs(*frame), static_cast<Word>(ticket << kRowBits) + first});
    }
    finish(member);
  });
}

void Spill::merge_until_few(std::vector<Tape>& tapes, const RowFormat& format) const {
  const size_t most = fan_ * members();
  while (tapes.size() > most) {
    const size_t count = std::min(most, tapes.size() - most + 1);
    TapeWriter merged = new_tape(format, 0);
    TapeMerger merger = read(std::span(tapes).first(count), format, base_.worker());
    for (auto rows = merger.next(); !rows.empty(); rows = merger.next()) {
      for (const Word* row : rows) merged.add(row);
    }
    tapes.erase(tapes.begin(), tapes.begin() + static_cast<ptrdiff_t>(count));
    tapes.push_back(merged.finish());
  }
}

Word Spill::merge_into_list(std::vector<Tape> tapes, const RowFormat& format, bool as_records,
                            size_t most) const {
  merge_until_few(tapes, format);
  size_t total = 0;
  for (const Tape& tape : tapes) total += tape.rows;
  Arena& arena = lasting(0);
  const NewWords list = allocate_list(arena, std::min(total, most));
  const size_t first = format.position() + 1;
  const auto element = [&](const Word* row) {
    if (!as_records) return retain(format.types[first], row[first], arena);
    const NewWords record = allocate_record(arena, format.types.size() - first);
    for (size_t i = 0; i < record.parts.size(); ++i) {
      record.parts[i] = retain(format.types[first + i], row[first + i], arena);
    }
    return record.word;
  };
  TapeMerger merger = read(tapes, format, base_.worker());
  for (std::span<Word> rest = list.parts; !rest.empty();) {
    const auto rows = merger.next();
    const size_t count = std::min(rows.size(), rest.size());
    std::ranges::transform(rows.first(count), rest.begin(), element);
    rest = rest.subspan(count);
  }
  return list.word;
}

}  // namespace trawl::exec
