#include "pattern/textfsm_machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/utf8.h"

namespace trawl::pattern {
namespace {

using Value = FsmTemplate::Value;
using Rule = FsmTemplate::Rule;
using enum FsmTemplate::LineAction;
using enum FsmTemplate::RecordAction;

/// The length of the line break that `text` starts with, by the rules of Python's `splitlines`.
size_t break_length(std::string_view text) {
  switch (text[0]) {
    case '\r': return text.starts_with("\r\n") ? 2 : 1;
    case '\n':
    case '\v':
    case '\f':
    case '\x1c':
    case '\x1d':
    case '\x1e': return 1;
    case '\xc2': return text.starts_with("\u0085") ? 2 : 0;
    case '\xe2': return text.starts_with("\u2028") || text.starts_with("\u2029") ? 3 : 0;
    default: return 0;
  }
}

std::string_view split_off_line(std::string_view& text) {
  size_t end = 0;
  size_t gap = 0;
  while (end < text.size() && (gap = break_length(text.substr(end))) == 0) ++end;
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(end + gap);
  return line;
}

bool has_text(Word word) { return word != kNull && !bytes_of(word).empty(); }

class Machine {
 public:
  Machine(const FsmTemplate& rules, PythonRegex::Match& match, Arena& arena)
      : template_(rules),
        match_(match),
        arena_(arena),
        slots_(rules.values.size()),
        state_(rules.start) {}

  Word run(std::string_view text) {
    while (!text.empty() && state_ != FsmTemplate::kEnd && state_ != FsmTemplate::kEof) {
      ++line_number_;
      read_line(split_off_line(text));
    }
    if (state_ != FsmTemplate::kEnd && template_.records_at_eof) record();
    std::vector<Word> rows;
    rows.reserve(rows_.size());
    for (const NewWords& row : rows_) rows.push_back(row.word);
    return list_of(rows);
  }

 private:
  /// What a value holds for the row in the making.
  struct Slot {
    Word last = kNull;
    std::vector<Word> items;  ///< Of a list.
  };

  void read_line(std::string_view line) {
    for (const Rule& rule : template_.states[state_]) {
      if (!rule.regex.match(line, match_)) continue;
      for (const auto& [value, group] : rule.assignments) slots_[value].last = word_of(line, group);
      // This may match again, so comes once all groups are read.
      for (const auto& [value, group] : rule.assignments) apply_options(value);
      if (rule.record_action == kRecord) record();
      if (rule.record_action == kClear || rule.record_action == kClearAll)
        clear(rule.record_action == kClearAll);
      if (rule.line_action == kError) raise(rule, line);
      if (rule.line_action == kContinue) continue;
      if (rule.next_state != FsmTemplate::kSameState) state_ = rule.next_state;
      return;
    }
  }

  [[noreturn]] void raise(const Rule& rule, std::string_view line) const {
    constexpr size_t kMostShown = 200;
    fail(fmt::format("line {} of the template raised the error {}{}at line {} of the text: {}",
                     rule.line, rule.target, rule.target.empty() ? "" : " ", line_number_,
                     line.substr(0, skip_characters(line, 0, kMostShown))));
  }

  Word word_of(std::string_view text, size_t group) {
    const std::optional<std::string_view> found = match_.group(text, group);
    return found ? make_bytes(arena_, *found) : kNull;
  }

  Word list_of(std::span<const Word> items) {
    const NewWords list = allocate_list(arena_, items.size());
    std::ranges::copy(items, list.parts.begin());
    return list.word;
  }

  Word element_of(const Value& value, Word text) {
    if (!value.parts || text == kNull) return text;
    const bool matches = value.parts->match(bytes_of(text), match_);
    const auto& groups = value.parts->named_groups();
    const NewWords record = allocate_record(arena_, groups.size());
    for (size_t i = 0; i < groups.size(); ++i) {
      record.parts[i] = matches ? word_of(bytes_of(text), groups[i].number) : kNull;
    }
    return record.word;
  }

  void apply_options(size_t index) {
    const Value& value = template_.values[index];
    Slot& slot = slots_[index];
    if (value.list) slot.items.push_back(element_of(value, slot.last));
    if (!value.fillup || !has_text(slot.last)) return;
    const Word filler = value.list ? list_of(std::span(slot.items).last(1)) : slot.last;
    for (const NewWords& row : std::views::reverse(rows_)) {
      Word& cell = row.parts[index];
      if (value.list ? !boxed_items(cell).empty() : has_text(cell)) break;
      cell = filler;
    }
  }

  void record() {
    bool empty = true;
    for (size_t i = 0; i < slots_.size(); ++i) {
      const Value& value = template_.values[i];
      const Slot& slot = slots_[i];
      const bool given =
          value.list && !value.requires_last ? !slot.items.empty() : has_text(slot.last);
      if (value.required && !given) return clear(false);
      empty = empty && slot.last == kNull && slot.items.empty();
    }
    if (empty) return;
    const NewWords& row = rows_.emplace_back(allocate_record(arena_, slots_.size()));
    for (size_t i = 0; i < slots_.size(); ++i) {
      const Slot& slot = slots_[i];
      row.parts[i] = template_.values[i].list ? list_of(slot.items)
                     : slot.last != kNull     ? slot.last
                                              : no_text_;
    }
    clear(false);
  }

  void clear(bool filldown_too) {
    for (size_t i = 0; i < slots_.size(); ++i) {
      if (template_.values[i].filldown && !filldown_too) continue;
      slots_[i].last = kNull;
      slots_[i].items.clear();
    }
  }

  const FsmTemplate& template_;
  PythonRegex::Match& match_;
  Arena& arena_;
  Word no_text_ = make_bytes(arena_, "");
  std::vector<Slot> slots_;
  std::vector<NewWords> rows_;
  size_t state_;
  size_t line_number_ = 0;
};

}  // namespace

Word run_template(const FsmTemplate& machine, std::string_view text, PythonRegex::Match& match,
                  Arena& arena) {
  return Machine(machine, match, arena).run(text);
}

}  // namespace trawl::pattern
