#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "value/type.h"

/// All that the program and the drivers of databases know of each other. A driver that fails throws
/// a std::runtime_error with the reason, and is of no more use.
namespace trawl::modules {

/// Is called now and then while a driver waits or works, and stops it by throwing.
using Poll = std::function<void()>;

struct Login {
  std::string address;  ///< A connection string, or a path.
  std::string password;
  double timeout = 0;  ///< In seconds, for a database that can keep to one itself.
};

/// A table, or else a query that stands for one.
struct Relation {
  std::string schema;
  std::string table;
  std::string query;

  std::string sql(char quote = '"') const;
};

struct ColumnFacts {
  std::string name;
  TypeKind kind = TypeKind::kString;
  /// Whether the database's `=` on what is read agrees with Trawl's, and its `<` too, given the
  /// dialect's collation.
  bool comparable = false;
  /// What is read is the column between these.
  std::string before;
  std::string after;
  bool nullable = true;
};

struct TableFacts {
  std::vector<ColumnFacts> columns;
  std::vector<std::string> order;  ///< The columns, hidden or not, that tell rows apart.
  bool order_has_min = false;      ///< Whether there is just one, and `min` takes it.
  char quote = '"';
};

/// Numbers are in decimal, a Bool is 0 or 1, and times are in ISO 8601.
struct Parameter {
  TypeKind kind = TypeKind::kString;
  bool is_list = false;
  std::vector<std::string> items;  ///< None for null.
};

/// Each cell as text, or nothing for null. They last until the call returns.
using Cells = std::span<const std::optional<std::string_view>>;
using RowVisitor = std::function<void(Cells)>;

/// It only reads. For one thread at a time.
class Connection {
 public:
  virtual ~Connection() = default;

  virtual TableFacts describe(const Relation& relation, const Poll& poll) = 0;

  /// Hands over each row as it arrives.
  virtual void run(const std::string& sql, std::span<const Parameter> parameters,
                   const RowVisitor& visit, const Poll& poll) = 0;

  /// Whether it is worth keeping for the next request, and still works.
  virtual bool is_reusable() { return false; }
};

inline std::string quote_name(std::string_view name, char quote = '"') {
  std::string text(1, quote);
  for (const char c : name) text.append(c == quote ? 2 : 1, c);
  return text + quote;
}

inline std::string Relation::sql(char quote) const {
  if (!query.empty()) return '(' + query + (query.find("--") != query.npos ? "\n)" : ")");
  return (schema.empty() ? "" : quote_name(schema, quote) + '.') + quote_name(table, quote);
}

}  // namespace trawl::modules

/// The caller owns the result.
extern "C" [[gnu::visibility("default")]] trawl::modules::Connection* trawl_connect(
    const trawl::modules::Login& login, const trawl::modules::Poll& poll);
