#include "ingest/show/json_rows.h"

#include <simdjson.h>

#include <deque>
#include <span>

#include <map>
#include "base/blanks.h"
#include "ingest/show/values.h"

namespace trawl::ingest::show {
namespace {

using simdjson::dom::element;

/// Not `{master:0}`.
bool opens_document(std::string_view text) {
  if (!text.starts_with('{')) return false;
  text = trim_start(text.substr(1));
  return text.empty() || text[0] == '"' || text[0] == '}';
}

/// Takes an object off the front of `text`; all of it if the braces never close.
std::string_view take_document(std::string_view& text) {
  size_t end = 0;
  bool quoted = false;
  for (size_t depth = 0; end < text.size();) {
    const char c = text[end++];
    if (c == '\\') ++end;
    if (c == '"') quoted = !quoted;
    if (!quoted && c == '{') ++depth;
    if (!quoted && c == '}' && --depth == 0) break;
  }
  const std::string_view document = text.substr(0, end);
  text.remove_prefix(document.size());
  return document;
}

struct Step {
  std::string_view key;  ///< Empty for every member.
  std::optional<Field> field;
  bool optional = false;
};

std::vector<Step> steps_of(std::string_view path) {
  std::vector<Step> steps;
  while (!path.empty() && path != ".") {
    const std::string_view word = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(word.size() + 1, path.size()));
    Step& step = steps.emplace_back(Step{.optional = word.ends_with('?')});
    if (word.starts_with('{')) {
      step.field = Field::named(word.substr(1, word.size() - 2));
    } else if (word != "*") {
      step.key = word.substr(0, word.find('?'));
    }
  }
  return steps;
}

struct Source {
  Field field;
  std::string_view constant;
  char mark;  ///< `!`, `?`, `#` or a blank.
  std::vector<Step> path;
};

/// A JsonScope with its texts taken apart.
struct Scope {
  explicit Scope(const JsonScope& scope)
      : path(steps_of(scope.path)), beneath(scope.beneath.begin(), scope.beneath.end()) {
    for (std::string_view rest = scope.fields, pair; !(pair = take_token(rest)).empty();) {
      const size_t equals = pair.find('=');
      const std::string_view from = pair.substr(equals + 1);
      const char mark = from[0] == '!' || from[0] == '?' || from[0] == '#' ? from[0] : ' ';
      sources.push_back({Field::named(pair.substr(0, equals)),
                         from.starts_with('\'') ? from.substr(1) : "", mark,
                         steps_of(from.substr(mark == ' ' ? 0 : 1))});
    }
    // So that the first is set last.
    std::ranges::reverse(sources);
  }

  std::vector<Step> path;
  std::vector<Scope> beneath;
  std::vector<Source> sources;
};

element first_within(element value) {
  while (value.is_array() && value.at(0).error() == simdjson::SUCCESS) {
    value = value.at(0).value_unsafe();
  }
  return value;
}

std::optional<element> follow(element value, std::span<const Step> path) {
  for (const Step& step : path) {
    if (first_within(value).at_key(step.key).get(value) != simdjson::SUCCESS) return std::nullopt;
  }
  value = first_within(value);
  const auto data = value.at_key("data");
  return data.error() == simdjson::SUCCESS ? data.value_unsafe() : value;
}

void gather(element value, std::span<const Step> path, std::deque<element>& found) {
  if (simdjson::dom::array items; value.get(items) == simdjson::SUCCESS) {
    for (const element item : items) gather(item, path, found);
  } else if (path.empty()) {
    found.push_back(value);
  } else if (value.at_key(path.front().key).get(value) == simdjson::SUCCESS) {
    gather(value, path.subspan(1), found);
  }
}

/// The answer itself, if NX-API or eAPI put it in an envelope.
element unwrapped(element document) {
  for (const char* path : {"/ins_api/outputs/output/body", "/result/body", "/result/0"}) {
    simdjson::dom::object body;
    if (document.at_pointer(path).get(body) == simdjson::SUCCESS)
      return document.at_pointer(path).value_unsafe();
  }
  return document;
}

/// False, which NX-OS writes as a text, or an empty text.
bool is_no(element value) {
  if (value.is_bool()) return !value.get_bool().value_unsafe();
  std::string_view text;
  return value.get(text) == simdjson::SUCCESS && (text.empty() || is_among(text, "false"));
}

class JsonReader {
 public:
  JsonReader(element document, Row& row, const RowSink& sink)
      : document_(document), row_(row), sink_(sink) {}

  /// Returns whether there was any row.
  bool read(element value, std::span<const Scope> scopes) {
    const size_t before = rows_;
    for (const Scope& scope : scopes) descend(value, scope, scope.path);
    return rows_ > before;
  }

