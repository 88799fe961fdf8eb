#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "exec/stream.h"
#include "vector/key_table.h"
#include "vector/row_sink.h"

namespace trawl::exec {

/// The query's own pipeline, whose outputs are the columns of the result.
struct Result {
  Pipeline pipeline;
  TypeRef row_type = nullptr;
  plan::PrimaryKey primary_key;
  Place place;
  StepId select_step = 0;
  StepId output_step = 0;
};

/// Brings a result's rows to a sink in waves. In each, the threads encode rows until there are
/// enough to write, and the caller then writes those that are next in order. So no thread waits on
/// the sink, and what is held back is bounded.
class Delivery {
 public:
  Delivery(const Result& result, RunContext& run, RowSink& sink);

  /// One wave. Returns whether there may be more rows.
  bool advance();

 private:
  /// Encoded rows of one ticket.
  struct Chunk {
    Ticket ticket = 0;
    size_t rows = 0;
    ByteBuffer bytes;
  };

  /// A stream and the rows that it is holding.
  struct alignas(kCacheLine) Lane {
    explicit Lane(RunContext& run) : worker(run.new_worker()), arena(run.memory.values()) {}

    Worker& worker;
    Arena arena;
    std::optional<Stream> stream;
    std::deque<Chunk> chunks;
    size_t held_bytes = 0;
    std::vector<ByteBuffer> spare;

    bool done() const { return stream && stream->done(); }
    /// Every row that it has yet to make comes at or after this ticket.
    Ticket next_ticket() const { return stream && !done() ? stream->ticket() : UINT64_MAX; }
  };

  void work(Lane& lane, Clock::time_point until);
  void encode(Lane& lane, Frame& frame);
  void check_primary_key(std::span<const Vector> columns, Frame& frame);
  void write_ready_chunks();

  const Result& result_;
  RunContext& run_;
  RowSink& sink_;
  alignas(kCacheLine) TicketCounter tickets_ = 0;
  alignas(kCacheLine) std::deque<Lane> lanes_;
  std::atomic<size_t> wave_bytes_ = 0;
  Arena key_arena_;
  std::optional<KeyTable> keys_seen_;
};

}  // namespace trawl::exec
