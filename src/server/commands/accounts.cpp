#include "server/accounts.h"

#include <fmt/core.h>

#include "base/decode_text.h"
#include "cli/console.h"
#include "output/listing.h"
#include "server/commands/commands.h"
#include "server/networks.h"

// These work on the state file itself, so need no login and no running server. One that is running
// sees each change with its next request.

namespace trawl::server {
namespace {

using enum TypeKind;

std::string state_path(const Arguments& arguments) {
  if (!arguments.state_file.empty()) return arguments.state_file;
  const cli::Settings& common = arguments.common;
  const std::string& store = common.store.empty() ? common.default_snapshot : common.store;
  if (store.empty()) throw Error(Error::Kind::kUsage, "give the server's store, with `--snapshot`");
  if (local_files().status(store).kind == FileKind::kMissing || !can_be_store(store)) {
    throw Error(Error::Kind::kInput, store + " is neither a store nor an empty folder");
  }
  return state::Database::path_in(store);
}

struct OpenAccounts {
  explicit OpenAccounts(const Arguments& arguments) : database(state_path(arguments)) {}

  state::Database database;
  Accounts accounts{database};
  std::shared_ptr<const Roster> roster = accounts.roster();
};

void print(const output::Listing& listing, const Arguments& arguments) {
  listing.print(arguments.common.format, cli::standard_output().destination());
}

/// The first line.
std::string read_password() {
  constexpr size_t kMostBytes = size_t{64} << 10;
  const std::string text = decode_text(local_files().standard_input().read_rest(kMostBytes));
  return text.substr(0, text.find_first_of("\r\n"));
}

UserChange change_from(const Arguments& arguments, bool needs_password) {
  UserChange change{.role = arguments.role, .records_per_second = arguments.quota};
  if (needs_password) change.password = generate_password();
  if (arguments.reads_password) change.password = read_password();
  return change;
}

void show_made_up_password(const Arguments& arguments, const UserChange& change) {
  if (!change.password || arguments.reads_password) return;
  cli::print_remark(fmt::format("The password of {}, shown only this once:", arguments.name));
  cli::standard_output().write(*change.password + '\n');
}

}  // namespace

void list_users_command(const Arguments& arguments) {
  const OpenAccounts open(arguments);
  output::Listing listing({{"name"}, {"role"}, {"quota", kInteger}});
  for (const auto& [name, user] : open.roster->users) {
    listing.add({name, user.role.name, user.records_per_second});
  }
  print(listing, arguments);
}

void add_user_command(const Arguments& arguments) {
  UserChange details = change_from(arguments, true);
  if (arguments.name == kAdminName && !details.role) details.role = kAdminName;
  OpenAccounts(arguments).accounts.add_user(arguments.name, details);
  show_made_up_password(arguments, details);
}

void change_user_command(const Arguments& arguments) {
  const UserChange change = change_from(arguments, arguments.resets_password);
  if (!change.password && !change.role && !change.records_per_second) {
    throw Error(Error::Kind::kUsage, "say what to change; see `trawl users set --help`");
  }
  OpenAccounts(arguments).accounts.change_user(arguments.name, change);
  show_made_up_password(arguments, change);
}

void remove_user_command(const Arguments& arguments) {
  OpenAccounts(arguments).accounts.remove_user(arguments.name);
}

void list_roles_command(const Arguments& arguments) {
  const OpenAccounts open(arguments);
  output::Listing listing({{"name"}, {"level"}, {"rawText", kBool}, {"filter"}});
  for (const auto& [name, role] : open.roster->roles) {
    listing.add(
        {name, name_of(role.level), int64_t{role.rights.raw_text}, role.rights.device_filter});
  }
  print(listing, arguments);
}

void set_role_command(const Arguments& arguments) {
  OpenAccounts open(arguments);
  const auto existing = open.roster->roles.find(arguments.name);
  Role role =
      existing != open.roster->roles.end()
          ? existing->second
          : Role{.name = arguments.name, .rights = {.raw_text = arguments.level == kAdminName}};
  if (arguments.level) role.level = parse_level(*arguments.level);
  role.rights.device_filter = arguments.device_filter.value_or(role.rights.device_filter);
  role.rights.raw_text = arguments.raw_text.value_or(role.rights.raw_text);
  open.accounts.put_role(role);
}

void remove_role_command(const Arguments& arguments) {
  OpenAccounts(arguments).accounts.remove_role(arguments.name);
}

void list_tokens_command(const Arguments& arguments) {
  const OpenAccounts open(arguments);
  output::Listing listing({{"accessKey"}, {"user"}, {"label"}, {"created", kTimestamp}});
  for (const auto& [key, token] : open.roster->tokens) {
    listing.add({key, token.user, token.label, token.created / 1000});
  }
  print(listing, arguments);
}

void add_token_command(const Arguments& arguments) {
  const NewToken token =
      OpenAccounts(arguments).accounts.add_token(arguments.name, arguments.label);
  cli::standard_output().write(fmt::format("{}:{}\n", token.access_key, token.secret));
}

void revoke_token_command(const Arguments& arguments) {
  OpenAccounts(arguments).accounts.revoke_token(arguments.name);
}

}  // namespace trawl::server
