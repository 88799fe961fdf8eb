#include "pattern/config_tree.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/blanks.h"
#include "base/error.h"
#include "base/utf8.h"

namespace trawl::pattern {
namespace {

class TreeReader {
 public:
  TreeReader(ConfigStyle style, std::string_view text) : style_(style), rest_(text) {}

  std::vector<TreeLine> read() && {
    while (!rest_.empty()) {
      const std::string_view raw = next_line();
      const std::string_view text = meaningful_part(trim(raw));
      if (text.empty()) continue;
      const uint32_t depth = nest(raw.find_first_not_of(" \t"));
      keep(text, depth);
      if (depth == 0) read_banner(text);
    }
    return std::move(lines_);
  }

 private:
  std::string_view next_line() {
    ++lines_read_;
    return take_line(rest_);
  }

  void keep(std::string_view text, uint32_t depth) {
    lines_.push_back({text, lines_read_ - 1, depth});
  }

  /// Empty if the line is to be dropped.
  std::string_view meaningful_part(std::string_view line) const {
    if (style_ == ConfigStyle::kPlain) return line;
    if (style_ != ConfigStyle::kBraces) return line.starts_with('!') ? "" : line;
    if (line.starts_with('#') || line == "}") return "";
    if (line.ends_with('{') || line.ends_with(';')) line.remove_suffix(1);
    return trim(line);
  }

  /// Opens a line with this indent, and gives its depth.
  uint32_t nest(size_t indent) {
    while (!indents_.empty() && indents_.back() >= indent) indents_.pop_back();
    if (indents_.size() == kDeepestConfig) {
      throw Error(Error::Kind::kInput, fmt::format("line {} is nested more than {} levels deep",
                                                   lines_read_, kDeepestConfig));
    }
    indents_.push_back(indent);
    return indents_.size() - 1;
  }

  void read_banner(std::string_view line) {
    if (take_token(line) != "banner") return;
    if (style_ == ConfigStyle::kArista) {
      read_body([](std::string_view text) { return text == "EOF" ? 0 : text.npos; });
    } else if (style_ == ConfigStyle::kCisco) {
      take_token(line);
      line = trim_start(line);
      if (line.empty()) return;
      const auto delimiter = line.substr(0, line.starts_with("^C") ? 2 : next_character(line, 0));
      if (line.find(delimiter, delimiter.size()) != line.npos) return;
      read_body([&](std::string_view text) { return text.find(delimiter); });
    }
  }

  /// `find_end` says where in a line the body ends, if it does.
  template <class FindEnd>
  void read_body(FindEnd find_end) {
    while (!rest_.empty()) {
      const std::string_view line = trim(next_line());
      const size_t end = find_end(line);
      if (end != 0) keep(trim(line.substr(0, end)), 1);
      if (end != line.npos) return;
    }
    while (lines_.back().text.empty()) lines_.pop_back();
  }

  ConfigStyle style_;
  std::string_view rest_;
  uint32_t lines_read_ = 0;
  std::vector<size_t> indents_;  ///< Of the last line kept and its ancestors.
  std::vector<TreeLine> lines_;
};

/// Boxes the lines at the front of `lines` that have `depth` or more. `pending` is scratch.
Word box_level(std::span<const TreeLine>& lines, uint32_t depth, std::vector<Word>& pending,
               Arena& arena) {
  const size_t first = pending.size();
  while (!lines.empty() && lines.front().depth == depth) {
    const TreeLine& line = lines.front();
    lines = lines.subspan(1);
    const NewWords record = allocate_record(arena, kLineFields);
    record.parts[kLineText] = make_bytes(arena, line.text);
    record.parts[kLineNumber] = line.number;
    record.parts[kLineChildren] = box_level(lines, depth + 1, pending, arena);
    pending.push_back(record.word);
  }
  if (pending.size() == first) return empty_list();
  const NewWords list = allocate_list(arena, pending.size() - first);
  std::ranges::copy(std::span(pending).subspan(first), list.parts.begin());
  pending.resize(first);
  return list.word;
}

}  // namespace

ConfigStyle config_style(std::string_view os) {
  if (os == "IOS" || os == "IOS_XE" || os == "IOS_XR" || os == "NXOS") return ConfigStyle::kCisco;
  if (os == "ARISTA_EOS") return ConfigStyle::kArista;
  if (os == "ASA") return ConfigStyle::kAsa;
  if (os == "JUNOS" || os == "SRX" || os == "PAN_OS" || os == "F5") return ConfigStyle::kBraces;
  return ConfigStyle::kPlain;
}

std::vector<TreeLine> read_tree_lines(ConfigStyle style, std::string_view text) {
  return TreeReader(style, text).read();
}

Word parse_config(ConfigStyle style, std::string_view text, Arena& arena, uint32_t first_line) {
  std::vector<TreeLine> lines = read_tree_lines(style, text);
  for (TreeLine& line : lines) line.number += first_line;
  std::span<const TreeLine> rest = lines;
  std::vector<Word> pending;
  return box_level(rest, 0, pending, arena);
}

}  // namespace trawl::pattern
