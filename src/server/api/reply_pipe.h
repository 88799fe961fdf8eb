#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>

#include "engine/jobs/answerer.h"
#include "server/api/call.h"

namespace trawl::server {

/// The body of a reply, which a job writes no faster than the client reads. The reply begins only
/// once there is a good part of it, so that a failure before then can still be an error.
class ReplyPipe : public std::enable_shared_from_this<ReplyPipe> {
 public:
  ReplyPipe(std::shared_ptr<Call> call, std::string_view content_type)
      : call_(std::move(call)), content_type_(content_type) {}

  /// The job waits for this, since the reply names it, and it is aborted if the client goes.
  void belong_to(std::string job);

  bool has_begun() const { return begun_; }

  // The rest are for the job's thread.

  void write(std::string_view bytes) { held_ += bytes; }

  /// Sends what it holds, if that is much or has waited long, once the client is ready for it.
  /// Throws an Error if `stop` is raised first.
  void flush(engine::Overseer& overseer, const StopSignal& stop) {
    send(http::Response::Then::kMore, overseer, stop);
  }
  void finish(engine::Overseer& overseer, const StopSignal& stop) {
    send(http::Response::Then::kEnd, overseer, stop);
  }

  /// Tells the client, in the one way left, that the body is not whole. Safe on any thread.
  void cut_short();

 private:
  void send(http::Response::Then then, engine::Overseer& overseer, const StopSignal& stop);
  void begin(http::Response::Then then);
  void on_ready(http::Response::Deliver deliver);

  std::shared_ptr<Call> call_;  ///< Until the reply begins.
  std::string_view content_type_;
  std::string held_;
  std::chrono::steady_clock::time_point last_sent_ = std::chrono::steady_clock::now();
  std::atomic<bool> begun_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::string job_;
  http::Response::Deliver deliver_;  ///< Set while the client waits for a part.
  bool is_cut_ = false;
};

}  // namespace trawl::server
