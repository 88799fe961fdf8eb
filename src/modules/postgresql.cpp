#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <future>
#include <memory>
#include <stdexcept>
#include <thread>

#include "modules/database.h"

namespace trawl::modules {
namespace {

constexpr int kPollMilliseconds = 20;
constexpr int kVersion14 = 140000;
constexpr const char* kBytewise = " COLLATE \"C\"";

/// From pg_type, in which they never change.
enum TypeId : Oid {
  kBool = 16,
  kInt8 = 20,
  kInt2 = 21,
  kInt4 = 23,
  kText = 25,
  kCidr = 650,
  kFloat4 = 700,
  kFloat8 = 701,
  kMacaddr = 829,
  kInet = 869,
  kTextArray = 1009,
  kInt8Array = 1016,
  kFloat8Array = 1022,
  kVarchar = 1043,
  kDate = 1082,
  kTimestamp = 1114,
  kDateArray = 1182,
  kTimestampTz = 1184,
  kTimestampTzArray = 1185,
  kNumeric = 1700,
};

ColumnFacts column_of_type(const char* name, Oid type) {
  switch (type) {
    case kBool: return {name, TypeKind::kBool, true, "", "::int"};
    case kInt2:
    case kInt4:
    case kInt8: return {name, TypeKind::kInteger, true};
    // As it prints: 0.1, and not 0.10000000149.
    case kFloat4: return {name, TypeKind::kFloat, true, "", "::text::float8"};
    case kFloat8: return {name, TypeKind::kFloat, true};
    case kNumeric: return {name, TypeKind::kFloat, true, "", "::float8"};
    case kDate: return {name, TypeKind::kDate, true};
    case kTimestamp:
    case kTimestampTz:
      return {name, TypeKind::kTimestamp, true, "date_trunc('second', ", "::timestamptz)"};
    case kCidr:
    case kInet: return {name, TypeKind::kIpSubnet};
    case kMacaddr: return {name, TypeKind::kMacAddress};
    case kText:
    case kVarchar: return {name, TypeKind::kString, true};
    default: return {name, TypeKind::kString, true, "", "::text"};
  }
}

Oid type_of(const Parameter& parameter) {
  const bool list = parameter.is_list;
  switch (parameter.kind) {
    case TypeKind::kString: return list ? kTextArray : kText;
    case TypeKind::kFloat: return list ? kFloat8Array : kFloat8;
    case TypeKind::kDate: return list ? kDateArray : kDate;
    case TypeKind::kTimestamp: return list ? kTimestampTzArray : kTimestampTz;
    default: return list ? kInt8Array : kInt8;
  }
}

/// A time outside the years 1 to 9999 lies beyond every one that Trawl reads from here.
std::string item_text(const std::string& item, TypeKind kind) {
  if (kind != TypeKind::kDate && kind != TypeKind::kTimestamp) return item;
  if (item.starts_with('-') || item.starts_with("0000")) return "-infinity";
  return item.starts_with('+') ? "infinity" : item;
}

std::string text_of(const Parameter& parameter) {
  if (!parameter.is_list) {
    if (parameter.items[0].find('\0') != std::string::npos)
      throw std::runtime_error("it cannot compare a text with U+0000; give `--disable pushdown`");
    return item_text(parameter.items[0], parameter.kind);
  }
  std::string text = "{";
  for (const std::string& item : parameter.items) {
    text += text.size() > 1 ? ",\"" : "\"";
    for (const char c : item_text(item, parameter.kind)) {
      if (c == '"' || c == '\\') text += '\\';
      text += c;
    }
    text += '"';
  }
  return text + '}';
}

class Postgresql final : public Connection {
 public:
  Postgresql(const Login& login, const Poll& poll) {
    const char* const keys[] = {"dbname", "password", "client_encoding",
                                "fallback_application_name", nullptr};
    const char* const values[] = {login.address.c_str(), login.password.c_str(), "UTF8", "trawl"};
    connection_.reset(PQconnectStartParams(keys, values, 1));
    for (auto step = PGRES_POLLING_WRITING; step != PGRES_POLLING_OK; step = PQconnectPoll(raw())) {
      require(step != PGRES_POLLING_FAILED && PQstatus(raw()) != CONNECTION_BAD);
      while (!wait(step == PGRES_POLLING_READING ? POLLIN : POLLOUT, poll)) {
      }
    }
    PQsetNoticeProcessor(raw(), [](void*, const char*) {}, nullptr);
    PQsetnonblocking(raw(), 1);
    // For each transaction, since a pooler may lend the session to others between them. The
    // server's own limits end the work of a client that was killed.
    begin_ =
        "BEGIN READ ONLY; SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO'; "
        "SET LOCAL extra_float_digits = 3; SET LOCAL statement_timeout = " +
        std::to_string(static_cast<int64_t>(login.timeout * 1000) + 1000);
    if (PQserverVersion(raw()) >= kVersion14)
      begin_ += "; SET LOCAL client_connection_check_interval = 500";
  }

