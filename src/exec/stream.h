#pragma once

#include <atomic>
#include <vector>

#include "exec/loop.h"
#include "exec/pipeline.h"

namespace trawl::exec {

/// Numbers the parts of a pipeline's split loops, in the order of plain evaluation.
using Ticket = uint64_t;

/// Hands each ticket to one of the streams that run a pipeline together.
using TicketCounter = std::atomic<Ticket>;

/// One worker's way through a pipeline, a batch at a time. It can be left and resumed between any
/// two steps, on any thread.
///
/// Streams that share a counter all run the stages before a split loop, and then each expands only
/// the parts whose tickets it draws.
class Stream {
 public:
  /// Of streams that share tickets, the profile counts what they all do for the one that `leads`.
  Stream(const Pipeline& pipeline, Frame& base, TicketCounter* tickets, bool leads);

  Stream(const Stream&) = delete;

  bool done() const { return done_; }

  /// Does a bounded amount of work, and returns the rows that came through, if any. They stay
  /// valid until the next step.
  Frame* step();

  /// The outputs for the frame that `step` just returned.
  std::span<const Vector> outputs(Frame& frame) const;
  const Node& first_output() const { return *branch().outputs[0]; }

  /// How much of the present branch is done, from 0 to 1.
  double progress() const;

  /// The part that the last step was in. No later step is in an earlier part.
  Ticket ticket() const { return ticket_; }

 private:
  /// A loop under way.
  struct Level {
    std::unique_ptr<Arena> arena;
    size_t stage;
    Loop loop;
    size_t batch_rows;
  };

  const Branch& branch() const { return pipeline_.branches[next_branch_ - 1]; }
  Frame* run_stages(Frame& input, size_t first);
  void count(StepScope& scope, size_t position, size_t rows_in, size_t rows_out) const;
  void open_loop(Frame& input, size_t position);
  void close_loop();
  Frame* next_batch(Level& level);
  void pace_outer_loop(const Frame& input, const Stretches& stretches);
  size_t draw_part(Loop& loop);
  Frame* apply_limit(Frame& frame);

  const Pipeline& pipeline_;
  Frame& base_;
  TicketCounter* tickets_;
  bool leads_;
  size_t first_counted_ =
      0;  ///< The first stage of the branch whose rows out are this stream's own.
  std::vector<Level> levels_;  ///< The outermost first.
  size_t next_branch_ = 0;
  size_t batches_ = 0;
  bool done_ = false;

  std::span<Word> wanted_;
  Demand demand_;

  Ticket ticket_ = 0;
  Ticket passed_ = 0;     ///< How many parts this stream has expanded or skipped.
  bool drawn_ = false;    ///< Whether `ticket_` is for a part not yet reached.
  size_t part_left_ = 0;  ///< Elements of the present part that are still to come.
};

inline constexpr std::string_view kNullCondition = "this condition is null";

/// The rows of `frame` for which `condition` is `wanted`. Raises if it is null on any.
Selection rows_where(const Node& condition, bool wanted, Place place, Frame& frame);

}  // namespace trawl::exec
