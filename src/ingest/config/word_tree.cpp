#include "ingest/config/word_tree.h"

#include <fmt/core.h>

#include "base/error.h"

namespace trawl::ingest {
namespace {

class StatementWalk {
 public:
  explicit StatementWalk(const std::function<void(const Statement&)>& visit) : visit_(visit) {}

  void walk(const WordTree::Node& parent) {
    for (const WordTree::Node* node : parent.children) {
      if (node->inactive) continue;
      path_.push_back(node->token);
      if (node->stated) emit(*node);
      walk(*node);
      path_.pop_back();
    }
  }

 private:
  void emit(const WordTree::Node& last) {
    if (!last.whole_line) return visit_({Words(path_), last.token.line});
    one_line_ = path_;
    for (Token& token : one_line_) token.line = last.token.line;
    visit_({Words(one_line_), last.token.line});
  }

  const std::function<void(const Statement&)>& visit_;
  std::vector<Token> path_;
  std::vector<Token> one_line_;
};

}  // namespace

WordTree::Node* WordTree::find(const Node& parent, std::string_view word) const {
  const auto& children = parent.children;
  if (!children.empty() && children.back()->token.text == word) return children.back();
  if (children.size() > kMostSearched) {
    const auto found = index_.find({&parent, word});
    return found == index_.end() ? nullptr : found->second;
  }
  for (Node* each : children) {
    if (each->token.text == word) return each;
  }
  return nullptr;
}

WordTree::Node& WordTree::child(Node& parent, const Token& token) {
  if (Node* found = find(parent, token.text)) return *found;
  if (parent.depth == kDeepest) {
    throw Error(Error::Kind::kInput, fmt::format("the statement on line {} has more than {} words",
                                                 token.line + 1, kDeepest));
  }
  if (nodes_.size() == kMostNodes) {
    throw Error(Error::Kind::kInput,
                fmt::format("the configuration has more than {} words", kMostNodes));
  }
  auto& children = parent.children;
  children.push_back(
      &nodes_.emplace_back(Node{token, parent.depth + 1, std::pmr::vector<Node*>(&memory_)}));
  if (children.size() > kMostSearched) {
    const size_t unindexed = children.size() == kMostSearched + 1 ? children.size() : 1;
    for (Node* each : std::span(children).last(unindexed)) {
      index_[{&parent, each->token.text}] = each;
    }
  }
  return *children.back();
}

void WordTree::clear(Node& node) {
  node.stated = node.inactive = false;
  for (Node* each : node.children) clear(*each);
}

void WordTree::for_each_statement(const std::function<void(const Statement&)>& visit) const {
  StatementWalk(visit).walk(root_);
}

}  // namespace trawl::ingest
