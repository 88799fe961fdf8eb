#include <sql.h>
#include <sqlext.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <map>
#include <stdexcept>

#include "modules/database.h"

namespace trawl::modules {
namespace {

/// ODBC takes its texts and numbers as pointers to what it could change, though it does not.
SQLCHAR* text_argument(const std::string& text) {
  return text.empty() ? nullptr : reinterpret_cast<SQLCHAR*>(const_cast<char*>(text.c_str()));
}
SQLPOINTER number_argument(SQLULEN number) { return reinterpret_cast<SQLPOINTER>(number); }

class Handle {
 public:
  Handle(SQLSMALLINT type, SQLHANDLE parent) : type_(type) {
    if (!SQL_SUCCEEDED(SQLAllocHandle(type, parent, &raw)))
      throw std::runtime_error("ODBC has no handle to give");
  }
  Handle(const Handle&) = delete;
  ~Handle() { SQLFreeHandle(type_, raw); }

  /// Returns false where there is no more data.
  bool check(SQLRETURN status) const {
    if (SQL_SUCCEEDED(status) || status == SQL_NO_DATA) return status != SQL_NO_DATA;
    SQLCHAR state[SQL_SQLSTATE_SIZE + 1];
    SQLCHAR reason[2 * SQL_MAX_MESSAGE_LENGTH] = "the driver gives no reason";
    SQLINTEGER native = 0;
    SQLSMALLINT size = 0;
    SQLGetDiagRec(type_, raw, 1, state, &native, reason, sizeof reason, &size);
    throw std::runtime_error(reinterpret_cast<const char*>(reason));
  }

  SQLHANDLE raw = nullptr;

 private:
  SQLSMALLINT type_;
};

/// Nothing tells how a driver compares text, or rounds, so only Integers are comparable.
ColumnFacts describe_column(const Handle& statement, SQLUSMALLINT number) {
  constexpr SQLULEN kMostIntegerDigits = 18;
  SQLCHAR name[512] = "";
  SQLSMALLINT length = 0;
  SQLSMALLINT type = 0;
  SQLULEN digits = 0;
  SQLSMALLINT scale = 0;
  SQLSMALLINT nullable = 0;
  statement.check(SQLDescribeCol(statement.raw, number, name, sizeof name, &length, &type, &digits,
                                 &scale, &nullable));
  ColumnFacts column{reinterpret_cast<const char*>(name)};
  switch (type) {
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INTEGER:
    case SQL_BIGINT: column.kind = TypeKind::kInteger; break;
    case SQL_NUMERIC:
    case SQL_DECIMAL:
      column.kind = scale == 0 && digits > 0 && digits <= kMostIntegerDigits ? TypeKind::kInteger
                                                                             : TypeKind::kFloat;
      break;
    case SQL_REAL:
    case SQL_FLOAT:
    case SQL_DOUBLE: column.kind = TypeKind::kFloat; break;
    case SQL_BIT: column.kind = TypeKind::kBool; break;
    case SQL_TYPE_DATE: column.kind = TypeKind::kDate; break;
    case SQL_TYPE_TIMESTAMP: column.kind = TypeKind::kTimestamp; break;
    default: break;
  }
  column.comparable = column.kind == TypeKind::kInteger;
  return column;
}

SQLSMALLINT count_columns(const Handle& statement) {
  SQLSMALLINT count = 0;
  statement.check(SQLNumResultCols(statement.raw, &count));
  return count;
}

/// Returns false for null.
bool read_cell(const Handle& statement, SQLUSMALLINT number, std::string& text) {
  constexpr SQLLEN kPiece = 4096;
  char piece[kPiece];
  SQLLEN left = 0;
  text.clear();
  while (statement.check(SQLGetData(statement.raw, number, SQL_C_CHAR, piece, kPiece, &left))) {
    if (left == SQL_NULL_DATA) return false;
    const bool is_last = left != SQL_NO_TOTAL && left < kPiece;
    is_last ? text.append(piece, left) : text.append(piece);
    if (is_last) break;
  }
  return true;
}

std::string connection_text(const Login& login) {
  if (login.password.empty()) return login.address;
  std::string text = login.address + (login.address.ends_with(';') ? "PWD={" : ";PWD={");
  for (const char c : login.password) text.append(c == '}' ? 2 : 1, c);
  return text + '}';
}

class Odbc final : public Connection {
 public:
  explicit Odbc(const Login& login) : seconds_(static_cast<SQLULEN>(std::ceil(login.timeout))) {
    SQLSetEnvAttr(environment_.raw, SQL_ATTR_ODBC_VERSION, number_argument(SQL_OV_ODBC3), 0);
    const Handle& link = link_.emplace(SQL_HANDLE_DBC, environment_.raw);
    SQLSetConnectAttr(link.raw, SQL_ATTR_LOGIN_TIMEOUT, number_argument(seconds_), 0);
    link.check(SQLDriverConnect(link.raw, nullptr, text_argument(connection_text(login)), SQL_NTS,
                                nullptr, 0, nullptr, SQL_DRIVER_NOPROMPT));
    // A driver may ignore the first, so nothing is ever committed either.
    SQLSetConnectAttr(link.raw, SQL_ATTR_ACCESS_MODE, number_argument(SQL_MODE_READ_ONLY), 0);
    SQLSetConnectAttr(link.raw, SQL_ATTR_AUTOCOMMIT, number_argument(SQL_AUTOCOMMIT_OFF), 0);
  }

