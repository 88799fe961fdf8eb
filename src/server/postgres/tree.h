#pragma once

#include <boost/json/value.hpp>
#include <memory>
#include <string>
#include <vector>

namespace trawl::server::postgres {

/// A part of what semantic::parse_tree gives. That leaves out every member which is zero, false or
/// empty, so one that is missing reads as those.
class Node {
 public:
  explicit Node(const boost::json::value* value = nullptr) : value_(value) {}

  explicit operator bool() const { return value_ != nullptr; }
  Node operator[](std::string_view name) const;

  std::string_view text() const;
  int64_t number() const;
  std::vector<Node> items() const;

  /// A node of a type that its place does not fix is an object whose one member is named for it.
  std::string_view tag() const;

  /// The last part of a name such as `pg_catalog.int4`.
  std::string_view last_name() const;

  /// All members of that name, at any depth.
  std::vector<Node> find_all(std::string_view name) const;

 private:
  void collect(std::string_view name, std::vector<Node>& found) const;

  const boost::json::value* value_;
};

/// One of the statements in a client's text.
struct Statement {
  std::shared_ptr<const boost::json::value> tree;  ///< Of the whole text.
  Node node;                                       ///< Missing if the text has no statement.
  std::string sql;
  size_t offset = 0;             ///< Of `sql` in the whole text, in bytes.
  size_t characters_before = 0;  ///< The same, in characters.
};

/// Throws a Failure.
std::vector<Statement> parse_statements(const std::string& text);

}  // namespace trawl::server::postgres
