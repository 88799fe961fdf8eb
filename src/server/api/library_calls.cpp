#include <fmt/core.h>

#include "base/letter_case.h"
#include "server/api/call.h"
#include "server/api/handlers.h"
#include "server/wall_clock.h"

namespace trawl::server {
namespace {

using enum Rejection::Status;

std::shared_ptr<const Repository> repository_named(const Call& call, std::string_view name) {
  if (equal_ignoring_case(name, "org")) return call.site.library.repository();
  if (equal_ignoring_case(name, "fwd")) return {std::shared_ptr<void>(), &Repository::built_in()};
  throw Rejection(kNotFound,
                  fmt::format("There is no repository `{}`, only `org` and `fwd`.", name));
}

json::object commit_json(const Commit& commit) {
  json::object all{{"id", commit.id}};
  // The empty commit and the built-in library have no more to tell.
  if (commit.created == 0) return all;
  all["author"] = commit.author;
  all["title"] = commit.title;
  all["body"] = commit.body;
  all["committedAt"] = iso_time(commit.created);
  return all;
}

json::object query_json(const QueryVersion& query) {
  return {{"queryId", query.query_id}, {"path", query.path}, {"intent", query.intent}};
}

std::string required_path(const Call& call) {
  std::string path = call.request().parameter("path");
  if (path.empty()) throw Rejection(kBadRequest, "Give `path` in the URL.");
  return path;
}

}  // namespace

void list_queries(Call& call) {
  std::string folder = call.request().parameter("dir");
  if (!folder.starts_with('/')) folder.insert(0, 1, '/');
  if (!folder.ends_with('/')) folder += '/';
  json::array queries;
  for (const std::string_view name : {"ORG", "FWD"}) {
    const std::shared_ptr<const Repository> repository = repository_named(call, name);
    for (const QueryVersion* query : repository->list(repository->head())) {
      if (!query->path.starts_with(folder)) continue;
      queries.emplace_back(query_json(*query)).as_object()["repository"] = name;
    }
  }
  call.reply(queries);
}

void list_committed_queries(Call& call) {
  const std::shared_ptr<const Repository> repository = repository_named(call, call.path_value(0));
  const size_t serial = repository->serial_of(call.path_value(1));
  const std::string path = call.request().parameter("path");
  const bool with_source = call.request().parameter("with").find("sourceCode") != std::string::npos;
  json::array queries;
  for (const QueryVersion* query :
       path.empty() ? repository->list(serial) : std::vector{repository->at_path(path, serial)}) {
    if (query == nullptr) {
      throw Rejection(kNotFound, fmt::format("There is no query at {} in that commit.", path));
    }
    json::object& listed = queries.emplace_back(query_json(*query)).as_object();
    listed["lastCommitId"] = repository->commit(query->serial).id;
    if (with_source) listed["sourceCode"] = *query->source;
  }
  call.reply(json::object{{"queries", std::move(queries)}});
}

void get_query_history(Call& call) {
  const std::string& id = call.path_value(0);
  const auto repository = repository_named(call, id.starts_with("FQ_") ? "fwd" : "org");
  const Repository::History* history = repository->history(id);
  if (history == nullptr) {
    throw Rejection(kNotFound, fmt::format("There is no query with the id `{}`.", id));
  }
  json::array commits;
  for (const auto& version : *history) {
    json::object commit = commit_json(repository->commit(version->serial));
    commit["path"] = version->path;
    if (!version->source) commit["deleted"] = true;
    commits.emplace_back(std::move(commit));
  }
  call.reply(json::object{{"commits", std::move(commits)}});
}

void get_commit(Call& call) {
  const std::shared_ptr<const Repository> repository = repository_named(call, call.path_value(0));
  call.reply(
      json::object{{"id", repository->commit(repository->serial_of(call.path_value(1))).id}});
}

void commit_changes(Call& call) {
  const Fields message = call.body().object("message");
  const std::string id = call.site.library.commit(call.body().texts("paths"),
                                                  {.author = call.user().name,
                                                   .title = message.text("title").value_or(""),
                                                   .body = message.text("body").value_or("")});
  call.reply(json::object{{"id", id}});
}

void list_changes(Call& call) {
  json::array changes;
  for (const StagedChange& change : call.site.library.staged(call.user().name)) {
    const char* action = change.basis.empty() ? "addQuery"
                         : change.source      ? "editQuery"
                                              : "deleteQuery";
    json::object listed{{"path", change.path}, {"action", action}};
    if (change.source) listed["sourceCode"] = *change.source;
    if (!change.basis.empty()) {
      listed["basis"] = {{"queryId", change.query_id}, {"commitId", change.basis}};
    }
    changes.emplace_back(std::move(listed));
  }
  call.reply(json::object{{"changes", std::move(changes)}});
}

void stage_change(Call& call) {
  QueryLibrary& library = call.site.library;
  const std::string& user = call.user().name;
  const std::string action = call.request().parameter("action");
  const std::string path = required_path(call);
  const Fields body = call.body();
  const QueryLibrary::Basis basis{body.object("basis").text("queryId").value_or(""),
                                  body.object("basis").text("commitId").value_or("")};
  if (action == "addQuery") {
    library.stage_addition(user, path, body.required_text("sourceCode"));
  } else if (action == "editQuery") {
    library.stage_edit(user, path, basis, body.required_text("sourceCode"));
  } else if (action == "moveQuery") {
    library.stage_edit(user, path, basis, std::nullopt);
  } else if (action == "deleteQuery") {
    library.stage_deletion(user, path, basis);
  } else {
    throw Rejection(kBadRequest, "`action` must be addQuery, editQuery, moveQuery or deleteQuery.");
  }
  call.reply(json::object());
}

void discard_change(Call& call) {
  call.site.library.discard(call.user().name, required_path(call));
  call.reply_done();
}

}  // namespace trawl::server
