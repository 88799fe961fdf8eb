#include "sources/databases/database.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "base/blanks.h"
#include "base/decode_text.h"
#include "base/file_system.h"
#include "base/hash.h"
#include "base/module_entry.h"
#include "sources/databases/sqlite.h"

namespace trawl::sources {
namespace {

constexpr size_t kMostIdle = 4;
constexpr size_t kLargestPasswordFile = 4096;

/// On one line, as valid text, and without the password.
std::string presentable(std::string reason, const std::string& password) {
  for (size_t at = 0; !password.empty() && (at = reason.find(password, at)) != std::string::npos;
       at += 3)
    reason.replace(at, password.size(), "***");
  std::string line;
  for (std::string_view rest = trim(reason); !rest.empty();)
    line.append(line.empty() ? "" : " ").append(take_token(rest));
  return decode_text(std::move(line));
}

}  // namespace

Database::Database(const modules::SourceDeclaration& source)
    : declaration(source), dialect(*std::ranges::find(kDialects, source.kind, &Dialect::kind)) {}

void Database::use(const Work& work, const modules::Poll& poll) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(declaration.timeout);
  const modules::Poll in_time = [&] {
    if (poll) poll();
    if (Clock::now() > deadline)
      throw std::runtime_error(
          fmt::format("it took longer than its timeout of {:g} s", declaration.timeout));
  };
  std::string secret;
  try {
    secret = password();
    std::unique_ptr<modules::Connection> connection = connect(secret, in_time);
    work(*connection, in_time);
    const std::scoped_lock lock(mutex_);
    if (idle_.size() < kMostIdle && connection->is_reusable())
      idle_.push_back(std::move(connection));
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw SourceError(Error::Kind::kRun, declaration.name, presentable(error.what(), secret));
  }
}

State Database::state() {
  using std::chrono::system_clock;
  const system_clock::time_point now = system_clock::now();
  if (declaration.lifetime == 0 && declaration.probe.empty()) {
    static std::atomic<uint64_t> uses = 0;
    return {fmt::format("{:x}.{:x}", now.time_since_epoch().count(), ++uses),
            system_clock::time_point::min()};
  }
  State made;
  if (declaration.lifetime != 0) {
    // Lifetimes are counted from 1970, so that every process agrees on where one ends.
    const auto lifetime = std::chrono::duration_cast<system_clock::duration>(
        std::chrono::duration<double>(declaration.lifetime));
    made.expires = now - now.time_since_epoch() % lifetime + lifetime;
    made.version = fmt::format("{:x}", made.expires->time_since_epoch().count());
  }
  if (declaration.probe.empty()) return made;
  uint64_t hash = 0;
  const auto add_row = [&](modules::Cells cells) {
    for (const auto& cell : cells)
      hash = hash_combine(hash_combine(hash, 1), cell ? hash_bytes(*cell) : 0);
  };
  use([&](modules::Connection& connection, const modules::Poll& poll) {
    connection.run(declaration.probe, {}, add_row, poll);
  });
  made.version += fmt::format(".{:x}", hash);
  return made;
}

/// Read for each use, so that a server follows a file that is rotated.
std::string Database::password() const {
  if (!declaration.password_env.empty()) {
    if (const char* value = std::getenv(declaration.password_env.c_str())) return value;
    throw std::runtime_error("the environment variable that `password_env` names is not set");
  }
  if (declaration.password_file.empty()) return "";
  try {
    const std::string text =
        decode_text(local_files().open(declaration.password_file).read_rest(kLargestPasswordFile));
    return text.substr(0, text.find_first_of("\r\n"));
  } catch (const Error& error) {
    throw std::runtime_error(error.what());
  }
}

std::unique_ptr<modules::Connection> Database::connect(const std::string& password,
                                                       const modules::Poll& poll) {
  for (const std::scoped_lock lock(mutex_); !idle_.empty();) {
    std::unique_ptr<modules::Connection> kept = std::move(idle_.back());
    idle_.pop_back();
    if (kept->is_reusable()) return kept;
  }
  if (declaration.kind == "sqlite") return connect_to_sqlite(declaration.path);
  const auto entry =
      module_entry<decltype(trawl_connect)>("trawl_" + declaration.kind + ".so", "trawl_connect");
  return std::unique_ptr<modules::Connection>(
      entry({declaration.connection, password, declaration.timeout}, poll));
}

}  // namespace trawl::sources