  ~Odbc() override {
    SQLEndTran(SQL_HANDLE_DBC, link_->raw, SQL_ROLLBACK);
    SQLDisconnect(link_->raw);
  }

  TableFacts describe(const Relation& relation, const Poll& poll) override {
    TableFacts facts;
    char quote[8] = "";
    SQLGetInfo(link_->raw, SQL_IDENTIFIER_QUOTE_CHAR, quote, sizeof quote, nullptr);
    if (quote[0] > ' ') facts.quote = quote[0];
    with_statement(poll, [&](const Handle& statement) {
      execute(statement, "SELECT * FROM " + relation.sql(facts.quote) + " t WHERE 1 = 0");
      for (int number = 1, count = count_columns(statement); number <= count; ++number)
        facts.columns.push_back(describe_column(statement, number));
    });
    if (relation.query.empty()) facts.order = primary_key(relation, poll);
    for (ColumnFacts& column : facts.columns)
      column.nullable = !column.comparable || std::ranges::count(facts.order, column.name) == 0;
    return facts;
  }

  /// The parameters are Integers, since nothing else is comparable.
  void run(const std::string& sql, std::span<const Parameter> parameters, const RowVisitor& visit,
           const Poll& poll) override {
    with_statement(poll, [&](const Handle& statement) {
      std::vector<SQLBIGINT> numbers(parameters.size());
      for (size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = std::stoll(parameters[i].items.at(0));
        statement.check(SQLBindParameter(statement.raw, i + 1, SQL_PARAM_INPUT, SQL_C_SBIGINT,
                                         SQL_BIGINT, 0, 0, &numbers[i], 0, nullptr));
      }
      execute(statement, sql);
      read_rows(statement, visit);
    });
  }

 private:
  static void execute(const Handle& statement, const std::string& sql) {
    statement.check(SQLExecDirect(statement.raw, text_argument(sql), SQL_NTS));
  }

  /// None if the driver cannot say, or if several schemas have a table of the name.
  std::vector<std::string> primary_key(const Relation& relation, const Poll& poll) {
    enum : size_t { kColumnName = 3, kPosition };
    std::map<int, std::string> by_position;
    size_t count = 0;
    with_statement(poll, [&](const Handle& statement) {
      if (!SQL_SUCCEEDED(SQLPrimaryKeys(statement.raw, nullptr, 0, text_argument(relation.schema),
                                        relation.schema.empty() ? 0 : SQL_NTS,
                                        text_argument(relation.table), SQL_NTS))) {
        return;
      }
      read_rows(statement, [&](Cells cells) {
        by_position[std::stoi(std::string(cells[kPosition].value_or("0")))] =
            cells[kColumnName].value_or("");
        ++count;
      });
    });
    std::vector<std::string> names;
    for (const auto& [position, name] : by_position) {
      if (count == by_position.size()) names.push_back(name);
    }
    return names;
  }

  void read_rows(const Handle& statement, const RowVisitor& visit) const {
    std::vector<std::string> texts(count_columns(statement));
    std::vector<std::optional<std::string_view>> cells(texts.size());
    while (!stopped_ && statement.check(SQLFetch(statement.raw))) {
      for (size_t i = 0; i < cells.size(); ++i) {
        cells[i].reset();
        if (read_cell(statement, i + 1, texts[i])) cells[i] = texts[i];
      }
      visit(cells);
    }
  }

  /// A driver's calls block, so they get a thread of their own, which this one can cancel.
  void with_statement(const Poll& poll, const std::function<void(const Handle&)>& work) {
    const Handle statement(SQL_HANDLE_STMT, link_->raw);
    SQLSetStmtAttr(statement.raw, SQL_ATTR_QUERY_TIMEOUT, number_argument(seconds_ + 1), 0);
    std::future<void> done = std::async(std::launch::async, [&] { work(statement); });
    const auto is_done = [&] {
      return done.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
    };
    try {
      while (!is_done()) poll();
    } catch (...) {
      stopped_ = true;
      while (!is_done()) SQLCancel(statement.raw);
      throw;
    }
    done.get();
  }

  SQLULEN seconds_;
  Handle environment_{SQL_HANDLE_ENV, nullptr};
  std::optional<Handle> link_;
  std::atomic<bool> stopped_ = false;
};

}  // namespace
}  // namespace trawl::modules

trawl::modules::Connection* trawl_connect(const trawl::modules::Login& login,
                                          const trawl::modules::Poll& /*poll*/) {
  return new trawl::modules::Odbc(login);
}
