#pragma once

#include <optional>
#include <vector>

#include "exec/frame.h"

namespace trawl::exec {

/// For a sort of which only the first rows are wanted: drops the rows whose first key is worse than
/// that of enough rows before them.
class Contenders {
 public:
  /// `wanted` is at least 1. Keys are retained in `arena`.
  Contenders(TypeRef type, bool descending, size_t wanted, const View& view, Arena& arena)
      : type_(type), descending_(descending), wanted_(wanted), view_(view), arena_(arena) {}

  /// The rows of `frame` that may yet be among the first.
  Selection admit(Frame& frame, std::span<const Word> keys);

 private:
  bool better(Word a, Word b) const;

  TypeRef type_;
  bool descending_;
  size_t wanted_;
  const View& view_;
  Arena& arena_;
  std::vector<Word> best_;
  std::optional<Word> worst_wanted_;
};

}  // namespace trawl::exec
