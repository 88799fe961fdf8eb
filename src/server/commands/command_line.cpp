#include <fmt/core.h>

#include "base/decode_text.h"
#include "cli/option_values.h"
#include "cli/options.h"
#include "server/commands/commands.h"
#include "server/settings.h"

namespace trawl::server {
namespace {

using cli::add;
using cli::add_many;

/// Declares the commands, and learns which was given.
class CommandLine {
 public:
  CommandLine(CLI::App& app, Arguments& arguments) : arguments_(arguments) {
    declare_serve(command(app, "serve", "Serve the HTTP API", serve_command));
    declare_jobs(command(app, "jobs", "List or abort a server's long queries", list_jobs_command));
    declare_users(accounts(app, "users", "Manage a server's users", list_users_command));
    declare_roles(accounts(app, "roles", "Manage a server's roles", list_roles_command));
    declare_tokens(accounts(app, "tokens", "Manage a server's API tokens", list_tokens_command));
  }

  Command chosen() const { return chosen_; }

 private:
  /// An action is met after its command, so wins.
  CLI::App& command(CLI::App& parent, const char* name, const char* help, Command run) {
    CLI::App& made = *parent.add_subcommand(name, help);
    made.preparse_callback([this, run](size_t /*arguments*/) { chosen_ = run; });
    return made;
  }

  /// A command that lists, unless one of its actions is named.
  void make_listing(CLI::App& parent) {
    parent.require_subcommand(0, 1);
    parent.add_subcommand("list", "List them (the default)")->fallthrough();
    add(parent, "-f,--format", "FORMAT", "table (the default), csv, json, jsonl or markdown",
        [this](const std::string& text) { arguments_.common.format = cli::parse_format(text); });
  }

  CLI::App& action(CLI::App& parent, const char* name, const char* operand, const char* help,
                   Command run) {
    CLI::App& made = command(parent, name, help, run);
    made.fallthrough()->add_option(operand, arguments_.name)->type_name("")->required();
    return made;
  }

  CLI::App& accounts(CLI::App& app, const char* name, const char* help, Command list) {
    CLI::App& made = command(app, name, help, list);
    make_listing(made);
    add(made, "-s,--snapshot", "STORE", "The server's first store; also TRAWL_SNAPSHOT",
        arguments_.common.store);
    add(made, "--state", "FILE", "The server's state file, if it is in no store",
        arguments_.state_file);
    return made;
  }

  void declare_serve(CLI::App& serve) {
    add_many(serve, "-s,--snapshot", "PATH",
             "A network: a store, new or not, or anything that `run` reads; also TRAWL_SNAPSHOT",
             [this](const std::string& text) { arguments_.origins.push_back({text}); });
    cli::Settings& common = arguments_.common;
    cli::add_input_options(serve, common);
    cli::add_oui_option(serve, common);
    cli::add_source_options(serve, common);
    add(serve, "--config", "FILE", "Settings, as TOML", arguments_.settings_file);
    add_many(serve, "--set", "NAME=VALUE", "A setting, which wins over the file's",
             [this](const std::string& text) {
               const size_t sign = text.find('=');
               if (sign == text.npos) cli::refuse("--set", text, "NAME=VALUE");
               arguments_.settings.emplace_back(text.substr(0, sign), text.substr(sign + 1));
             });
    declare_setting_options(serve);
    std::string footer = "Settings:";
    for (const Setting& setting : all_settings()) {
      footer += fmt::format("\n  {:<28}{}", setting.name, setting.help);
    }
    serve.footer(
        footer +
        "\n\nThe password of `admin` is TRAWL_ADMIN_PASSWORD, or is made up and shown once.");
  }

