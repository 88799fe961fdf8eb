#include "pattern/textfsm_template.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/blanks.h"

namespace trawl::pattern {
namespace {

using Value = FsmTemplate::Value;
using Rule = FsmTemplate::Rule;
using enum FsmTemplate::LineAction;
using enum FsmTemplate::RecordAction;

constexpr size_t kLongestName = 48;

class TemplateReader {
 public:
  TemplateReader(std::string_view text, FsmTemplate& result)
      : text_(text), rest_(text), result_(result) {}

  void read() {
    while (next_line() && !line_.empty()) read_value();
    if (result_.values.empty()) reject("a template starts with its `Value` lines");
    while (next_line()) {
      if (!line_.empty()) read_state();
    }
    link_states();
  }

 private:
  /// Passes over comments. False at the end.
  bool next_line() {
    do {
      if (rest_.empty()) return false;
      line_ = take_line(rest_);
      ++line_number_;
      while (!line_.empty() && is_blank(line_.back())) line_.remove_suffix(1);
    } while (trim_start(line_).starts_with('#'));
    return true;
  }

  size_t offset_of(const char* place) const { return place == nullptr ? 0 : place - text_.data(); }

  [[noreturn]] void reject(std::string message, const char* place = nullptr) const {
    throw SyntaxError{std::move(message),
                      offset_of(place != nullptr ? place : trim_start(line_).begin())};
  }

  void read_value() {
    static const RE2 kValue(R"(Value (?:([^\s(]+) )?([^\s(]+) (\(.*\)))");
    static const RE2 kName(R"([\pL_][\pL\pN_]*)");
    if (!line_.starts_with("Value ")) {
      reject(result_.values.empty() ? "a template starts with its `Value` lines, not indented"
                                    : "an empty line must follow the last `Value`");
    }
    re2::StringPiece options;
    re2::StringPiece name;
    re2::StringPiece regex;
    if (!RE2::FullMatch(line_, kValue, &options, &name, &regex)) {
      reject("write a value as `Value [OPTION,...] NAME (REGEX)`, with single spaces");
    }
    if (name.size() > kLongestName || !RE2::FullMatch(name, kName)) {
      reject(fmt::format("a name is a word of at most {} characters", kLongestName), name.data());
    }
    Value value{.name = std::string(name)};
    if (!value_indexes_.emplace(value.name, result_.values.size()).second) {
      reject(fmt::format("the value `{}` is declared twice", value.name), name.data());
    }
    read_options({options.data(), options.size()}, value);
    read_value_regex({regex.data(), regex.size()}, value);
    result_.values.push_back(std::move(value));
  }

  void read_options(std::string_view options, Value& value) const {
    for (std::set<std::string_view> seen; !options.empty();) {
      const std::string_view option = options.substr(0, options.find(','));
      options.remove_prefix(std::min(option.size() + 1, options.size()));
      if (!seen.insert(option).second) reject("this option is given twice", option.begin());
      if (option == "Filldown") {
        value.filldown = true;
      } else if (option == "Fillup") {
        value.fillup = true;
      } else if (option == "List") {
        value.list = true;
      } else if (option == "Required") {
        value.required = true;
        value.requires_last = !value.list;
      } else if (option != "Key") {
        reject("the options are Filldown, Fillup, Key, List and Required", option.begin());
      }
    }
  }

  void read_value_regex(std::string_view regex, Value& value) const {
    static const RE2 kBackReference(R"(\(\?P=|\(\?\(|\\[1-9])");
    value.regex = fmt::format("(?P<{}>{}", value.name, regex.substr(1));
    // It may refer to a group that only a rule has.
    if (!value.list && RE2::PartialMatch(regex, kBackReference)) return;
    if (regex.starts_with("(?")) reject("a value's outer group must be a plain one", regex.begin());
    try {
      PythonRegex alone(regex);
      if (value.list && !alone.named_groups().empty()) value.parts = std::move(alone);
    } catch (const SyntaxError& error) {
      reject("in this regex, " + error.message, regex.begin() + error.offset);
    }
  }

  void read_state() {
    static const RE2 kName(R"([\pL\pN_]+)");
    static const RE2 kAction("Continue|Next|Error|Clear|Clearall|Record|NoRecord");
    const std::string_view name = line_;
    if (name.size() > kLongestName || !RE2::FullMatch(name, kName) ||
        RE2::FullMatch(name, kAction)) {
      reject("expected the name of a state, which is one word, is not indented and is no action");
    }
    if (!state_indexes_.emplace(name, result_.states.size()).second) {
      reject(fmt::format("the state `{}` is declared twice", name));
    }
    std::vector<Rule>& rules = result_.states.emplace_back();
    while (next_line() && !line_.empty()) {
      if (name == "End" || name == "EOF")
        reject(fmt::format("the state `{}` can have no rules", name));
      rules.push_back(read_rule());
    }
  }

