#include "pattern/line_pattern.h"

#include <algorithm>

#include "base/arena_vector.h"
#include "base/blanks.h"

namespace trawl::pattern {
namespace {

/// Walks a pattern and its text again, by the decisions of a match, and builds the captures.
class Replay {
 public:
  Replay(std::string_view text, const std::vector<bool>& decisions, const CaptureMaker& maker)
      : rest_(text), decision_(decisions.begin()), maker_(maker) {}

  /// What `term` yields. The fields that it adds to the record around it go to `fields`.
  Word value(const Term& term, Word*& fields) {
    if (term.yield == Term::kRecord) return record(term);
    const std::string_view before = rest_;
    const Word own = walk(term, fields);
    if (term.yield != Term::kTokens) return own;
    return joined(before.substr(0, before.size() - rest_.size()));
  }

 private:
  Word record(const Term& term) {
    const NewWords record = term.fields > 0 ? allocate_record(maker_.arena, term.fields)  //
                                            : NewWords{empty_record(), {}};
    Word* fields = record.parts.data();
    walk(term, fields);
    return record.word;
  }

  Word walk(const Term& term, Word*& fields) {
    switch (term.form) {
      case Term::kWord: take_token(rest_); return kNull;
      case Term::kToken: {
        const std::string_view token = take_for(*term.kind, rest_);
        return term.yield == Term::kOwn ? term.kind->value(token, maker_) : kNull;
      }
      case Term::kNot: return kNull;
      case Term::kNamed: {
        const Word field = value(term.parts[0], fields);
        return *fields++ = field;
      }
      case Term::kChoice: return choice(term, fields);
      case Term::kStar:
      case Term::kPlus: return repetition(term, fields);
      default: return sequence(term, fields);
    }
  }

  Word sequence(const Term& term, Word*& fields) {
    Word result = kNull;
    for (const Term& part : term.parts) {
      const Word yielded = value(part, fields);
      if (part.yield != Term::kNothing) result = yielded;
    }
    return result;
  }

  Word choice(const Term& term, Word*& fields) {
    const bool right = *decision_++;
    const Word side = value(term.parts[right ? 1 : 0], fields);
    if (term.adds_sides) {
      *fields++ = right ? kNull : side;
      *fields++ = right ? side : kNull;
    }
    return side;
  }

  Word repetition(const Term& term, Word*& fields) {
    ArenaVector<Word> items(maker_.arena);
    while (!*decision_++) {
      const size_t before = rest_.size();
      const Word item = value(term.parts[0], fields);
      if (rest_.size() == before) break;
      if (term.yield == Term::kOwn) items.push_back(item);
    }
    return term.yield == Term::kOwn ? make_list(maker_.arena, items.items()) : kNull;
  }

  Word joined(std::string_view tokens) {
    const std::string_view first = take_token(tokens);
    if (tokens.empty()) return maker_.string(first);
    std::string text(first);
    for (auto token = take_token(tokens); !token.empty(); token = take_token(tokens)) {
      (text += ' ') += token;
    }
    return maker_.string(text);
  }

  std::string_view rest_;
  std::vector<bool>::const_iterator decision_;
  const CaptureMaker& maker_;
};

}  // namespace

LinePattern::LinePattern(Term line, std::string written)
    : line_(std::move(line)), written_(std::move(written)), program_(line_) {}

Word LinePattern::match(std::string_view text, Scratch& scratch, const CaptureMaker& maker) const {
  if (!matches(text, scratch)) return kNull;
  if (yields_record() && line_.fields == 0) return empty_record();
  Word* no_fields = nullptr;
  return Replay(text, scratch.decisions, maker).value(line_, no_fields);
}

LinePattern LinePattern::with_words(const Rewrite& rewrite) const {
  Term line = line_;
  line.parts.clear();
  for (const Term& part : line_.parts) {
    if (part.form == Term::kWord) {
      add_words(rewrite(part.text), part.offset, line.parts);
    } else {
      line.parts.push_back(part);
    }
  }
  if (std::ranges::equal(line.parts, line_.parts, {}, &Term::text, &Term::text)) return *this;
  std::string written;
  for (const Term& part : line.parts) written += (written.empty() ? "" : " ") + part.text;
  return {std::move(line), std::move(written)};
}

}  // namespace trawl::pattern