  /// A server that hangs would hold up the request to cancel too, so that has its own thread.
  ~Postgresql() override {
    if (PQtransactionStatus(raw()) != PQTRANS_ACTIVE) return;
    std::packaged_task<void()> cancel([request = PQgetCancel(raw())] {
      char reason[256];
      PQcancel(request, reason, sizeof reason);
      PQfreeCancel(request);
    });
    const std::future<void> sent = cancel.get_future();
    std::thread(std::move(cancel)).detach();
    sent.wait_for(std::chrono::milliseconds(200));
  }

  TableFacts describe(const Relation& relation, const Poll& poll) override {
    TableFacts facts;
    const auto add_columns = [&](const PGresult* result) {
      for (int i = 0; i < PQnfields(result); ++i)
        facts.columns.push_back(column_of_type(PQfname(result, i), PQftype(result, i)));
    };
    transact("SELECT * FROM " + relation.sql() + " t LIMIT 0", {}, add_columns, poll);
    const char* encoding = PQparameterStatus(raw(), "server_encoding");
    const bool is_utf8 = encoding != nullptr && std::string_view(encoding) == "UTF8";
    std::vector<std::string> bytewise;
    if (relation.query.empty()) bytewise = read_catalog(relation, facts, poll);
    for (ColumnFacts& column : facts.columns) {
      if (column.kind != TypeKind::kString) continue;
      column.comparable = is_utf8;
      if (std::ranges::count(bytewise, column.name) == 0) column.after += kBytewise;
    }
    return facts;
  }

  void run(const std::string& sql, std::span<const Parameter> parameters, const RowVisitor& visit,
           const Poll& poll) override {
    std::vector<std::optional<std::string_view>> cells;
    const auto take_rows = [&](const PGresult* result) {
      cells.resize(PQnfields(result));
      for (int row = 0; row < PQntuples(result); ++row) {
        for (int i = 0; i < std::ssize(cells); ++i) {
          cells[i] = std::string_view(PQgetvalue(result, row, i), PQgetlength(result, row, i));
          if (PQgetisnull(result, row, i) != 0) cells[i].reset();
        }
        visit(cells);
      }
    };
    transact(sql, parameters, take_rows, poll);
  }

  /// A server says nothing to an idle client, except that it is going.
  bool is_reusable() override {
    pollfd socket{PQsocket(raw()), POLLIN};
    return PQtransactionStatus(raw()) == PQTRANS_IDLE && ::poll(&socket, 1, 0) == 0;
  }

 private:
  using ResultVisitor = std::function<void(const PGresult*)>;

  PGconn* raw() const { return connection_.get(); }

  void require(bool holds) const {
    if (!holds) throw std::runtime_error(PQerrorMessage(raw()));
  }

