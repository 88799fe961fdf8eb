#include "ingest/config/statement_pattern.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/blanks.h"
#include "base/error.h"
#include "ingest/model/vrf.h"

namespace trawl::ingest {
namespace {

struct ValueKind {
  std::string_view name;
  std::string_view description;
};

/// In the order of Step::Kind, from kWord.
constexpr auto kValueKinds = std::to_array<ValueKind>({
    {"word", "a name"},
    {"number", "a number"},
    {"vlan", "a VLAN from 1 to 4094"},
    {"as", "an AS number"},
    {"area", "an OSPF area"},
    {"address", "an IP address"},
    {"prefix", "an IP address and its mask"},
    {"host", "an IP address or prefix"},
});

uint64_t classes_of(std::string_view choices) {
  uint64_t classes = 0;
  while (!choices.empty()) {
    const std::string_view word = choices.substr(0, choices.find('|'));
    classes |= uint64_t{1} << StatementPattern::word_class(word);
    choices.remove_prefix(std::min(word.size() + 1, choices.size()));
  }
  return classes;
}

std::string found_text(const Words& words, bool with_mask) {
  constexpr size_t kLongest = 60;
  if (words.empty()) return "nothing";
  std::string text(words.peek().substr(0, kLongest));
  if (with_mask && starts_with_digit(words.peek(1))) {
    (text += ' ') += words.peek(1).substr(0, kLongest);
  }
  return '"' + text + '"';
}

}  // namespace

StatementPattern::StatementPattern(std::string_view text) {
  size_t slots = 0;
  size_t group = 0;
  for (std::string_view word = take_token(text); !word.empty(); word = take_token(text)) {
    if (word.starts_with('[')) {
      group = steps_.size();
      word.remove_prefix(1);
    }
    const bool closes = word.ends_with(']');
    if (closes) word.remove_suffix(1);
    Step step{.kind = word == "$" ? Step::kEnd : Step::kLiteral, .text = word};
    if (word.starts_with('{')) {
      step = {Step::kChoice, word.substr(1, word.size() - 2), slots++};
      const auto* kind = std::ranges::find(kValueKinds, step.text, &ValueKind::name);
      if (kind != kValueKinds.end()) {
        step.kind = static_cast<Step::Kind>(Step::kWord + (kind - kValueKinds.begin()));
      }
    }
    steps_.push_back(step);
    if (closes) steps_[group].optional_steps = steps_.size() - group;
  }
  expect(slots <= std::tuple_size_v<decltype(Match::values)>, "room for a pattern's captures");
  for (size_t i = 0; i < steps_.size(); i += steps_[i].optional_steps) {
    first_classes_ |= steps_[i].kind <= Step::kChoice ? classes_of(steps_[i].text) : ~0ULL;
    if (steps_[i].optional_steps == 0) return;
  }
  first_classes_ = ~0ULL;
}

bool StatementPattern::take(const Step& step, Match& match) {
  Words& words = match.rest;
  if (step.kind == Step::kLiteral) return words.take(step.text);
  if (step.kind == Step::kEnd || words.empty()) return step.kind == Step::kEnd && words.empty();
  Match::Value& value = match.values[step.slot];
  value.token = words.tokens().front();
  const auto keep = [](auto& place, const auto& taken) {
    if (taken) place = *taken;
    return taken.has_value();
  };
  const auto skip = [&] {
    words.take();
    return true;
  };
  switch (step.kind) {
    case Step::kChoice: return words.take(step.text);
    case Step::kNumber: return keep(value.number, words.take_number());
    case Step::kVlan:
      return words.peek() != "0" && keep(value.number, words.take_number(kLastVlan));
    case Step::kAs: return keep(value.number, parse_as_number(words.peek())) && skip();
    case Step::kArea: return keep(value.number, parse_ospf_area(words.peek())) && skip();
    case Step::kAddress: return keep(value.prefix.address, words.take_address());
    case Step::kPrefix: return keep(value.prefix, words.take_prefix());
    case Step::kHost: return keep(value.prefix, words.take_prefix_or_host());
    default: return skip();
  }
}

StatementPattern::Fit StatementPattern::match(Match& match, std::string& complaint) const {
  const auto take_step = [&](const Step& step) { return take(step, match); };
  const Step* malformed = nullptr;
  Words at_fault;
  match.rest = match.statement.words;
  for (size_t i = 0; i < steps_.size();) {
    const Step& step = steps_[i];
    const Words before = match.rest;
    const auto group = std::span(steps_).subspan(i, std::max<size_t>(step.optional_steps, 1));
    i += group.size();
    if (std::ranges::all_of(group, take_step)) continue;
    if (step.optional_steps > 0) {
      match.rest = before;
      for (const Step& skipped : group) {
        if (skipped.kind != Step::kLiteral) match.values[skipped.slot] = {};
      }
      continue;
    }
    if (step.kind <= Step::kWord || malformed != nullptr) return Fit::kNo;
    malformed = &step;
    at_fault = before;
    match.rest.take();
  }
  if (malformed == nullptr) return Fit::kYes;
  if (!complaint.empty()) return Fit::kMalformed;
  complaint =
      fmt::format("expected {}, found {}", kValueKinds[malformed->kind - Step::kWord].description,
                  found_text(at_fault, malformed->kind == Step::kPrefix));
  return Fit::kMalformed;
}

}  // namespace trawl::ingest
