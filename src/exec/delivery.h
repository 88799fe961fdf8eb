#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "exec/key_watch.h"
#include "exec/result.h"
#include "exec/stream.h"
#include "vector/row_sink.h"

namespace trawl::exec {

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
    Lane(RunContext& run, size_t index)
        : number(index), worker(run.new_worker()), arena(run.memory.values()) {}

    size_t number;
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
  void write_ready_chunks();

  const Result& result_;
  RunContext& run_;
  RowSink& sink_;
  size_t full_wave_;
  size_t most_held_;
  alignas(kCacheLine) TicketCounter tickets_ = 0;
  alignas(kCacheLine) std::deque<Lane> lanes_;
  std::atomic<size_t> wave_bytes_ = 0;
  std::optional<KeyWatch> key_watch_;
};

}  // namespace trawl::exec
