#include "server/postgres/session.h"

#include <fmt/core.h>

#include <utility>

#include "server/postgres/catalog.h"
#include "server/postgres/queries.h"
#include "server/postgres/values.h"

namespace trawl::server::postgres {
namespace {

constexpr size_t kLongestMessage = size_t{1} << 20;
constexpr size_t kLongestName = 255;
constexpr size_t kMostStatements = 1000;
constexpr size_t kMostPortals = 32;
constexpr size_t kMostParameters = 10'000;

/// Which of some values are binary. One entry stands for all, and none for text.
class Formats {
 public:
  Formats() = default;
  explicit Formats(Reader& message) {
    for (size_t left = message.count(); left > 0; --left)
      binary_.push_back(message.integer(2) != 0);
  }

  bool is_binary(size_t index) const {
    if (binary_.size() <= 1) return !binary_.empty() && binary_[0];
    if (index < binary_.size()) return binary_[index];
    throw Failure(code::kProtocolViolation, "there are fewer formats than values");
  }

 private:
  std::vector<bool> binary_;
};

struct Prepared {
  std::string text;  ///< A tree is a hundred times as large, so is not kept.
  std::vector<int32_t> parameter_types;
  SqlColumns described;  ///< What the client was told, if it asked.
};

struct Portal {
  Statement statement;
  SqlParameters parameters;
  Formats formats;
  SqlColumns described;
  TableRef rows;  ///< Null until it has run.
  size_t rows_sent = 0;
};

Statement only_statement(const std::string& text) {
  std::vector<Statement> statements = parse_statements(text);
  if (statements.size() > 1) throw Failure(code::kSyntaxError, "prepare one statement at a time");
  return statements.empty() ? Statement() : std::move(statements[0]);
}

bool same_rights(const Role& a, const Role& b) {
  return a.name == b.name && a.level == b.level && a.rights.raw_text == b.rights.raw_text &&
         a.rights.device_filter == b.rights.device_filter;
}

/// The one with no name may be replaced.
template <class Map>
void check_room(const Map& all, const std::string& name, size_t most, std::string_view what,
                std::string_view duplicate) {
  if (name.empty()) return;
  if (all.contains(name)) throw Failure(duplicate, fmt::format("{} `{}` exists", what, name));
  if (all.size() - all.count("") >= most || name.size() > kLongestName) {
    throw Failure(code::kPastLimit,
                  fmt::format("a connection has at most {} {}s, with names of {} bytes", most, what,
                              kLongestName));
  }
}

class Session {
 public:
  Session(Channel& channel, Site& site, const Login& login, Backends::Seat& seat)
      : channel_(channel), site_(site), login_(login), seat_(seat) {}

  void run() {
    channel_.send('R', Writer().integer(0, 4));
    for (const auto& [name, value] : kReportedSettings) {
      channel_.send('S', Writer().text(name).text(value));
    }
    channel_.send('K', Writer().bytes(seat_.key()));
    become_ready();
    // After a failure, the rest of an extended query is dropped.
    for (bool awaits_sync = false;;) {
      const Deadline deadline =
          std::chrono::steady_clock::now() + site_.settings.postgres.idle_timeout;
      const char type = channel_.read(1, deadline)[0];
      const std::string body = channel_.read_body(kLongestMessage, deadline);
      if (type == 'X') return;
      if (awaits_sync && type != 'S') continue;
      awaits_sync = !try_to_handle(type, Reader(body)) && type != 'Q';
      if (type == 'Q' || type == 'S') become_ready();
    }
  }

 private:
  bool try_to_handle(char type, Reader message) {
    try {
      handle(type, message);
      return true;
    } catch (const Failure& failure) {
      if (failure.is_fatal) throw;
      channel_.send(failure);
      return false;
    }
  }

  void handle(char type, Reader& message) {
    switch (type) {
      case 'Q': return simple_query(message.text());
      case 'P': return parse(message);
      case 'B': return bind(message);
      case 'D': return describe(message);
      case 'E': return execute(message);
      case 'C': return close(message);
      case 'H': return channel_.flush();
      case 'S': return;
      default: throw Failure::fatal(code::kProtocolViolation, "this type of message is not known");
    }
  }

  void become_ready() {
    if (!in_transaction_) portals_.clear();
    channel_.send('Z', Writer().bytes(in_transaction_ ? "T" : "I"));
    channel_.flush();
  }

