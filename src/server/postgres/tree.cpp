#include "server/postgres/tree.h"

#include <boost/json/parse.hpp>

#include "base/utf8.h"
#include "semantic/sql.h"
#include "server/postgres/failure.h"

namespace trawl::server::postgres {
namespace {

namespace json = boost::json;

constexpr size_t kDeepestTree = 1024;

json::value tree_of(const std::string& text) {
  json::parse_options options;
  options.max_depth = kDeepestTree;
  try {
    boost::system::error_code error;
    json::value tree = json::parse(semantic::parse_tree(text), error, {}, options);
    if (error) throw Failure(code::kPastLimit, "this is nested too deeply");
    return tree;
  } catch (const semantic::Mistake& mistake) {
    Failure failure(code::kSyntaxError, mistake.what());
    failure.position = count_characters(text.substr(0, mistake.offset())) + 1;
    throw Failure(failure);
  }
}

}  // namespace

Node Node::operator[](std::string_view name) const {
  return Node(*this && value_->is_object() ? value_->get_object().if_contains(name) : nullptr);
}

std::string_view Node::text() const {
  return *this && value_->is_string() ? std::string_view(value_->get_string()) : "";
}

int64_t Node::number() const { return *this && value_->is_int64() ? value_->get_int64() : 0; }

std::vector<Node> Node::items() const {
  std::vector<Node> all;
  if (!*this || !value_->is_array()) return all;
  for (const json::value& item : value_->get_array()) all.emplace_back(&item);
  return all;
}

std::string_view Node::tag() const {
  if (!*this || !value_->is_object() || value_->get_object().empty()) return "";
  return value_->get_object().begin()->key();
}

std::string_view Node::last_name() const {
  const std::vector<Node> parts = items();
  return parts.empty() ? "" : parts.back()["String"]["sval"].text();
}

std::vector<Node> Node::find_all(std::string_view name) const {
  std::vector<Node> found;
  collect(name, found);
  return found;
}

void Node::collect(std::string_view name, std::vector<Node>& found) const {
  for (const Node item : items()) item.collect(name, found);
  if (!*this || !value_->is_object()) return;
  for (const auto& member : value_->get_object()) {
    if (std::string_view(member.key()) == name) found.emplace_back(&member.value());
    Node(&member.value()).collect(name, found);
  }
}

std::vector<Statement> parse_statements(const std::string& text) {
  const auto tree = std::make_shared<const json::value>(tree_of(text));
  std::vector<Statement> statements;
  size_t counted = 0;
  size_t characters = 0;
  for (const Node each : Node(tree.get())["stmts"].items()) {
    const size_t offset = each["stmt_location"].number();
    const size_t size = each["stmt_len"] ? each["stmt_len"].number() : text.npos;
    characters += count_characters(std::string_view(text).substr(counted, offset - counted));
    counted = offset;
    statements.push_back({tree, each["stmt"], text.substr(offset, size), offset, characters});
  }
  return statements;
}

}  // namespace trawl::server::postgres
