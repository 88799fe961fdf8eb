#include "server/accounts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/utf8.h"
#include "server/rejection.h"
#include "server/secrets.h"
#include "server/wall_clock.h"

namespace trawl::server {
namespace {

using enum Rejection::Status;

constexpr std::array<std::string_view, 3> kLevels{"viewer", "operator", "admin"};
constexpr size_t kLongestName = 64;
constexpr size_t kShortestPassword = 8;
constexpr size_t kLongestPassword = 1024;
constexpr size_t kLongestLabel = 200;
constexpr int64_t kMostTokens = 100;

void check_name(std::string_view name) {
  const auto allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-' || c == '@';
  };
  if (name.empty() || name.size() > kLongestName || !std::ranges::all_of(name, allowed) ||
      name.starts_with('.') || name == "current") {
    throw Rejection(
        kBadRequest,
        fmt::format("A name has 1 to {} letters, digits, `.`, `_`, `-` or `@`, does not "
                    "start with `.`, and is not `current`.",
                    kLongestName));
  }
}

std::string checked_hash(std::string_view password) {
  const size_t length = count_characters(password);
  if (length < kShortestPassword || length > kLongestPassword) {
    throw Rejection(kBadRequest, fmt::format("A password has {} to {} characters.",
                                             kShortestPassword, kLongestPassword));
  }
  return hash_password(password);
}

/// `user` with the change made, but for its password.
User changed(User user, const UserChange& change, const Roster& roster) {
  user.role.name = change.role.value_or(user.role.name);
  user.records_per_second = change.records_per_second.value_or(user.records_per_second);
  if (!roster.roles.contains(user.role.name)) {
    throw Rejection(kBadRequest, fmt::format("There is no role `{}`.", user.role.name));
  }
  if (user.records_per_second < 0) throw Rejection(kBadRequest, "A quota cannot be negative.");
  if (user.name == kAdminName && user.role.name != kAdminName) {
    throw Rejection(kConflict, "The user `admin` always has the role `admin`.");
  }
  return user;
}

void save(state::Database& database, const User& user) {
  database.execute(
      "INSERT INTO users VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT DO UPDATE SET password_hash = ?2, role = ?3, records_per_second = ?4",
      {user.name, user.password_hash, user.role.name, user.records_per_second});
}

void refuse_if_built_in(std::string_view role) {
  if (std::ranges::count(kLevels, role) == 0) return;
  throw Rejection(kConflict, fmt::format("The role `{}` is built in, and cannot change.", role));
}

template <class Map>
const auto& named(const Map& map, std::string_view kind, std::string_view name) {
  const auto found = map.find(name);
  if (found == map.end())
    throw Rejection(kNotFound, fmt::format("There is no {} `{}`.", kind, name));
  return found->second;
}

}  // namespace

std::string_view name_of(Level level) { return kLevels[static_cast<size_t>(level)]; }

Level parse_level(std::string_view name) {
  const auto* found = std::ranges::find(kLevels, name);
  if (found != kLevels.end()) return static_cast<Level>(found - kLevels.begin());
  throw Rejection(kBadRequest,
                  fmt::format("A level is viewer, operator or admin, not `{}`.", name));
}

const Role& Roster::role(std::string_view name) const { return named(roles, "role", name); }
const User& Roster::user(std::string_view name) const { return named(users, "user", name); }

std::string generate_password() { return random_hex(32); }

Accounts::Accounts(state::Database& database, QuotaChanged quota_changed)
    : database_(database), quota_changed_(std::move(quota_changed)) {
  reload();
}

Roster Accounts::read() const {
  Roster roster;
  for (auto rows = database_.query("SELECT name, level, device_filter, raw_text FROM roles");
       rows.next();) {
    roster.roles[rows.text(0)] = {
        rows.text(0), parse_level(rows.text(1)), {rows.text(2), rows.integer(3) != 0}};
  }
  for (auto rows =
           database_.query("SELECT name, password_hash, role, records_per_second FROM users");
       rows.next();) {
    roster.users[rows.text(0)] = {rows.text(0), rows.text(1), roster.role(rows.text(2)),
                                  rows.integer(3)};
  }
  for (auto rows =
           database_.query("SELECT access_key, secret_hash, user, label, created FROM tokens");
       rows.next();) {
    roster.tokens[rows.text(0)] = {rows.text(0), rows.text(1), rows.text(2), rows.text(3),
                                   rows.integer(4)};
  }
  return roster;
}