  /// Whether the user's rights are as they were. If not, the rows that were read with those go.
  bool confirm_login() {
    const User before = std::exchange(user_, current_user(site_, login_.credentials));
    if (same_rights(before.role, user_.role)) return true;
    std::erase_if(portals_, [](const auto& each) { return each.second->rows != nullptr; });
    return false;
  }

  void simple_query(const std::string& text) {
    std::vector<Statement> statements = parse_statements(text);
    if (statements.empty()) statements.emplace_back();
    for (Statement& statement : statements) {
      confirm_login();
      Portal portal{std::move(statement)};
      if (is_query(portal.statement)) send_columns(run_query(portal), {});
      finish(portal, SIZE_MAX);
    }
  }

  void parse(Reader& message) {
    const std::string name = message.text();
    check_room(prepared_, name, kMostStatements, "prepared statement", code::kDuplicateStatement);
    Prepared prepared{message.text()};
    const Statement statement = only_statement(prepared.text);
    const size_t declared = message.count();
    size_t count = declared;
    for (const Node use : statement.node.find_all("ParamRef")) {
      count = std::max<size_t>(count, use["number"].number());
    }
    if (count > kMostParameters) throw Failure(code::kPastLimit, "there are too many parameters");
    for (size_t i = 0; i < count; ++i) {
      const int32_t oid = i < declared ? message.integer(4) : 0;
      prepared.parameter_types.push_back(oid != 0 ? oid : wire_type(TypeKind::kString).oid);
    }
    prepared_[name] = std::move(prepared);
    channel_.send('1');
  }

  void bind(Reader& message) {
    const std::string name = message.text();
    check_room(portals_, name, kMostPortals, "portal", code::kDuplicatePortal);
    const Prepared& prepared = find_prepared(message.text());
    const Formats formats(message);
    if (message.count() != prepared.parameter_types.size()) {
      throw Failure(code::kProtocolViolation, fmt::format("the statement takes {} parameters",
                                                          prepared.parameter_types.size()));
    }
    SqlParameters values;
    for (const int32_t oid : prepared.parameter_types) {
      const bool is_binary = formats.is_binary(values.size());
      const int64_t size = message.integer(4);
      values.emplace_back();
      if (size == -1) continue;
      const std::string_view bytes = message.bytes(size);
      values.back() = is_binary ? binary_parameter(oid, bytes) : std::string(bytes);
    }
    portals_[name] = std::make_shared<Portal>(Portal{
        only_statement(prepared.text), std::move(values), Formats(message), prepared.described});
    channel_.send('2');
  }

  void describe(Reader& message) {
    confirm_login();
    if (message.bytes(1) == "P") {
      const std::shared_ptr<Portal> portal = find_portal(message.text());
      portal->described = send_description(portal->statement, portal->parameters, portal->formats);
      return;
    }
    Prepared& prepared = find_prepared(message.text());
    Writer types;
    types.integer(prepared.parameter_types.size(), 2);
    for (const int32_t oid : prepared.parameter_types) types.integer(oid, 4);
    channel_.send('t', types);
    prepared.described = send_description(only_statement(prepared.text),
                                          SqlParameters(prepared.parameter_types.size()), {});
  }

  void execute(Reader& message) {
    confirm_login();
    const std::shared_ptr<Portal> portal = find_portal(message.text());
    const int64_t most_rows = message.integer(4);
    if (is_query(portal->statement) && !portal->rows) run_query(*portal);
    finish(*portal, most_rows > 0 ? most_rows : SIZE_MAX);
  }

  void close(Reader& message) {
    const bool is_portal = message.bytes(1) == "P";
    is_portal ? portals_.erase(message.text()) : prepared_.erase(message.text());
    channel_.send('3');
  }

  Prepared& find_prepared(const std::string& name) {
    if (const auto found = prepared_.find(name); found != prepared_.end()) return found->second;
    throw Failure(code::kNoSuchStatement, fmt::format("there is no prepared statement `{}`", name));
  }

  std::shared_ptr<Portal> find_portal(const std::string& name) const {
    if (const auto found = portals_.find(name); found != portals_.end()) return found->second;
    throw Failure(code::kNoSuchPortal, fmt::format("there is no portal `{}`", name));
  }

  SqlColumns send_description(const Statement& statement, const SqlParameters& parameters,
                              const Formats& formats) {
    if (!is_query(statement)) {
      channel_.send('n');
      return {};
    }
    SqlColumns columns = answer_query(site_, user_, login_, statement, parameters, nullptr).columns;
    send_columns(columns, formats);
    return columns;
  }

