#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/settings.h"

/// The commands that `trawl` hands over to this program. Each may throw an Error.
namespace trawl::server {

/// All that the command line says. Each command reads its own part.
struct Arguments {
  cli::Settings common;  ///< The format, and how to read networks.
  std::vector<engine::Origin> origins;
  std::string settings_file;
  std::vector<std::pair<std::string, std::string>> settings;  ///< These win over the file's.

  std::string name;  ///< Of the user, role, token or job to act on.
  std::string state_file;
  bool reads_password = false;
  bool resets_password = false;
  std::optional<std::string> role;
  std::optional<int64_t> quota;
  std::optional<std::string> level;
  std::optional<std::string> device_filter;
  std::optional<bool> raw_text;
  std::string label;

  std::string url;
  std::string ca_file;
  std::string login;
};

using Command = void (*)(const Arguments&);

/// Null if it has printed the help instead.
Command parse_command_line(int argc, char** argv, Arguments& arguments);

/// Empty if it is not set.
std::string environment(const char* name);

void serve_command(const Arguments& arguments);

void list_jobs_command(const Arguments& arguments);
void abort_job_command(const Arguments& arguments);

void list_users_command(const Arguments& arguments);
void add_user_command(const Arguments& arguments);
void change_user_command(const Arguments& arguments);
void remove_user_command(const Arguments& arguments);
void list_roles_command(const Arguments& arguments);
void set_role_command(const Arguments& arguments);
void remove_role_command(const Arguments& arguments);
void list_tokens_command(const Arguments& arguments);
void add_token_command(const Arguments& arguments);
void revoke_token_command(const Arguments& arguments);

}  // namespace trawl::server
