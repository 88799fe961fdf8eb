#include "server/api/call.h"

#include <fmt/core.h>

#include "base/blanks.h"
#include "base/letter_case.h"
#include "base/number_text.h"
#include "server/secrets.h"
#include "server/warning.h"

namespace trawl::server {
namespace {

using enum Rejection::Status;
using http::take_until;

/// Parsing and compiling more would hold up an I/O thread.
constexpr size_t kLargestQuickBody = size_t{16} << 10;

bool matches(std::string_view pattern, std::string_view path, std::vector<std::string>& values) {
  values.clear();
  while (!pattern.empty() && !path.empty()) {
    const std::string_view wanted = take_until(pattern, '/');
    const std::string_view given = take_until(path, '/');
    if (wanted.starts_with('{') && !given.empty()) {
      values.push_back(http::percent_decoded(given));
    } else if (wanted != given) {
      return false;
    }
  }
  return pattern.empty() && path.empty();
}

std::optional<Credentials> basic_credentials(std::string_view header) {
  if (!equal_ignoring_case(take_token(header), "Basic")) return std::nullopt;
  const std::string pair = from_base64(trim(header)).value_or("");
  const size_t colon = pair.find(':');
  if (colon == pair.npos) return std::nullopt;
  return Credentials{pair.substr(0, colon), pair.substr(colon + 1)};
}

http::Response response_for(const http::Request& request, const Rejection& rejection) {
  http::Response response =
      http::error_response(request, rejection.status, rejection.what(), rejection.members);
  if (rejection.status == kUnauthorized) {
    response.headers = "WWW-Authenticate: Basic realm=\"Trawl\", charset=\"UTF-8\"\r\n";
  }
  if (rejection.status == kTooMany) response.headers = "Retry-After: 1\r\n";
  return response;
}

/// The details may name files, or devices that the caller cannot see.
http::Response response_for_fault(const http::Request& request, std::string_view details) {
  warn(fmt::format("{} {} failed: {}", request.method, request.path(), details));
  return http::error_response(request, 500, "The server failed; its standard error says why.");
}

[[noreturn]] void refuse_login() {
  throw Rejection(kUnauthorized, "The name or password is wrong, or the token is revoked.");
}

}  // namespace

void Call::begin() {
  guard([this] {
    find_route();
    if (route_ == nullptr) return;
    if (!route_->level) return read_body();
    refuse_other_sites();
    if (!site.changes.is_behind()) return log_in();
    continue_on(site.workers, [this] {
      site.changes.catch_up();
      log_in();
    });
  });
}

void Call::find_route() {
  const std::string_view sent = request().method;
  const std::string_view method = sent == "HEAD" ? "GET" : sent;
  std::string allowed;
  for (const Route& route : routes()) {
    if (!matches(route.path, request().path(), path_values_)) continue;
    if (route.method == method) {
      route_ = &route;
      return;
    }
    if (allowed.find(route.method) != allowed.npos) continue;
    allowed.append(allowed.empty() ? "" : ", ").append(route.method);
  }
  if (allowed.empty()) throw Rejection(kNotFound, "There is no such call; see /api/openapi.json.");
  http::Response refusal = http::error_response(request(), 405, "This path takes " + allowed + '.');
  refusal.headers = "Allow: " + allowed + "\r\n";
  reply(std::move(refusal));
}

/// A browser adds a login that it remembers to any page's request, but also says whose page it is.
/// Other clients send neither header.
void Call::refuse_other_sites() const {
  if (route_->method == "GET") return;
  const std::string_view relation = request().header("Sec-Fetch-Site");
  const std::string_view origin = request().header("Origin");
  const bool is_own =
      !relation.empty()
          ? relation == "same-origin" || relation == "none"
          : origin.empty() || origin.ends_with(fmt::format("://{}", request().header("Host")));
  if (!is_own) throw Rejection(kForbidden, "A page of another site may not make this call.");
}

void Call::log_in() {
  std::optional<Credentials> given = basic_credentials(request().header("Authorization"));
  if (!given) throw Rejection(kUnauthorized, "This call needs a login, by HTTP Basic.");
  credentials_ = std::move(*given);
  authorize(true);
}

void Call::authorize(bool may_verify) {
  caller_ = site.logins.recognize(credentials_);
  if (!caller_ && may_verify) {
    return site.logins.verify(credentials_, request().peer, [self = shared_from_this()] {
      self->guard([&] { self->authorize(false); });
    });
  }
  if (!caller_) {
    site.metrics.count_failed_login();
    refuse_login();
  }
  if (user().role.level < *route_->level) {
    throw Rejection(kForbidden,
                    fmt::format("This call needs a role of level {}.", name_of(*route_->level)));
  }
  route_->way == Route::Way::kUpload ? handle() : read_body();
}

void Call::read_body() {
  exchange_->read_body(
      caller_ ? site.settings.max_body : 0, [this](std::string_view piece) { body_text_ += piece; },
      [self = shared_from_this()] { self->guard([&] { self->handle(); }); });
}

void Call::handle() {
  if (caller_) confirm_login();
  if (route_->way == Route::Way::kQuick && body_text_.size() <= kLargestQuickBody) {
    return route_->handle(*this);
  }
  continue_on(site.workers, [this] { route_->handle(*this); });
}

void Call::confirm_login() {
  if (site.accounts.roster() == caller_->roster) return;
  const std::optional<Caller> now = site.logins.recognize(credentials_);
  if (!now) refuse_login();
  const Role& role = now->user->role;
  if (role.name != user().role.name || role.level < user().role.level ||
      role.rights.device_filter != rights().device_filter ||
      role.rights.raw_text != rights().raw_text) {
    throw Rejection(kForbidden, "Your rights changed during this call.");
  }
}

std::optional<size_t> Call::count_parameter(std::string_view name, int64_t least) const {
  const std::string text = request().parameter(name);
  if (text.empty()) return std::nullopt;
  const std::optional<int64_t> count = parse_integer(text);
  if (count && *count >= least) return *count;
  throw Rejection(kBadRequest,
                  fmt::format("`{}` must be a whole number, at least {}.", name, least));
}

Fields Call::body() {
  if (body_.is_null()) body_ = parse_object(body_text_);
  return Fields(&body_.get_object());
}

void Call::require_whole_network() const {
  if (rights().device_filter.empty()) return;
  throw Rejection(kForbidden, "This call is not open to a role with a security filter.");
}

engine::Dataset Call::dataset(const Snapshot& snapshot) const {
  return site.dataset(snapshot, rights());
}

void Call::reply(const json::value& body, int status) const {
  reply(http::Response{.status = status, .body = to_json(body)});
}

void Call::guard(const std::function<void()>& step) {
  try {
    step();
  } catch (const Rejection& rejection) {
    reply(response_for(request(), rejection));
  } catch (const engine::Busy& busy) {
    reply(response_for(request(), Rejection(kTooMany, busy.what())));
  } catch (const Error& error) {
    const bool is_callers =
        error.kind() == Error::Kind::kUsage || error.kind() == Error::Kind::kRun;
    reply(is_callers ? http::error_response(request(), kBadRequest, error.what())
                     : response_for_fault(request(), error.what()));
  } catch (const Fault& fault) {
    reply(http::error_response(request(), kBadRequest, fault.message));
  } catch (const std::exception& failure) {
    reply(response_for_fault(request(), failure.what()));
  }
}

void Call::continue_on(WorkerPool& pool, std::function<void()> step) {
  pool.post([self = shared_from_this(), step = std::move(step)] { self->guard(step); });
}

}  // namespace trawl::server
