#include "python/reader.h"

namespace trawl::python {

Reader::Reader(Rows rows, BatchSize size)
    : rows_(std::move(rows)),
      size_(size),
      sink_(shape(), [this](std::string_view chunks) { take(chunks); }),
      batch_(shape()) {}

std::optional<Column> Reader::next() {
  while (ready_.empty() && !ended_) advance();
  if (ready_.empty()) return std::nullopt;
  Column batch = std::move(ready_.front());
  ready_.pop_front();
  return batch;
}

void Reader::read_ahead() {
  while (!ended_) {
    advance();
    check_result_size(all_bytes_, rows_.statement->memory());
  }
}

void Reader::advance() {
  stop_.check();
  if (rows_.chunks == nullptr) {
    if (!run_) run_ = rows_.statement->start(sink_, stop_);
    ended_ = !run_();
  } else {
    ended_ = next_chunks_ == rows_.chunks->size();
    if (!ended_) take((*rows_.chunks)[next_chunks_++]);
  }
  if (!ended_) return;
  run_ = nullptr;
  if (batch_.size > 0) ready_.push_back(std::move(batch_));
}

void Reader::take(std::string_view chunks) {
  all_bytes_ += chunks.size();
  while (!chunks.empty()) {
    const size_t before = chunks.size();
    batch_.append(chunks);
    batch_bytes_ += before - chunks.size();
    if (batch_.size >= size_.rows || batch_bytes_ >= size_.bytes) end_batch();
  }
}

void Reader::end_batch() {
  ready_.push_back(std::exchange(batch_, Column(shape())));
  batch_.reserve_like(ready_.back());
  batch_bytes_ = 0;
}

}  // namespace trawl::python
