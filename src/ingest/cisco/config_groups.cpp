#include "ingest/cisco/config_groups.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "base/blanks.h"
#include "base/error.h"

namespace trawl::ingest::cisco {
namespace {

using pattern::TreeLine;

struct Block {
  TreeLine line;
  std::vector<Block> children;
};

std::vector<Block> take_blocks(std::span<const TreeLine>& lines, uint32_t depth) {
  std::vector<Block> blocks;
  while (!lines.empty() && lines.front().depth >= depth) {
    const TreeLine line = lines.front();
    lines = lines.subspan(1);
    blocks.push_back({line, take_blocks(lines, line.depth + 1)});
  }
  return blocks;
}

/// What follows a line's first word, if that is `keyword`.
std::string_view argument_of(std::string_view keyword, std::string_view line) {
  return take_token(line) == keyword ? trim(line) : std::string_view();
}

class GroupApplier {
 public:
  explicit GroupApplier(Problems& problems) : problems_(problems) {}

  std::vector<TreeLine> apply(std::span<const TreeLine> lines) && {
    std::vector<Block> top = take_blocks(lines, 0);
    const auto definitions = std::ranges::stable_partition(
        top, [](const Block& each) { return argument_of("group", each.line.text).empty(); });
    Sources sources;
    for (const Block& group : definitions) {
      sources.emplace(argument_of("group", group.line.text), &group);
      defined_.insert(argument_of("group", group.line.text));
    }
    write({top.begin(), definitions.begin()}, 0, {}, sources);
    return std::move(lines_);
  }

 private:
  /// By group, its blocks that stand for the one being written.
  using Sources = std::multimap<std::string_view, const Block*>;
  using Names = std::vector<std::string_view>;

  void write(std::span<const Block> own, uint32_t depth, const Names& outer,
             const Sources& sources) {
    constexpr size_t kMostLines = 5'000'000;
    const Names applied = groups_for(own, outer);
    const std::vector<Block> added = inherited(own, applied, sources);
    for (const std::span<const Block> blocks : {std::span(added), own}) {
      for (const Block& block : blocks) {
        if (lines_.size() == kMostLines)
          throw Error(Error::Kind::kInput, "its groups make too many lines");
        lines_.push_back({block.line.text, block.line.number, depth});
        write(block.children, depth + 1, applied, sources_for(block, sources));
      }
    }
  }

  /// The one that counts least first.
  Names groups_for(std::span<const Block> own, Names names) {
    for (const auto& [line, children] : own) {
      for (std::string_view rest = argument_of("exclude-group", line.text); !rest.empty();) {
        std::erase(names, take_token(rest));
      }
      const auto first = static_cast<ptrdiff_t>(names.size());
      for (std::string_view rest = argument_of("apply-group", line.text); !rest.empty();) {
        const std::string_view name = take_token(rest);
        if (defined_.contains(name)) {
          names.insert(names.begin() + first, name);
        } else {
          problems_.at_line(line.number, fmt::format("there is no group {} to apply", name));
        }
      }
    }
    return names;
  }

  /// Without what lies beneath them, which they inherit in their turn.
  static std::vector<Block> inherited(std::span<const Block> own, const Names& applied,
                                      const Sources& sources) {
    std::vector<Block> added;
    if (applied.empty() || sources.empty()) return added;
    std::set<std::string_view> stated;
    for (const Block& block : own) stated.insert(block.line.text);
    for (const std::string_view name : applied) {
      for (auto [source, end] = sources.equal_range(name); source != end; ++source) {
        for (const auto& [line, children] : source->second->children) {
          const bool is_pattern = !children.empty() && line.text.find('\'') != line.text.npos;
          if (!is_pattern && !stated.contains(line.text)) added.push_back({line});
        }
      }
    }
    return added;
  }

  Sources sources_for(const Block& block, const Sources& outer) {
    Sources inner;
    for (const auto& [name, source] : outer) {
      for (const Block& child : source->children) {
        if (!child.children.empty() && fits(block.line.text, child.line.text))
          inner.emplace(name, &child);
      }
    }
    return inner;
  }

  /// A word in single quotes is a regex.
  bool fits(std::string_view line, std::string_view heading) {
    while (!line.empty() || !heading.empty()) {
      const std::string_view word = take_token(line);
      const std::string_view wanted = take_token(heading);
      if (word == wanted) continue;
      if (wanted.size() < 2 || !wanted.starts_with('\'') || word.empty()) return false;
      const std::string_view regex = wanted.substr(1, wanted.size() - 2);
      if (!RE2::FullMatch(word, regexes_.try_emplace(regex, regex, RE2::Quiet).first->second))
        return false;
    }
    return true;
  }

  Problems& problems_;
  std::set<std::string_view> defined_;
  std::map<std::string_view, RE2> regexes_;
  std::vector<TreeLine> lines_;
};

}  // namespace

std::vector<TreeLine> apply_groups(std::vector<TreeLine> lines, Problems& problems) {
  const auto applies = [](const TreeLine& line) { return line.text.starts_with("apply-group"); };
  if (std::ranges::none_of(lines, applies)) return lines;
  return GroupApplier(problems).apply(lines);
}

}  // namespace trawl::ingest::cisco
