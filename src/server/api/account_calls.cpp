#include <fmt/core.h>

#include "server/api/call.h"
#include "server/api/handlers.h"
#include "server/wall_clock.h"

namespace trawl::server {
namespace {

using enum Rejection::Status;

/// It leaves out the role's filter, whose text may name what it hides.
json::object user_json(const User& user) {
  constexpr std::array kOrgRoles{"VIEWER", "OPERATOR", "ADMIN"};
  const json::array org_roles(1, kOrgRoles[static_cast<size_t>(user.role.level)]);
  return {{"username", user.name},
          {"role", user.role.name},
          {"roles", json::object{{"org", org_roles}}},
          {"rawText", user.role.rights.raw_text},
          {"recordsPerSecond", user.records_per_second}};
}

json::object role_json(const Role& role) {
  return {{"name", role.name},
          {"level", name_of(role.level)},
          {"deviceFilter", role.rights.device_filter},
          {"rawText", role.rights.raw_text}};
}

/// The user whom the path names. Only an administrator may name another.
User subject(const Call& call) {
  const std::string& name = call.path_value(0);
  if (name == "current" || name == call.user().name) return call.user();
  if (!call.is_admin())
    throw Rejection(kForbidden, "Only an administrator can manage other users.");
  return call.site.accounts.roster()->user(name);
}

/// A stolen token must not be able to outlive its revocation.
void require_password_login(const Call& call) {
  if (!call.came_with_token() || call.is_admin()) return;
  throw Rejection(kForbidden, "This call needs a login by password, not by token.");
}

UserChange read_change(const Fields& body) {
  return {body.text("password"), body.text("role"), body.integer("recordsPerSecond", 0, INT64_MAX)};
}

void reply_with_user(const Call& call, const std::string& name, int status) {
  call.reply(user_json(call.site.accounts.roster()->user(name)), status);
}

}  // namespace

void list_users(Call& call) {
  const std::shared_ptr<const Roster> roster = call.site.accounts.roster();
  json::array users;
  for (const auto& [name, user] : roster->users) users.emplace_back(user_json(user));
  call.reply(users);
}

void add_user(Call& call) {
  const std::string name = call.body().required_text("username");
  call.site.accounts.add_user(name, read_change(call.body()));
  reply_with_user(call, name, 201);
}

void get_current_user(Call& call) { call.reply(user_json(call.user())); }
void get_user(Call& call) { call.reply(user_json(subject(call))); }

void change_user(Call& call) {
  const std::string name = subject(call).name;
  const UserChange change = read_change(call.body());
  require_password_login(call);
  if (!call.is_admin() && (change.role || change.records_per_second)) {
    throw Rejection(kForbidden, "Only an administrator can change a role or a quota.");
  }
  call.site.accounts.change_user(name, change);
  reply_with_user(call, name, 200);
}

void remove_user(Call& call) {
  call.site.accounts.remove_user(subject(call).name);
  call.reply_done();
}

void list_tokens(Call& call) {
  const std::string name = subject(call).name;
  const std::shared_ptr<const Roster> roster = call.site.accounts.roster();
  json::array tokens;
  for (const auto& [key, token] : roster->tokens) {
    if (token.user != name) continue;
    tokens.push_back(
        {{"accessKey", key}, {"label", token.label}, {"createdAt", iso_time(token.created)}});
  }
  call.reply(tokens);
}

void add_token(Call& call) {
  require_password_login(call);
  const NewToken token =
      call.site.accounts.add_token(subject(call).name, call.body().text("label").value_or(""));
  call.reply({{"accessKey", token.access_key}, {"secret", token.secret}}, 201);
}

void revoke_token(Call& call) {
  const std::string name = subject(call).name;
  const std::string& key = call.path_value(1);
  const std::shared_ptr<const Roster> roster = call.site.accounts.roster();
  const auto token = roster->tokens.find(key);
  if (token == roster->tokens.end() || token->second.user != name) {
    throw Rejection(kNotFound, fmt::format("The user `{}` has no token `{}`.", name, key));
  }
  call.site.accounts.revoke_token(key);
  call.reply_done();
}

void list_roles(Call& call) {
  const std::shared_ptr<const Roster> roster = call.site.accounts.roster();
  json::array roles;
  for (const auto& [name, role] : roster->roles) roles.emplace_back(role_json(role));
  call.reply(roles);
}

void put_role(Call& call) {
  const Fields body = call.body();
  // Elsewhere unknown members are ignored, but a misspelt filter would show the role every device.
  body.refuse_all_but({"name", "level", "deviceFilter", "rawText"});
  const Level level = parse_level(body.text("level").value_or("viewer"));
  const Role role{call.path_value(0),
                  level,
                  {body.text("deviceFilter").value_or(""),
                   body.flag("rawText").value_or(level == Level::kAdmin)}};
  call.site.accounts.put_role(role);
  call.reply(role_json(role));
}

void remove_role(Call& call) {
  call.site.accounts.remove_role(call.path_value(0));
  call.reply_done();
}

}  // namespace trawl::server