  void send_columns(const SqlColumns& columns, const Formats& formats) {
    Writer description;
    description.integer(columns.size(), 2);
    for (size_t i = 0; i < columns.size(); ++i) {
      const WireType& type = wire_type(columns[i].type);
      // It is of no table, and its type has no modifier.
      description.text(columns[i].name).integer(0, 6).integer(type.oid, 4).integer(type.size, 2);
      description.integer(-1, 4).integer(formats.is_binary(i) ? 1 : 0, 2);
    }
    channel_.send('T', description);
  }

  SqlColumns run_query(Portal& portal) {
    const std::shared_ptr<const StopSignal> stop = seat_.new_signal();
    SqlResult result =
        answer_query(site_, user_, login_, portal.statement, portal.parameters, stop.get());
    if (!confirm_login())
      throw Failure(code::kNotAuthorized, "your rights changed during the query");
    for (size_t i = 0; i < portal.described.size(); ++i) {
      if (portal.described.size() != result.columns.size() ||
          (portal.formats.is_binary(i) && portal.described[i].type != result.columns[i].type)) {
        throw Failure(code::kNotSupported, "the columns are not as described; cast the parameters");
      }
    }
    portal.rows = std::move(result.rows);
    return std::move(result.columns);
  }

  /// Sends the rows of a query that has run, or carries out a command.
  void finish(Portal& portal, size_t most_rows) {
    if (!portal.statement.node) return channel_.send('I');
    if (!portal.rows) return channel_.send('C', Writer().text(run_command(portal.statement.node)));
    const output::Table& rows = *portal.rows;
    const size_t count = std::min(most_rows, rows.size() - portal.rows_sent);
    Writer row;
    for (size_t left = count; left > 0; --left, ++portal.rows_sent) {
      row.body.clear();
      row.integer(rows.fields().size(), 2);
      for (size_t i = 0; i < rows.fields().size(); ++i) {
        write_cell(rows.fields()[i].type, rows.at(portal.rows_sent, i), portal.formats.is_binary(i),
                   row);
      }
      channel_.send('D', row);
    }
    if (portal.rows_sent < rows.size()) return channel_.send('s');
    const bool is_select(portal.statement.node["SelectStmt"]);
    channel_.send('C', Writer().text(is_select ? fmt::format("SELECT {}", count) : "SHOW"));
  }

  /// Clients send these as a matter of course. Gives the command's tag.
  std::string_view run_command(Node command) {
    if (const Node step = command["TransactionStmt"])
      return run_transaction_step(step["kind"].text());
    if (const Node setting = command["VariableSetStmt"]) {
      // To ignore these would leave the client with more rights than it believes it has.
      if (setting["name"].text() == "role" || setting["name"].text() == "session_authorization") {
        throw Failure(code::kNotSupported, "to be another user, connect again");
      }
      return setting["kind"].text().starts_with("VAR_RESET") ? "RESET" : "SET";
    }
    if (const Node freed = command["DeallocateStmt"]) {
      if (freed["name"]) prepared_.erase(std::string(freed["name"].text()));
      if (!freed["name"]) prepared_.clear();
      return "DEALLOCATE";
    }
    if (const Node discarded = command["DiscardStmt"]) {
      if (discarded["target"].text() != "DISCARD_ALL") return "DISCARD";
      prepared_.clear();
      return "DISCARD ALL";
    }
    throw Failure(code::kReadOnly, "Trawl is read-only, and runs only SELECT");
  }

  std::string_view run_transaction_step(std::string_view kind) {
    kind.remove_prefix(sizeof "TRANS_STMT");
    if (kind == "SAVEPOINT" || kind == "RELEASE") return kind;
    if (kind == "ROLLBACK_TO") return "ROLLBACK";
    if (kind.find("PREPARE") != kind.npos) {
      throw Failure(code::kNotSupported, "there are no prepared transactions");
    }
    in_transaction_ = kind == "BEGIN" || kind == "START";
    return in_transaction_ ? "BEGIN" : kind;
  }

  Channel& channel_;
  Site& site_;
  const Login& login_;
  Backends::Seat& seat_;
  User user_;
  bool in_transaction_ = false;
  std::map<std::string, Prepared> prepared_;
  std::map<std::string, std::shared_ptr<Portal>> portals_;
};

}  // namespace

void run_session(Channel& channel, Site& site, const Login& login, Backends::Seat& seat) {
  Session(channel, site, login, seat).run();
}

}  // namespace trawl::server::postgres
