#include "server/logins.h"

#include <algorithm>

#include "server/rejection.h"
#include "server/secrets.h"

namespace trawl::server {
namespace {

constexpr size_t kMostAttemptsInLane = 32;
constexpr size_t kMostLanes = 256;

}  // namespace

Logins::Logins(const Accounts& accounts) : accounts_(accounts), key_(random_hex(64)) {}

std::string Logins::proof_of(const User& user, std::string_view password) const {
  return digest(std::string(user.password_hash).append(password), key_);
}

std::optional<Caller> Logins::recognize(const Credentials& credentials) const {
  const std::shared_ptr<const Roster> roster = accounts_.roster();
  if (const auto token = roster->tokens.find(credentials.name); token != roster->tokens.end()) {
    if (!same_secret(digest(credentials.secret), token->second.secret_hash)) return std::nullopt;
    return Caller{roster, &roster->user(token->second.user), true};
  }
  const auto user = roster->users.find(credentials.name);
  if (user == roster->users.end()) return std::nullopt;
  const std::string proof = proof_of(user->second, credentials.secret);
  const std::scoped_lock lock(mutex_);
  const auto known = proofs_.find(credentials.name);
  if (known == proofs_.end() || !same_secret(known->second, proof)) return std::nullopt;
  return Caller{roster, &user->second};
}

void Logins::verify(const Credentials& credentials, const std::string& address,
                    std::function<void()> done) {
  // Made-up names share a lane, or each would win a turn.
  const bool exists = accounts_.roster()->users.contains(credentials.name);
  const std::string key = address + ' ' + (exists ? credentials.name : "");
  const std::scoped_lock lock(mutex_);
  auto lane = std::ranges::find(lanes_, key, &Lane::key);
  if (lane == lanes_.end() && lanes_.size() < kMostLanes) lane = lanes_.insert(lane, {key});
  if (lane != lanes_.end()) {
    const auto same = std::ranges::find(lane->attempts, credentials, &Attempt::credentials);
    if (same != lane->attempts.end()) return same->waiting.push_back(std::move(done));
    if (lane->attempts.size() < kMostAttemptsInLane) {
      lane->attempts.push_back({credentials, {std::move(done)}});
      return hasher_.post([this] { take_turn(); });
    }
  }
  throw Rejection(Rejection::kTooMany, "Too many logins are waiting to be checked.");
}

void Logins::verify_now(const Credentials& credentials) {
  const std::shared_ptr<const Roster> roster = accounts_.roster();
  const auto found = roster->users.find(credentials.name);
  // An unknown name takes as long as a known one.
  const User& user = found != roster->users.end() ? found->second : roster->user(kAdminName);
  if (!password_matches(credentials.secret, user.password_hash) || user.name != credentials.name) {
    return;
  }
  const std::scoped_lock lock(mutex_);
  proofs_[user.name] = proof_of(user, credentials.secret);
}

void Logins::take_turn() {
  std::unique_lock lock(mutex_);
  // It stays in its lane meanwhile, for others with the same credentials to join.
  const auto lane = lanes_.begin();
  const Credentials& credentials = lane->attempts.front().credentials;
  lock.unlock();
  verify_now(credentials);
  lock.lock();
  const Attempt attempt = std::move(lane->attempts.front());
  lane->attempts.pop_front();
  lanes_.splice(lanes_.end(), lanes_, lane);
  if (lane->attempts.empty()) lanes_.erase(lane);
  lock.unlock();
  for (const auto& done : attempt.waiting) done();
}

}  // namespace trawl::server
