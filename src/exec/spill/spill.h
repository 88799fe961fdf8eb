#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "exec/aggregation.h"
#include "exec/spill/tape.h"

namespace trawl::exec {

/// What grouping, sorting and indexing on disk have in common: the threads that do the work, each
/// with a file and a share of the memory, the pipeline's rows with their positions, and the list
/// that the results are merged into.
class Spill {
 public:
  /// `base` has one row. The files go when this does.
  Spill(const Aggregation& aggregation, Frame& base);
  ~Spill();

  Frame& base() const { return base_; }
  size_t members() const { return members_.size(); }

  /// How many bytes each member may hold, and how many tapes it may have open.
  size_t share() const { return share_; }
  size_t fan() const { return fan_; }

  /// A member's own arena that lives as long as the base frame's.
  Arena& lasting(size_t member) const;
  TapeWriter new_tape(const RowFormat& format, size_t member) const;
  TapeMerger read(std::span<const Tape> tapes, const RowFormat& format, Worker& worker) const;

  /// The depth for an arena that keeps values read from tapes, but does not last.
  unsigned working_depth() const { return base_.arena().depth() + 1; }

  /// Some rows of the pipeline. Their positions count up from `position`.
  struct Batch {
    Frame& frame;
    std::span<const Vector> outputs;
    Word position;
  };

  /// Runs the pipeline. Each member gets its batches in order, and then `finish` is called for it.
  void drain(const std::function<void(size_t member, const Batch&)>& take,
             const std::function<void(size_t member)>& finish) const;

  /// Leaves no more tapes than can be read at once.
  void merge_until_few(std::vector<Tape>& tapes, const RowFormat& format) const;

  /// The first `most` rows of all the tapes, as a list. Each element is a record of the columns
  /// after the position or, unless `as_records`, just the one such column.
  Word merge_into_list(std::vector<Tape> tapes, const RowFormat& format, bool as_records,
                       size_t most = SIZE_MAX) const;

 private:
  struct Member;

  const Aggregation& aggregation_;
  Frame& base_;
  std::vector<std::unique_ptr<Member>> members_;
  size_t share_;
  size_t fan_;
  TapeWriter::PageSize page_size_;
};

}  // namespace trawl::exec
