#pragma once

#include <functional>
#include <vector>

#include "ingest/config/words.h"
#include "pattern/config_tree.h"

namespace trawl::ingest {

struct Statement {
  Words words;
  uint32_t line = 0;
  /// All that lies beneath it, each statement followed by those beneath that one.
  std::span<const Statement> beneath;

  template <class Visit>
  void for_each_child(Visit visit) const {
    for (size_t i = 0; i < beneath.size(); i += beneath[i].beneath.size() + 1) visit(beneath[i]);
  }
};

/// The statements of a configuration that nests by indentation. They refer to its text.
class StatementTree {
 public:
  /// Lines that start with `#` are left out. Throws an Error if lines nest too deeply.
  StatementTree(pattern::ConfigStyle style, std::string_view text);
  explicit StatementTree(std::vector<pattern::TreeLine> lines);
  StatementTree(const StatementTree&) = delete;
  StatementTree& operator=(const StatementTree&) = delete;

  /// Has no words; its children are the top-level statements.
  Statement root() const { return {.beneath = statements_}; }

  using Test = std::function<bool(const Statement&)>;

  /// For blocks typed without indentation. A top-level statement that `opens` a block and has
  /// nothing beneath it takes those after it, up to one that `ends` the block.
  void nest_flat_blocks(const Test& opens, const Test& ends);

 private:
  std::vector<Token> tokens_;
  std::vector<Statement> statements_;
};

}  // namespace trawl::ingest
