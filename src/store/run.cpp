#include "store/run.h"

#include <algorithm>

#include "base/error.h"

namespace trawl::store {

void SpillReader::refill(size_t bytes) {
  constexpr size_t kUsualRead = size_t{32} << 10;
  const size_t kept = end_ - next_;
  const size_t wanted = std::min<uint64_t>(std::max(bytes - kept, kUsualRead), left_);
  std::memmove(buffer_.data(), buffer_.data() + next_, kept);
  buffer_.resize(std::max(buffer_.size(), kept + wanted + kCodeSlack));
  next_ = 0;
  end_ = kept + file_->read_at(offset_, {&buffer_[kept], wanted});
  if (end_ < std::max(bytes, kept + wanted)) {
    throw Error(Error::Kind::kInput, file_->path() + " was changed during the import");
  }
  offset_ += wanted;
  left_ -= wanted;
}

}  // namespace trawl::store
