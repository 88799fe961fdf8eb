#include "engine/secret_mask.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "base/blanks.h"
#include "engine/secret_syntax.h"

namespace trawl::engine {
namespace {

/// A shorter secret is masked only by its syntax or as a whole value, or it would blot out prose.
constexpr size_t kShortestInText = 4;

ColumnId column_named(const View& view, ColumnId record, std::string_view field) {
  return view.field_column(record, *view.info(record).type->find(field));
}

/// Visits each text of a column with its row, and seldom one twice unless `visit` returns true.
void for_each_text(const View& view, ColumnId column, Arena& arena,
                   const std::function<bool(std::string_view, uint32_t)>& visit) {
  constexpr uint32_t kRun = 4096;
  constexpr size_t kRemembered = 65521;
  std::vector<Word> recent(kRemembered, kNull);
  std::vector<Word> words;
  for (uint64_t first = 0, rows = view.info(column).rows; first < rows; first += kRun) {
    words.resize(std::min<uint64_t>(kRun, rows - first));
    view.read_run(column, first, words, arena);
    for (size_t i = 0; i < words.size(); ++i) {
      const Word word = words[i];
      Word& slot = recent[static_cast<uint64_t>(word) % kRemembered];
      if (word != kNull && slot != word && !visit(bytes_of(word), first + i)) slot = word;
    }
  }
}

/// Calls `visit` with each run of characters that are not among `separators`.
void for_each_word(std::string_view text, std::string_view separators, const auto& visit) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(separators));
    visit(word);
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
}

size_t indent_of(std::string_view line) { return line.size() - trim_start(line).size(); }

}  // namespace

void SecretMask::learn_beneath(std::string_view heading, TypeRef line_type, Word parent) const {
  const Word children = field_of(*view_, parent, *line_type->find("children"), arena_);
  for (const Word child : elements_of(*view_, children, arena_)) {
    const std::string_view line =
        bytes_of(field_of(*view_, child, *line_type->find("text"), arena_));
    if (const std::string_view secret = secret_beneath(heading, line); !secret.empty()) {
      known_.insert(secret);
      known_lines_.emplace(line, secret);
    }
    learn_beneath(heading, line_type, child);
  }
}

void SecretMask::learn_secrets() const {
  if (view_ == nullptr) return;
  const View& view = *view_;
  const ColumnId devices =
      view.element_column(column_named(view, column_of(view.network()), "devices"));
  ColumnId list = column_named(view, column_named(view, devices, "files"), "config");
  // Below some depth, the children of lines are rows of the same column as they.
  for (std::unordered_set<ColumnId> seen; seen.insert(view.element_column(list)).second;) {
    const ColumnId lines = view.element_column(list);
    if (view.info(lines).rows == 0) break;
    for_each_text(view, column_named(view, lines, "text"), arena_,
                  [&](std::string_view line, uint32_t row) {
                    for (const std::string_view secret : find_secrets(line)) known_.insert(secret);
                    const bool heading = heads_secrets(line);
                    if (heading) learn_beneath(line, view.info(lines).type, stored_row(lines, row));
                    return heading;
                  });
    list = column_named(view, lines, "children");
  }
  // A report must be able to say which device it means.
  for_each_text(view, column_named(view, devices, "name"), arena_,
                [&](std::string_view name, uint32_t /*row*/) {
                  known_.erase(name);
                  return false;
                });
}

void SecretMask::append_line(std::string_view line, std::string_view heading,
                             std::string& out) const {
  const std::string_view bare = trim(line);
  std::vector<std::string_view> secrets = find_secrets(bare);
  if (const auto known = known_lines_.find(bare); known != known_lines_.end()) {
    secrets.push_back(
        bare.substr(known->second.data() - known->first.data(), known->second.size()));
  } else if (!heading.empty() && !secret_beneath(heading, bare).empty()) {
    secrets.push_back(secret_beneath(heading, bare));
  }
  const auto consider = [&](std::string_view word) {
    if (word.size() >= kShortestInText && known_.contains(word)) secrets.push_back(word);
  };
  for_each_word(line, " \t\r", consider);
  for_each_word(line, " \t\r\"'`,;:=()[]{}<>", consider);
  std::ranges::sort(secrets, {}, [](std::string_view secret) { return secret.data(); });
  size_t done = 0;
  for (const std::string_view secret : secrets) {
    const size_t start = secret.begin() - line.begin();
    if (start >= done) out.append(line.substr(done, start - done)).append(kMask);
    done = std::max(done, start + secret.size());
  }
  out.append(line.substr(done));
}

std::string SecretMask::apply(std::string_view text, std::string_view column) const {
  std::call_once(learned_, [&] { learn_secrets(); });
  if (known_.contains(text) || is_secret_column(column, text)) return std::string(kMask);
  std::string out;
  bool in_private_key = false;
  std::string_view heading;  // With its indentation.
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const bool fence = line.find("PRIVATE KEY-----") != line.npos;
    if (indent_of(line) <= indent_of(heading)) heading = {};
    in_private_key && !fence ? void(out += kMask) : append_line(line, trim(heading), out);
    if (!rest.empty() && heads_secrets(trim(line))) heading = line;
    if (fence) in_private_key = line.find("-----BEGIN") != line.npos;
    if (!rest.empty() || text.ends_with('\n')) out += '\n';
  }
  return out;
}

}  // namespace trawl::engine
