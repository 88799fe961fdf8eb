#include "server/api/reply_pipe.h"

namespace trawl::server {
namespace {

using Then = http::Response::Then;

constexpr auto kLongestHeld = std::chrono::milliseconds(200);
constexpr auto kBetweenLooksAtTheSignal = std::chrono::milliseconds(50);

}  // namespace

void ReplyPipe::belong_to(std::string job) {
  const std::scoped_lock lock(mutex_);
  job_ = std::move(job);
  changed_.notify_all();
}

void ReplyPipe::cut_short() {
  const std::scoped_lock lock(mutex_);
  is_cut_ = true;
  if (deliver_) std::exchange(deliver_, nullptr)("", Then::kCutShort);
}

void ReplyPipe::send(Then then, engine::Overseer& overseer, const StopSignal& stop) {
  const bool is_due =
      held_.size() >= http::kPartBytes ||
      (!held_.empty() && std::chrono::steady_clock::now() - last_sent_ >= kLongestHeld);
  if (then == Then::kMore && !is_due) return;
  overseer.stand_aside([&] {
    std::unique_lock lock(mutex_);
    while (!stop.raised() && (begun_ ? !deliver_ : job_.empty()))
      changed_.wait_for(lock, kBetweenLooksAtTheSignal);
  });
  stop.check();
  last_sent_ = std::chrono::steady_clock::now();
  if (!begun_) return begin(then);
  const std::scoped_lock lock(mutex_);
  std::exchange(deliver_, nullptr)(std::exchange(held_, {}), then);
}

void ReplyPipe::begin(Then then) {
  http::Response response{.content_type = content_type_,
                          .headers = "Trawl-Job: " + job_ + "\r\n",
                          .body = std::exchange(held_, {})};
  if (then == Then::kMore) {
    // It is destroyed when the reply ends or the client goes. An abort after the last part comes
    // too late to matter.
    const std::shared_ptr<void> guard(
        nullptr, [&service = call_->site.service, job = job_](void*) { service.abort(job); });
    response.more_later = [self = shared_from_this(), guard](http::Response::Deliver deliver) {
      self->on_ready(std::move(deliver));
    };
  }
  begun_ = true;
  std::exchange(call_, nullptr)->reply(std::move(response));
}

void ReplyPipe::on_ready(http::Response::Deliver deliver) {
  const std::scoped_lock lock(mutex_);
  if (is_cut_) return deliver("", Then::kCutShort);
  deliver_ = std::move(deliver);
  changed_.notify_all();
}

}  // namespace trawl::server
