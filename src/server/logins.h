#pragma once

#include <list>

#include "server/accounts.h"
#include "server/worker_pool.h"

namespace trawl::server {

/// A user's name and password, or a token's access key and secret.
struct Credentials {
  std::string name;
  std::string secret;

  friend bool operator==(const Credentials&, const Credentials&) = default;
};

/// Somebody who has logged in.
struct Caller {
  std::shared_ptr<const Roster> roster;  ///< The one that they were found in.
  const User* user = nullptr;
  bool by_token = false;
};

/// Checks credentials, whatever protocol brought them. Safe on any thread.
///
/// A password is hashed the first time that it is seen, and recognized from then on. Hashing has
/// one thread of low priority, which takes turns between addresses and user names, so wrong
/// passwords never delay a known one, and delay a new one only by a turn each.
class Logins {
 public:
  explicit Logins(const Accounts& accounts);

  /// Knows tokens, and passwords that were verified and still hold. Takes a microsecond.
  std::optional<Caller> recognize(const Credentials& credentials) const;

  /// Hashes the password, after which `recognize` knows it if it is right; then calls `done` on
  /// another thread. Throws a Rejection if too many from that address wait for that name.
  void verify(const Credentials& credentials, const std::string& address,
              std::function<void()> done);

  /// The same, on the caller's thread.
  void verify_now(const Credentials& credentials);

 private:
  struct Attempt {
    Credentials credentials;
    std::vector<std::function<void()>> waiting;
  };

  struct Lane {
    std::string key;
    std::list<Attempt> attempts;
  };

  /// It depends on the stored hash, so is void once the password changes.
  std::string proof_of(const User& user, std::string_view password) const;
  void take_turn();

  const Accounts& accounts_;
  const std::string key_;  ///< Never leaves the process.
  mutable std::mutex mutex_;
  std::map<std::string, std::string, std::less<>> proofs_;  ///< By user.
  std::list<Lane> lanes_;                                   ///< The next is first.
  WorkerPool hasher_{1, WorkerPool::Priority::kLow};
};

}  // namespace trawl::server