 private:
  void descend(element value, const Scope& scope, std::span<const Step> path) {
    if (simdjson::dom::array items; value.get(items) == simdjson::SUCCESS) {
      for (const element item : items) descend(item, scope, path);
      return;
    }
    if (path.empty()) return enter(value, scope);
    simdjson::dom::object members;
    if (value.get(members) != simdjson::SUCCESS) return;
    const Step& step = path.front();
    bool found = false;
    // Junos may repeat a key.
    for (const auto [key, member] : members) {
      if (!step.key.empty() && key != step.key) continue;
      if (step.key.empty() && !member.is_object() && !member.is_array()) continue;
      found = true;
      const size_t mark = row_.mark();
      if (step.field) row_.set(*step.field, key);
      descend(member, scope, path.subspan(1));
      row_.rewind(mark);
    }
    if (!found && step.optional) descend(value, scope, path.subspan(1));
  }

  void enter(element value, const Scope& scope) {
    const size_t mark = row_.mark();
    const size_t numbers = numbers_.size();
    for (const Source& source : scope.sources) {
      const std::string_view text = text_of(value, source);
      if (!text.empty()) row_.set(source.field, text);
    }
    if (!read(value, scope.beneath)) {
      sink_(row_);
      ++rows_;
    }
    row_.rewind(mark);
    numbers_.resize(numbers);
  }

  std::string_view text_of(element within, const Source& source) {
    if (!source.constant.empty()) return source.constant;
    const std::optional<element> value =
        source.mark == '#' ? next_beside(source) : follow(within, source.path);
    const bool is_false = !value || is_no(*value);
    if (source.mark == '?') return value ? "true" : "";
    if (source.mark == '!') return is_false ? "true" : "";
    if (is_false) return {};
    if (value->is_string()) return trim(value->get_string().value_unsafe());
    if (value->is_bool()) return "true";
    if (value->is_int64()) return number(value->get_int64().value_unsafe());
    constexpr double kLargest = 1e18;
    const double real = value->is_double() ? value->get_double().value_unsafe() : kLargest;
    return std::abs(real) < kLargest ? number(static_cast<int64_t>(real)) : "";
  }

  std::optional<element> next_beside(const Source& source) {
    auto [found, added] = beside_.try_emplace(&source);
    std::deque<element>& values = found->second;
    if (added) gather(document_, source.path, values);
    if (values.empty()) return std::nullopt;
    const element next = values.front();
    values.pop_front();
    return next;
  }

  std::string_view number(int64_t value) { return numbers_.emplace_back(std::to_string(value)); }

  element document_;
  std::map<const Source*, std::deque<element>> beside_;  ///< The values that are still to come.
  Row& row_;
  const RowSink& sink_;
  std::deque<std::string> numbers_;
  size_t rows_ = 0;
};

/// Whether a document that gave no row is an empty table or a message, and so hides nothing.
bool is_empty_answer(element document, std::span<const Scope> scopes) {
  const simdjson::dom::object members = document.get_object().value_unsafe();
  for (const simdjson::dom::key_value_pair pair : members) {
    const std::string_view key = pair.key;
    const element member = pair.value;
    const auto is_expected = [&](const Scope& scope) {
      return std::ranges::count(scope.path, key, &Step::key) > 0;
    };
    const bool holds_data =
        member.is_array() || (member.is_object() && member.get_object().size() > 0);
    const bool message = key == "output" || key.starts_with("error") || key.starts_with("warning");
    if (holds_data && !message && std::ranges::none_of(scopes, is_expected)) return false;
  }
  return true;
}

}  // namespace

std::optional<size_t> json_start(std::string_view text) {
  constexpr int kMostLinesBefore = 10;
  std::string_view rest = text;
  for (int line = 0; line < kMostLinesBefore; ++line, take_line(rest)) {
    rest = trim_start(rest);
    if (opens_document(rest)) return text.size() - rest.size();
  }
  return std::nullopt;
}

void read_json_rows(std::string_view text, const JsonScopes& scopes, Row& row, Problems& problems,
                    const RowSink& sink) {
  const std::vector<Scope> compiled(scopes.begin(), scopes.end());
  simdjson::dom::parser parser;
  while (!(text = trim_start(text)).empty()) {
    if (!opens_document(text)) {
      text.remove_prefix(std::min(text.find_first_of("{\n", 1), text.size()));
      continue;
    }
    const std::string_view source = take_document(text);
    element document;
    if (parser.parse(source.data(), source.size()).get(document) != simdjson::SUCCESS) {
      problems.at(source, "the JSON that starts here is malformed or cut off, and was not read");
      continue;
    }
    document = unwrapped(document);
    if (!JsonReader(document, row, sink).read(document, compiled) &&
        !is_empty_answer(document, compiled)) {
      problems.at(source, "the JSON that starts here is not in a known form, and was not read");
    }
  }
}

}  // namespace trawl::ingest::show