void Accounts::reload() {
  // Held to the end, so that an older roster is never published after a newer one.
  const state::Transaction reading(database_, state::Transaction::Mode::kRead);
  const std::shared_ptr<const Roster> before = roster();
  roster_.set(read());
  if (!quota_changed_) return;
  const std::shared_ptr<const Roster> after = roster();
  for (const auto& [name, user] : after->users) {
    const auto old = before->users.find(name);
    if (old == before->users.end() || old->second.records_per_second != user.records_per_second) {
      quota_changed_(name, user.records_per_second);
    }
  }
}

void Accounts::write(const std::function<void(const Roster&)>& change) {
  {
    state::Transaction transaction(database_);
    change(read());
    transaction.commit();
  }
  reload();
}

void Accounts::set_admin_password(const std::string& password) {
  const std::string hash = hash_password(password);
  write([&](const Roster& roster) {
    const auto found = roster.users.find(kAdminName);
    save(database_, {std::string(kAdminName), hash, roster.role(kAdminName),
                     found == roster.users.end() ? 0 : found->second.records_per_second});
  });
}

void Accounts::add_user(const std::string& name, const UserChange& details) {
  check_name(name);
  const std::string hash = checked_hash(details.password.value_or(""));
  write([&](const Roster& roster) {
    if (roster.users.contains(name)) {
      throw Rejection(kConflict, fmt::format("There is a user `{}` already.", name));
    }
    save(database_, changed({name, hash, roster.role(name_of(Level::kViewer))}, details, roster));
  });
}

void Accounts::change_user(const std::string& name, const UserChange& change) {
  const std::string hash = change.password ? checked_hash(*change.password) : "";
  write([&](const Roster& roster) {
    User user = changed(roster.user(name), change, roster);
    if (change.password) user.password_hash = hash;
    save(database_, user);
  });
}

void Accounts::remove_user(const std::string& name) {
  if (name == kAdminName) throw Rejection(kConflict, "The user `admin` cannot be removed.");
  write([&](const Roster& roster) {
    database_.execute("DELETE FROM users WHERE name = ?", {roster.user(name).name});
  });
}

void Accounts::put_role(const Role& role) {
  check_name(role.name);
  refuse_if_built_in(role.name);
  if (role.level == Level::kAdmin && !role.rights.is_everything()) {
    throw Rejection(kBadRequest,
                    "An administrator could lift any restriction, so a role of that level has no "
                    "filter and may read raw text.");
  }
  if (!role.rights.device_filter.empty()) engine::check_device_filter(role.rights.device_filter);
  write([&](const Roster& /*roster*/) {
    database_.execute(
        "INSERT INTO roles VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT DO UPDATE SET level = ?2, device_filter = ?3, raw_text = ?4",
        {role.name, name_of(role.level), role.rights.device_filter, int64_t{role.rights.raw_text}});
  });
}

void Accounts::remove_role(const std::string& name) {
  refuse_if_built_in(name);
  write([&](const Roster& roster) {
    for (const auto& [holder, user] : roster.users) {
      if (user.role.name != name) continue;
      throw Rejection(kConflict,
                      fmt::format("The user `{}` still has the role `{}`.", holder, name));
    }
    database_.execute("DELETE FROM roles WHERE name = ?", {roster.role(name).name});
  });
}

NewToken Accounts::add_token(const std::string& user, const std::string& label) {
  if (count_characters(label) > kLongestLabel) {
    throw Rejection(kBadRequest, fmt::format("A label has at most {} characters.", kLongestLabel));
  }
  NewToken token{random_hex(24), random_hex(48)};
  write([&](const Roster& roster) {
    const auto owner = [](const auto& entry) { return entry.second.user; };
    if (std::ranges::count(roster.tokens, roster.user(user).name, owner) >= kMostTokens) {
      throw Rejection(kConflict, fmt::format("A user has at most {} tokens.", kMostTokens));
    }
    database_.execute("INSERT INTO tokens VALUES (?, ?, ?, ?, ?)",
                      {token.access_key, digest(token.secret), user, label, epoch_millis()});
  });
  return token;
}

void Accounts::revoke_token(const std::string& access_key) {
  write([&](const Roster& roster) {
    database_.execute("DELETE FROM tokens WHERE access_key = ?",
                      {named(roster.tokens, "token", access_key).access_key});
  });
}

}  // namespace trawl::server
