#pragma once

#include <deque>
#include <map>
#include <memory_resource>

#include "ingest/config/statement.h"

namespace trawl::ingest {

/// A configuration in braces or as `set` commands, with a node for each word, so that both forms
/// give the same tree. Its words refer to the text.
class WordTree {
 public:
  /// A statement has at most so many words, those of the blocks around it included.
  static constexpr size_t kDeepest = 200;
  static constexpr size_t kMostNodes = 5'000'000;

  struct Node {
    Token token;
    size_t depth = 0;
    std::pmr::vector<Node*> children;
    bool stated = false;  ///< Whether a statement or a block's heading ends here.
    bool inactive = false;
    bool whole_line = false;  ///< Whether it ends a `set` command, whose line has its whole path.
  };

  Node& root() { return root_; }

  /// Null if there is none.
  Node* find(const Node& parent, std::string_view word) const;

  /// Finds or adds. Throws an Error past either limit.
  Node& child(Node& parent, const Token& token);

  /// Forgets what is stated at and beneath a node.
  static void clear(Node& node);

  /// A copy of `word` that lasts as long as the tree.
  std::string_view keep(std::string word) { return made_words_.emplace_back(std::move(word)); }

  /// Visits each statement that is in force, with the words of the blocks around it. Each token has
  /// the line that stands for it: its block's heading, or the `set` command.
  void for_each_statement(const std::function<void(const Statement&)>& visit) const;

 private:
  /// The children of a node with more than so many are in `index_`.
  static constexpr size_t kMostSearched = 8;

  std::pmr::monotonic_buffer_resource memory_;
  Node root_;
  std::pmr::deque<Node> nodes_{&memory_};
  std::pmr::map<std::pair<const Node*, std::string_view>, Node*> index_{&memory_};
  std::deque<std::string> made_words_;
};

}  // namespace trawl::ingest
