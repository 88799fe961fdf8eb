#include <fmt/core.h>

#include <algorithm>
#include <boost/json/parse.hpp>

#include "base/blanks.h"
#include "base/utf8.h"
#include "cli/console.h"
#include "output/listing.h"
#include "server/accounts.h"
#include "server/api/fields.h"
#include "server/commands/commands.h"
#include "server/http/client.h"
#include "server/http/listener.h"
#include "server/secrets.h"

namespace trawl::server {
namespace {

constexpr size_t kMostShownCharacters = 60;

std::string first_given(std::initializer_list<std::string> choices) {
  const auto* found = std::ranges::find(choices, false, &std::string::empty);
  return found != choices.end() ? *found : "";
}

http::Remote remote_for(const Arguments& arguments) {
  const std::string user =
      first_given({arguments.login, environment("TRAWL_USER"), std::string(kAdminName)});
  const std::string password =
      first_given({environment("TRAWL_PASSWORD"),
                   user == kAdminName ? environment("TRAWL_ADMIN_PASSWORD") : ""});
  if (password.empty()) {
    throw Error(Error::Kind::kUsage,
                fmt::format("set TRAWL_PASSWORD to the password of `{}`", user));
  }
  return {first_given({arguments.url, environment("TRAWL_SERVER"),
                       fmt::format("http://127.0.0.1:{}", http::ListenerSettings().port)}),
          arguments.ca_file, "Basic " + to_base64(user + ':' + password)};
}

/// Null if the reply is not JSON.
json::value ask(const Arguments& arguments, const std::string& method, const std::string& path) {
  const http::Remote remote = remote_for(arguments);
  const http::Fetched fetched = http::fetch(remote, method, path);
  boost::system::error_code ignored;
  json::value reply = json::parse(fetched.body, ignored);
  if (fetched.status / 100 == 2) return reply;
  throw Error(fetched.status / 100 == 4 ? Error::Kind::kUsage : Error::Kind::kInput,
              fmt::format("{} answers {}: {}", remote.url, fetched.status,
                          Fields(reply.if_object()).text("message").value_or("no reason")));
}

/// Its start, on one line.
std::string briefly(std::string_view query) {
  std::string line;
  while (!trim(query).empty()) line.append(line.empty() ? "" : " ").append(take_token(query));
  const size_t end = skip_characters(line, 0, kMostShownCharacters);
  return end < line.size() ? line.substr(0, end) + "…" : line;
}

}  // namespace

void list_jobs_command(const Arguments& arguments) {
  using enum TypeKind;
  const json::value jobs = ask(arguments, "GET", "/api/jobs");
  if (!jobs.is_array())
    throw Error(Error::Kind::kInput, "the server's reply is not a list of jobs");
  output::Listing listing({{"key"},
                           {"user"},
                           {"status"},
                           {"percent", kInteger},
                           {"rows", kInteger},
                           {"millis", kInteger},
                           {"snapshot"},
                           {"submitted"},
                           {"query"}});
  for (const json::value& item : jobs.get_array()) {
    const Fields job(item.if_object());
    const auto text = [&](std::string_view name) { return job.text(name).value_or(""); };
    const auto count = [&](std::string_view name) {
      return job.integer(name, 0, INT64_MAX).value_or(0);
    };
    listing.add({text("key"), text("user"), first_given({text("outcome"), text("status")}),
                 count("percentDone"), count("rowsProduced"), count("millisExecuting"),
                 text("snapshotId"), text("submittedAt"),
                 is_for_people(arguments.common.format) ? briefly(text("query")) : text("query")});
  }
  listing.print(arguments.common.format, cli::standard_output().destination());
}

void abort_job_command(const Arguments& arguments) {
  const std::string& key = arguments.name;
  if (key.empty() || key.find_first_not_of("0123456789abcdef") != key.npos) {
    throw Error(Error::Kind::kUsage, fmt::format("`{}` is not a job's key; see `trawl jobs`", key));
  }
  ask(arguments, "DELETE", "/api/jobs/" + key);
  cli::print_remark("Aborted " + key);
}

}  // namespace trawl::server
