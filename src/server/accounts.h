#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "engine/rights.h"
#include "server/published.h"
#include "state/database.h"

namespace trawl::server {

/// The user who always exists, and is always an administrator.
inline constexpr std::string_view kAdminName = "admin";

/// What a role may do; each includes those before it.
enum class Level : uint8_t { kViewer, kOperator, kAdmin };

std::string_view name_of(Level level);

/// Throws a Rejection.
Level parse_level(std::string_view name);

struct Role {
  std::string name;
  Level level = Level::kViewer;
  engine::Rights rights;
};

struct User {
  std::string name;
  std::string password_hash;
  Role role;
  int64_t records_per_second = 0;  ///< 0 for no quota.
};

struct Token {
  std::string access_key;
  std::string secret_hash;
  std::string user;
  std::string label;
  int64_t created = 0;
};

/// Every account, at one moment.
struct Roster {
  std::map<std::string, Role, std::less<>> roles;
  std::map<std::string, User, std::less<>> users;
  std::map<std::string, Token, std::less<>> tokens;

  // Each throws a Rejection if there is none.
  const Role& role(std::string_view name) const;
  const User& user(std::string_view name) const;
};

/// What is left out stays as it is.
struct UserChange {
  std::optional<std::string> password;
  std::optional<std::string> role;
  std::optional<int64_t> records_per_second;
};

struct NewToken {
  std::string access_key;
  std::string secret;  ///< Only its hash is kept.
};

std::string generate_password();

/// Users, roles and tokens. Safe on any thread. A change is on the disk and in `roster` when it
/// returns; one that cannot be made throws a Rejection.
class Accounts {
 public:
  using QuotaChanged = std::function<void(const std::string& user, int64_t records_per_second)>;

  explicit Accounts(state::Database& database, QuotaChanged quota_changed = {});

  /// From memory.
  std::shared_ptr<const Roster> roster() const { return roster_.get(); }

  /// Takes in what other processes have written.
  void reload();

  /// Makes sure that `admin` exists and has this password, however short.
  void set_admin_password(const std::string& password);

  /// The password must be given. The role is `viewer` unless it is too.
  void add_user(const std::string& name, const UserChange& details);
  void change_user(const std::string& name, const UserChange& change);
  void remove_user(const std::string& name);

  /// Adds or replaces.
  void put_role(const Role& role);
  void remove_role(const std::string& name);

  NewToken add_token(const std::string& user, const std::string& label);
  void revoke_token(const std::string& access_key);

 private:
  Roster read() const;

  /// Runs `change` in a transaction, with the accounts as they then are.
  void write(const std::function<void(const Roster&)>& change);

  state::Database& database_;
  QuotaChanged quota_changed_;
  Published<Roster> roster_;
};

}  // namespace trawl::server
