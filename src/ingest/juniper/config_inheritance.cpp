#include "ingest/juniper/config_inheritance.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "ingest/config/name_ranges.h"

namespace trawl::ingest::juniper {
namespace {

using Node = WordTree::Node;

/// Words that stand among the names of a list without being one.
constexpr std::string_view kNotNames =
    "apply-groups|apply-groups-except|apply-macro|interface-range|interface-set|traceoptions";

bool is_wildcard(std::string_view word) { return word.starts_with('<') && word.ends_with('>'); }

bool fits_wildcard(std::string_view glob, std::string_view word) {
  return !is_one_of(word, kNotNames) &&
         ::fnmatch(std::string(glob).c_str(), std::string(word).c_str(), 0) == 0;
}

bool fits(const Node& pattern, std::string_view word) {
  const std::string_view text = pattern.token.text;
  return is_wildcard(text) ? fits_wildcard(text.substr(1, text.size() - 2), word) : text == word;
}

/// The children in force of `parent`'s child `word`.
std::vector<Node*> listed(const WordTree& tree, const Node& parent, std::string_view word) {
  const Node* list = tree.find(parent, word);
  if (list == nullptr || list->inactive) return {};
  std::vector<Node*> items(list->children.begin(), list->children.end());
  std::erase_if(items, [](const Node* item) { return item->inactive; });
  return items;
}

class Merger {
 public:
  /// `group` is empty for a range.
  Merger(WordTree& tree, std::string_view group) : tree_(tree), group_(group) {}

  void merge(const Node& source, Node& target) {
    for (const Node* excepted : listed(tree_, target, "apply-groups-except")) {
      if (excepted->token.text == group_) return;
    }
    const size_t known = target.children.size();
    for (const Node* each : source.children) {
      if (!is_wildcard(each->token.text)) merge_child(*each, target);
    }
    // The values that were there count for more, so they go last.
    const auto added = target.children.begin() + known;
    if (std::all_of(added, target.children.end(), [](Node* n) { return n->children.empty(); })) {
      std::rotate(target.children.begin(), added, target.children.end());
    }
    for (const Node* each : source.children) {
      if (each->inactive || !is_wildcard(each->token.text)) continue;
      for (Node* existing : target.children) {
        if (fits(*each, existing->token.text)) merge(*each, *existing);
      }
    }
  }

  void merge_child(const Node& source, Node& parent) {
    if (source.inactive) return;
    const bool is_new = tree_.find(parent, source.token.text) == nullptr;
    Node& copy = tree_.child(parent, source.token);
    if (is_new) {
      copy.stated = source.stated;
      copy.whole_line = source.whole_line;
    }
    merge(source, copy);
  }

 private:
  WordTree& tree_;
  std::string_view group_;
};

class GroupApplier {
 public:
  GroupApplier(WordTree& tree, const Node& groups) : tree_(tree), groups_(groups) {}

  /// Inner groups come first, since they count for more.
  void visit(Node& node) {
    for (Node* child : node.children) {
      if (child == &groups_ || child->inactive) continue;
      path_.push_back(child->token.text);
      visit(*child);
      path_.pop_back();
    }
    for (const Node* applied : listed(tree_, node, "apply-groups")) {
      std::string_view name = applied->token.text;
      if (name == "${node}") name = "node0";
      if (name == "re1" && tree_.find(groups_, "re0") != nullptr) continue;
      if (const Node* group = tree_.find(groups_, name)) apply(name, *group, 0, node);
    }
  }

 private:
  /// Follows the path to `target` within a group, from `source` at `depth`.
  void apply(std::string_view name, const Node& source, size_t depth, Node& target) {
    if (source.inactive) return;
    if (depth == path_.size()) return Merger(tree_, name).merge(source, target);
    for (const Node* each : source.children) {
      if (fits(*each, path_[depth])) apply(name, *each, depth + 1, target);
    }
  }

  WordTree& tree_;
  const Node& groups_;
  std::vector<std::string_view> path_;
};

class RangeApplier {
 public:
  RangeApplier(WordTree& tree, Node& interfaces, const Reading& reading)
      : tree_(tree), interfaces_(interfaces), reading_(reading) {}

  void apply(const Node& range) {
    for (const Node* member : listed(tree_, range, "member")) {
      const std::string_view pattern = member->token.text;
      const bool open = pattern.find('*') != pattern.npos;
      add(range, *member, open ? configured_names(pattern) : names_in_brackets(pattern));
    }
    for (const Node* first : listed(tree_, range, "member-range")) {
      for (const Node* last : listed(tree_, *first, "to")) {
        add(range, *last, names_between(first->token.text, last->token.text));
      }
    }
  }

 private:
  /// Which ports the hardware has is not known, so `*` stands for those that are configured.
  std::vector<std::string> configured_names(std::string_view glob) const {
    std::vector<std::string> names;
    for (const Node* each : interfaces_.children) {
      if (fits_wildcard(glob, each->token.text)) names.emplace_back(each->token.text);
    }
    return names;
  }

  void add(const Node& range, const Node& member, std::optional<std::vector<std::string>> names) {
    if (!names) {
      return reading_.problems.at_line(
          member.token.line,
          fmt::format("expected a range of at most {} interfaces on one card", kLongestRange));
    }
    for (std::string& name : *names) {
      if (is_one_of(name, kNotNames)) continue;
      Node& port = tree_.child(interfaces_, {tree_.keep(std::move(name)), member.token.line});
      port.stated = port.stated || port.children.empty();
      Merger(tree_, "").merge(range, port);
    }
  }

  WordTree& tree_;
  Node& interfaces_;
  const Reading& reading_;
};

}  // namespace

void apply_interface_ranges(WordTree& tree, const Reading& reading) {
  Node* interfaces = tree.find(tree.root(), "interfaces");
  if (interfaces == nullptr) return;
  for (const Node* range : listed(tree, *interfaces, "interface-range")) {
    RangeApplier(tree, *interfaces, reading).apply(*range);
  }
}

void apply_groups(WordTree& tree) {
  Node* groups = tree.find(tree.root(), "groups");
  if (groups == nullptr || groups->inactive) return;
  // A group that held `groups` would grow as it was copied.
  for (const Node* group : groups->children) {
    for (Node* each : group->children) {
      if (fits(*each, "groups")) each->inactive = true;
    }
  }
  GroupApplier(tree, *groups).visit(tree.root());
}

}  // namespace trawl::ingest::juniper
