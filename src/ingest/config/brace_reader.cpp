#include "ingest/config/brace_reader.h"

#include <algorithm>

#include "base/blanks.h"

namespace trawl::ingest {
namespace {

using Node = WordTree::Node;

constexpr std::string_view kCommands = "set|delete|deactivate|activate|protect|annotate";

class BraceReader {
 public:
  BraceReader(std::string_view text, WordTree& tree, Reading& reading)
      : rest_(text), tree_(tree), reading_(reading), blocks_{&tree.root()} {}

  void read() {
    while (!rest_.empty()) read_next();
    end_statement();
    if (blocks_.size() > 1) reading_.cut_off = true;
  }

 private:
  void read_next() {
    const char next = rest_.front();
    if (next == '"') return read_quoted();
    if (next == '#') return skip_to(rest_.find('\n'));
    if (rest_.starts_with("/*")) return read_comment();
    if (!ends_word(next) && next != '[' && next != ']') return read_word();
    rest_.remove_prefix(1);
    if (next == '\n') ++line_;
    if (next == '[' || next == ']') in_list_ = next == '[';
    if (next == '[') list_start_ = words_.size();
    if (next == '{') blocks_.push_back(end_statement());
    if (next == ';' || next == '}' || (next == '\n' && (!in_list_ || is_command())))
      end_statement();
    if (next == '}') close_block();
  }

  static bool ends_word(char c) { return is_blank(c) || c == ';' || c == '{' || c == '}'; }

  void skip_to(size_t end) {
    const std::string_view skipped = rest_.substr(0, end);
    line_ += std::ranges::count(skipped, '\n');
    rest_.remove_prefix(skipped.size());
  }

  void read_comment() {
    const size_t end = rest_.find("*/");
    if (end == rest_.npos) reading_.cut_off = true;
    skip_to(end == rest_.npos ? end : end + 2);
  }

  void read_word() {
    size_t size = 1;
    while (size < rest_.size() && !ends_word(rest_[size]) && (!in_list_ || rest_[size] != ']')) {
      ++size;
    }
    words_.push_back({rest_.substr(0, size), line_});
    rest_.remove_prefix(size);
  }

  void read_quoted() {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) reading_.cut_off = true;
    words_.push_back({rest_.substr(1, end - 1), line_});
    skip_to(end + 1);
  }

  void close_block() {
    if (blocks_.size() > 1) return blocks_.pop_back();
    reading_.problems.at_line(line_, "this brace closes no block");
  }

  bool is_command() const {
    return blocks_.size() == 1 && !words_.empty() && is_one_of(words_.front().text, kCommands);
  }

  /// Gives the statement's last node.
  Node* end_statement() {
    Words path{std::span(words_).first(list_start_.value_or(words_.size()))};
    const std::span<const Token> items = std::span(words_).subspan(path.tokens().size());
    std::string_view verb = is_command() ? path.take() : "";
    while (is_one_of(path.peek(), "inactive:|replace:|protect:|delete:")) {
      if (const std::string_view mark = path.take(); is_one_of(mark, "inactive:|delete:")) {
        verb = mark;
      }
    }
    Node* node = blocks_.back();
    for (const Token& word : path.tokens()) node = &tree_.child(*node, word);
    if (items.empty() && !path.empty()) apply(verb, *node, path.tokens().back().line);
    for (const Token& item : items) apply(verb, tree_.child(*node, item), words_.front().line);
    words_.clear();
    list_start_.reset();
    in_list_ = false;
    return node;
  }

  static void apply(std::string_view verb, Node& node, uint32_t line) {
    if (verb.empty() || verb == "set") {
      node.stated = true;
      node.whole_line = !verb.empty();
      node.token.line = line;
    } else if (verb == "delete") {
      WordTree::clear(node);
    } else if (verb != "protect" && verb != "annotate") {
      node.inactive = verb != "activate";
    }
  }

  std::string_view rest_;
  WordTree& tree_;
  Reading& reading_;
  uint32_t line_ = 0;
  std::vector<Node*> blocks_;
  std::vector<Token> words_;          ///< Of the statement so far.
  std::optional<size_t> list_start_;  ///< Where among them a `[` stood.
  bool in_list_ = false;
};

}  // namespace

void read_braces(std::string_view text, WordTree& tree, Reading& reading) {
  BraceReader(text, tree, reading).read();
}

}  // namespace trawl::ingest
