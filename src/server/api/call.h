#pragma once

#include "server/api/fields.h"
#include "server/api/routes.h"
#include "server/rejection.h"
#include "server/site.h"

namespace trawl::server {

/// One request, from its headers to its reply. One thread at a time works on it.
class Call : public std::enable_shared_from_this<Call> {
 public:
  Call(Site& server, std::shared_ptr<http::Exchange> exchange)
      : site(server), exchange_(std::move(exchange)) {}

  /// Finds the route, checks the login, reads the body, and runs the handler.
  void begin();

  Site& site;

  // The rest are for handlers.

  const http::Request& request() const { return exchange_->request(); }
  http::Exchange& exchange() const { return *exchange_; }
  std::chrono::nanoseconds age() const { return std::chrono::steady_clock::now() - began_; }

  /// What matched a part of the route's path that is in braces; they count from 0.
  const std::string& path_value(size_t index) const { return path_values_[index]; }

  /// From the query string. Throws a Rejection unless it is a whole number, at least `least`.
  std::optional<size_t> count_parameter(std::string_view name, int64_t least) const;

  const std::string& body_text() const { return body_text_; }
  Fields body();

  const User& user() const { return *caller_->user; }
  const engine::Rights& rights() const { return user().role.rights; }
  bool is_admin() const { return user().role.level == Level::kAdmin; }
  bool came_with_token() const { return caller_->by_token; }

  /// For what tells of, or changes, devices that a security filter may hide.
  void require_whole_network() const;

  /// After a wait. Throws a Rejection if the login has been revoked or its rights have changed.
  void confirm_login();

  /// The snapshot as the caller may see it.
  engine::Dataset dataset(const Snapshot& snapshot) const;

  void reply(const json::value& body, int status = 200) const;
  void reply(http::Response response) const { exchange_->reply(std::move(response)); }
  void reply_done() const { reply(http::Response{.status = 204}); }

  /// Runs `step`, and answers with the error if it throws.
  void guard(const std::function<void()>& step);

  /// The same, later, on a thread of the pool. The call lives until then.
  void continue_on(WorkerPool& pool, std::function<void()> step);

 private:
  void find_route();
  void refuse_other_sites() const;
  void log_in();
  void authorize(bool may_verify);
  void read_body();
  void handle();

  std::shared_ptr<http::Exchange> exchange_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  const Route* route_ = nullptr;
  std::vector<std::string> path_values_;
  Credentials credentials_;
  std::optional<Caller> caller_;
  std::string body_text_;
  json::value body_;
};

}  // namespace trawl::server