  void declare_setting_options(CLI::App& serve) {
    for (const auto& [option, value, name] : {std::array{"--address,--host", "IP", "address"},
                                              {"--port", "N", "port"},
                                              {"--tls-certificate", "FILE", "tls.certificate"},
                                              {"--tls-key", "FILE", "tls.key"},
                                              {"--state", "FILE", "state"},
                                              {"--model", "FILE", "model"},
                                              {"--postgres-port", "N", "postgres_port"},
                                              {"--threads", "N", "single_query_threads"},
                                              {"--memory", "SIZE", "query_memory"},
                                              {"--timeout", "DURATION", "long_timeout"}}) {
      add(serve, option, value, fmt::format("Sets `{}`", name).c_str(),
          [this, setting = name](const std::string& text) {
            arguments_.settings.emplace_back(setting, text);
          });
    }
    serve.add_flag_callback(
        "--behind-proxy", [this] { arguments_.settings.emplace_back("behind_proxy", "true"); },
        "Sets `behind_proxy`");
    const auto no_cache = [this] {
      arguments_.settings.emplace_back("plan_cache.enabled", "false");
      arguments_.settings.emplace_back("result_cache.enabled", "false");
    };
    serve.add_flag_callback("--no-cache", no_cache, "Reuse no plan or result");
  }

  void declare_jobs(CLI::App& jobs) {
    make_listing(jobs);
    action(jobs, "abort", "KEY", "End a job", abort_job_command);
    add(jobs, "--server", "URL", "Where the server is; also TRAWL_SERVER", arguments_.url);
    add(jobs, "--port", "N", "The port of a server on this machine",
        [this](const std::string& text) {
          arguments_.url =
              fmt::format("http://127.0.0.1:{}", cli::parse_count(text, "--port", 1, UINT16_MAX));
        });
    add(jobs, "--user", "NAME",
        "A user or a token's access key; also TRAWL_USER; by default, admin", arguments_.login);
    add(jobs, "--ca-file", "FILE", "Certificates to trust in place of the system's",
        arguments_.ca_file);
    jobs.footer("The password is TRAWL_PASSWORD; for `admin`, TRAWL_ADMIN_PASSWORD will do.");
  }

  void declare_users(CLI::App& users) {
    CLI::App& adding =
        action(users, "add", "NAME", "Add a user, and print a new password", add_user_command);
    CLI::App& changing = action(users, "set", "NAME", "Change a user", change_user_command);
    action(users, "remove", "NAME", "Remove a user, with their tokens", remove_user_command);
    for (CLI::App* each : {&adding, &changing}) {
      add(*each, "--role", "ROLE", "admin, operator, viewer (a new user's default) or another",
          [this](const std::string& text) { arguments_.role = text; });
      add(*each, "--quota", "N", "The most records per second over all their work; 0 for no limit",
          [this](const std::string& text) {
            arguments_.quota = cli::parse_count(text, "--quota", 0, INT64_MAX);
          });
      each->add_flag("--password-stdin", arguments_.reads_password,
                     "Read the password from standard input");
    }
    changing.add_flag("--reset-password", arguments_.resets_password, "Print a new password");
  }

  void declare_roles(CLI::App& roles) {
    CLI::App& setting = action(roles, "set", "NAME", "Add or change a role", set_role_command);
    action(roles, "remove", "NAME", "Remove a role that nobody has", remove_role_command);
    add(setting, "--level", "LEVEL", "viewer (a new role's default), operator or admin",
        [this](const std::string& text) { arguments_.level = text; });
    add(setting, "--filter", "CONDITION",
        "Which devices exist for it, in NQE about `device`; '' for all",
        [this](const std::string& text) { arguments_.device_filter = decode_text(text); });
    setting.add_flag_function(
        "--raw-text,!--no-raw-text", [this](int64_t count) { arguments_.raw_text = count > 0; },
        "Whether it may read configurations and command output; a new role may not");
  }

  void declare_tokens(CLI::App& tokens) {
    CLI::App& adding =
        action(tokens, "add", "USER", "Print a new token, as ACCESS_KEY:SECRET", add_token_command);
    action(tokens, "revoke", "ACCESS_KEY", "End a token", revoke_token_command);
    add(adding, "--label", "TEXT", "What it is for",
        [this](const std::string& text) { arguments_.label = decode_text(text); });
  }

  Arguments& arguments_;
  Command chosen_ = nullptr;
};

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Command parse_command_line(int argc, char** argv, Arguments& arguments) {
  CLI::App app("The commands of Trawl's server.", "trawl");
  CommandLine declared(app, arguments);
  app.require_subcommand(1);
  arguments.common.default_snapshot = environment("TRAWL_SNAPSHOT");
  return cli::parse_arguments(app, argc, argv, cli::command_word(argc, argv)) ? declared.chosen()
                                                                              : nullptr;
}

}  // namespace trawl::server
