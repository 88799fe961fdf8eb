#include "server/repository.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/decode_text.h"
#include "engine/library.h"
#include "server/rejection.h"
#include "server/secrets.h"
#include "syntax/doc_comment.h"
#include "syntax/lexer.h"

namespace trawl::server {
namespace {

std::string intent_of(const std::string& source) {
  syntax::Sources sources;
  syntax::SourceFile& file = sources.add("", decode_text(source));
  syntax::Diagnostics ignored;
  try {
    syntax::lex(file, ignored);
  } catch (const syntax::Refusal&) {
    return "";
  }
  return std::string(syntax::first_doc_comment(file).tag("intent"));
}

Repository read_built_in() {
  constexpr std::string_view kRoot = "@trawl";
  const std::vector<std::string> names = engine::list_library(kRoot);
  std::string everything;
  for (const std::string& name : names) {
    everything.append(name).append(engine::find_in_library(name)->text);
  }
  Repository repository;
  repository.add_commit({digest(everything), "trawl", "The built-in library"});
  for (const std::string& name : names) {
    repository.add_version("FQ_" + digest(name), name.substr(kRoot.size()),
                           std::string(engine::find_in_library(name)->text));
  }
  return repository;
}

}  // namespace

const Repository& Repository::built_in() {
  static const Repository repository = read_built_in();
  return repository;
}

size_t Repository::serial_of(std::string_view commit_id) const {
  if (commit_id.empty() || commit_id == "head") return head();
  const auto found = std::ranges::find(commits_, commit_id, &Commit::id);
  if (found != commits_.end()) return found - commits_.begin();
  throw Rejection(Rejection::kNotFound, fmt::format("There is no commit `{}`.", commit_id));
}

const Repository::History* Repository::history(std::string_view query_id) const {
  const auto found = by_id_.find(query_id);
  return found == by_id_.end() ? nullptr : &found->second;
}

const QueryVersion* Repository::find(const Index& index, std::string_view key, size_t serial) {
  const auto found = index.find(key);
  if (found == index.end()) return nullptr;
  const auto later = std::ranges::upper_bound(found->second, serial, {}, &QueryVersion::serial);
  return later == found->second.begin() ? nullptr : std::prev(later)->get();
}

const QueryVersion* Repository::with_id(std::string_view query_id, size_t serial) const {
  const QueryVersion* version = find(by_id_, query_id, serial);
  return version != nullptr && version->source ? version : nullptr;
}

const QueryVersion* Repository::at_path(std::string_view path, size_t serial) const {
  // The last that was put there may have moved or gone since.
  const QueryVersion* version = find(by_path_, path, serial);
  return version != nullptr && with_id(version->query_id, serial) == version ? version : nullptr;
}

std::vector<const QueryVersion*> Repository::list(size_t serial) const {
  std::vector<const QueryVersion*> versions;
  for (const auto& [path, history] : by_path_) {
    if (const QueryVersion* version = at_path(path, serial)) versions.push_back(version);
  }
  return versions;
}

void Repository::add_commit(Commit commit) {
  commits_.push_back(std::make_shared<const Commit>(std::move(commit)));
}

void Repository::add_version(std::string query_id, std::string path,
                             std::optional<std::string> source) {
  std::string intent = source ? intent_of(*source) : "";
  const auto version = std::make_shared<const QueryVersion>(QueryVersion{
      head(), std::move(query_id), std::move(path), std::move(source), std::move(intent)});
  by_id_[version->query_id].push_back(version);
  if (version->source) by_path_[version->path].push_back(version);
}

std::optional<check::ModuleText> RepositoryModules::find(const std::string& path) const {
  const QueryVersion* version = repository_.at_path('/' + path, serial_);
  if (version == nullptr && path.ends_with(".nqe")) {
    version = repository_.at_path('/' + path.substr(0, path.rfind('.')), serial_);
  }
  if (version == nullptr) return std::nullopt;
  return check::ModuleText{version->path, decode_text(*version->source)};
}

}  // namespace trawl::server