  /// Adds nullability and order. Returns the columns with the default collation: its `=` is always
  /// by bytes, and to name another would keep their indexes from being used.
  std::vector<std::string> read_catalog(const Relation& relation, TableFacts& facts,
                                        const Poll& poll) {
    enum : size_t { kName, kNotNull, kDefaultCollation, kInKey, kHasRows, kHasChildren };
    constexpr const char* kColumns =
        "SELECT attname, attnotnull AND relkind <> 'f', attcollation = 100 AND atttypid IN (25, "
        "1042, 1043), attnum = ANY(conkey), relkind IN ('r', 'm', 'p'), relhassubclass AND NOT "
        "(relkind = 'p' AND conkey IS NOT NULL) FROM pg_catalog.pg_attribute JOIN "
        "pg_catalog.pg_class c ON c.oid = attrelid LEFT JOIN pg_catalog.pg_constraint ON conrelid "
        "= attrelid AND contype = 'p' WHERE attrelid = $1::regclass AND attnum > 0 ORDER BY "
        "array_position(conkey, attnum)";
    std::vector<std::string> bytewise;
    bool has_rows = false;
    bool has_children = false;
    const auto take_column = [&](Cells cells) {
      const auto column = std::ranges::find(facts.columns, *cells[kName], &ColumnFacts::name);
      if (column == facts.columns.end()) return;
      column->nullable = cells[kNotNull] != "t";
      if (cells[kDefaultCollation] == "t") bytewise.push_back(column->name);
      if (cells[kInKey] == "t") {
        facts.order_has_min = facts.order.empty() && column->kind == TypeKind::kInteger;
        facts.order.push_back(column->name);
      }
      has_rows = cells[kHasRows] == "t";
      has_children = cells[kHasChildren] == "t";
    };
    const Parameter name{.items = {relation.sql()}};
    run(kColumns, {&name, 1}, take_column, poll);
    if (has_rows && (facts.order.empty() || has_children)) {
      facts.order_has_min =
          facts.order.empty() && !has_children && PQserverVersion(raw()) >= kVersion14;
      if (has_children) facts.order.emplace_back("tableoid");
      facts.order.emplace_back("ctid");
    }
    return bytewise;
  }

  void transact(const std::string& sql, std::span<const Parameter> parameters,
                const ResultVisitor& visit, const Poll& poll) {
    std::vector<Oid> types(parameters.size());
    std::vector<std::string> texts(parameters.size());
    std::vector<const char*> values(parameters.size());
    for (size_t i = 0; i < parameters.size(); ++i) {
      types[i] = type_of(parameters[i]);
      if (!parameters[i].is_list && parameters[i].items.empty()) continue;
      texts[i] = text_of(parameters[i]);
      values[i] = texts[i].c_str();
    }
    command(begin_.c_str(), poll);
    require(PQsendQueryParams(raw(), sql.c_str(), static_cast<int>(types.size()), types.data(),
                              values.data(), nullptr, nullptr, 0) != 0);
    PQsetSingleRowMode(raw());
    receive(visit, poll);
    command("ROLLBACK", poll);
  }

  void command(const char* sql, const Poll& poll) {
    require(PQsendQuery(raw(), sql) != 0);
    receive([](const PGresult*) {}, poll);
  }

  void receive(const ResultVisitor& visit, const Poll& poll) {
    while (PQflush(raw()) == 1) take_input(POLLIN | POLLOUT, poll);
    for (;;) {
      while (PQisBusy(raw()) != 0) take_input(POLLIN, poll);
      const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQgetResult(raw()), PQclear);
      if (result == nullptr) return;
      if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
        const char* reason = PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY);
        throw std::runtime_error(reason != nullptr ? reason : PQerrorMessage(raw()));
      }
      visit(result.get());
    }
  }

  /// Reads even if the socket stays quiet, since TLS may hold bytes of its own.
  void take_input(short events, const Poll& poll) {
    wait(events, poll);
    require(PQconsumeInput(raw()) != 0);
  }

  bool wait(short events, const Poll& poll) {
    poll();
    pollfd socket{PQsocket(raw()), events};
    return ::poll(&socket, 1, kPollMilliseconds) > 0;
  }

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, PQfinish};
  std::string begin_;
};

}  // namespace
}  // namespace trawl::modules

trawl::modules::Connection* trawl_connect(const trawl::modules::Login& login,
                                          const trawl::modules::Poll& poll) {
  return new trawl::modules::Postgresql(login, poll);
}