  Rule read_rule() const {
    static const RE2 kWithAction(R"((.*)\s->(.*))");
    if (!line_.starts_with(" ^") && !line_.starts_with("  ^") && !line_.starts_with("\t^")) {
      reject("a rule starts with one or two spaces, or a tab, and then `^`");
    }
    const std::string_view whole = trim(line_);
    re2::StringPiece match(whole);
    re2::StringPiece action;
    RE2::FullMatch(whole, kWithAction, &match, &action);
    Rule rule{.regex = compile(substitute(match)),
              .offset = offset_of(whole.begin()),
              .line = line_number_};
    for (const auto& [name, group] : rule.regex.named_groups()) {
      const auto found = value_indexes_.find(name);
      if (found != value_indexes_.end()) rule.assignments.push_back({found->second, group});
    }
    read_action(action, rule);
    return rule;
  }

  std::string substitute(re2::StringPiece rest) const {
    static const RE2 kPlain(R"(([^$]+)|\$(\$))");
    static const RE2 kVariable(R"(\$(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*)))");
    std::string regex;
    for (std::string first, second; !rest.empty();) {
      const char* place = rest.data();
      if (RE2::Consume(&rest, kPlain, &first, &second)) {
        regex += first + second;
      } else if (!RE2::Consume(&rest, kVariable, &first, &second)) {
        reject("`$` starts the name of a value; the end of the line is `$$`", place);
      } else if (const auto found = value_indexes_.find(first + second);
                 found != value_indexes_.end()) {
        regex += result_.values[found->second].regex;
      } else {
        reject(fmt::format("there is no value `{}`", first + second), place);
      }
    }
    return regex;
  }

  PythonRegex compile(const std::string& regex) const {
    try {
      return PythonRegex(regex);
    } catch (const SyntaxError& error) {
      reject("in this rule's regex, " + error.message);
    }
  }

  void read_action(re2::StringPiece action, Rule& rule) const {
    static const RE2 kAction(R"((?:\s+(Continue|Next|Error)(?:\.(Clear|Clearall|Record|NoRecord))?)"
                             R"(|\s+(Clear|Clearall|Record|NoRecord))?(?:\s+([\pL\pN_]+|".*"))?)");
    std::string line;
    std::string record;
    std::string record_alone;
    if (!RE2::FullMatch(action, kAction, &line, &record, &record_alone, &rule.target)) {
      reject("write an action as in `-> Record`, `-> Continue.Clear` or `-> Next.Record State`",
             action.data() - 2);
    }
    record += record_alone;
    rule.line_action = line == "Continue" ? kContinue : line == "Error" ? kError : kNext;
    rule.record_action = record == "Record"     ? kRecord
                         : record == "Clear"    ? kClear
                         : record == "Clearall" ? kClearAll
                                                : kNoRecord;
    if (rule.line_action == kContinue && !rule.target.empty()) {
      reject("`Continue` cannot change the state", action.data() - 2);
    }
  }

  void link_states() {
    const auto start = state_indexes_.find("Start");
    if (start == state_indexes_.end())
      reject("a template needs a state called `Start`", text_.begin());
    result_.start = start->second;
    result_.records_at_eof = !state_indexes_.contains("EOF");
    state_indexes_["End"] = FsmTemplate::kEnd;
    state_indexes_["EOF"] = FsmTemplate::kEof;
    for (std::vector<Rule>& rules : result_.states) {
      for (Rule& rule : rules) {
        if (rule.line_action == kError || rule.target.empty()) continue;
        const auto found = state_indexes_.find(rule.target);
        if (found == state_indexes_.end()) {
          throw SyntaxError{fmt::format("there is no state `{}`", rule.target), rule.offset};
        }
        rule.next_state = found->second;
      }
    }
  }

  std::string_view text_;
  std::string_view rest_;
  std::string_view line_;
  size_t line_number_ = 0;
  FsmTemplate& result_;
  std::map<std::string, size_t> value_indexes_;
  std::map<std::string_view, size_t> state_indexes_;
};

/// A group that takes no part in a match puts null in a list.
TypeRef list_type(const Value& value, TypePool& types) {
  TypeRef element = scalar_type(TypeKind::kString);
  if (value.parts) {
    std::vector<Field> fields;
    for (const auto& group : value.parts->named_groups())
      fields.push_back({group.name, element, true});
    element = types.record(std::move(fields));
  }
  Type& list = types.blank();
  list = *types.list(element);
  list.nullable_elements = true;
  return &list;
}

}  // namespace

FsmTemplate::FsmTemplate(std::string_view text) { TemplateReader(text, *this).read(); }

TypeRef FsmTemplate::row_type(TypePool& types) const {
  std::vector<Field> fields;
  fields.reserve(values.size());
  for (const Value& value : values) {
    fields.push_back(
        {value.name, value.list ? list_type(value, types) : scalar_type(TypeKind::kString)});
  }
  return types.record(std::move(fields));
}

}  // namespace trawl::pattern
