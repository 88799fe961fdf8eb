#include "ingest/show/row_pattern.h"

#include "base/blanks.h"

namespace trawl::ingest::show {

class RowPattern::Compiler {
 public:
  Compiler(std::string_view source, RowPattern& pattern)
      : rest_(source), pattern_(pattern), steps_(pattern.steps_) {}

  void compile() {
    const bool flush = take('^');
    const bool indented = take('_');
    sequence();
    add(Op::kAccept);
    for (size_t at = steps_.size(); at-- > 0;) steps_[at].first = first_bytes(at);
    if (!indented) pattern_.first_[0] = steps_[0].first;
    if (!flush) pattern_.first_[1] = steps_[0].first;
  }

 private:
  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  size_t add(Op op) {
    steps_.push_back({.op = op});
    return steps_.size() - 1;
  }

  void sequence() {
    while (!rest_.empty() && rest_[0] != '|' && rest_[0] != '>') {
      if (take('<')) {
        alternatives();
      } else if (take('{')) {
        hole();
      } else if (take(' ')) {
        add(Op::kBlanks);
      } else if (take('~')) {
        add(Op::kText);
      } else if (take('$')) {
        add(Op::kEnd);
      } else if (take('&') || take('@')) {
        add(Op::kMark);
      } else {
        literal();
      }
    }
  }

  void literal() {
    constexpr std::string_view kSpecial = "<|>{ ~$&@";
    std::string& text = steps_[add(Op::kLiteral)].text;
    while (!rest_.empty() && kSpecial.find(rest_[0]) == kSpecial.npos) {
      take('\\');
      text += rest_[0];
      rest_.remove_prefix(1);
    }
  }

  void alternatives() {
    std::vector<size_t> exits;
    for (bool more = true; more;) {
      const size_t fork = add(Op::kFork);
      sequence();
      more = take('|');
      if (more) exits.push_back(add(Op::kJump));
      steps_[fork].number = more ? steps_.size() : fork + 1;
      if (!more) steps_[fork].op = Op::kJump;
    }
    take('>');
    for (const size_t exit : exits) steps_[exit].number = steps_.size();
  }

  void hole() {
    const std::string_view body = rest_.substr(0, rest_.find('}'));
    rest_.remove_prefix(body.size() + 1);
    const std::string_view name = body.substr(0, body.find_first_of(":="));
    Step& step = steps_[add(Op::kConstant)];
    if (!name.empty()) step.field = Field::named(name);
    if (body.substr(name.size()).starts_with('=')) {
      step.text = body.substr(name.size() + 1);
      return;
    }
    const std::string_view shape =
        name == body ? Field::named(name).info().shape : body.substr(name.size() + 1);
    if (shape == "word") {
      step.op = Op::kWord;
    } else if (shape == "text") {
      step.op = Op::kText;
      step.number = 1;
    } else if (shape == "cell" || shape == "clipped") {
      step.op = shape == "cell" ? Op::kCell : Op::kClipped;
      step.number = cells_++;
    } else {
      step.op = Op::kShape;
      step.shape = shape_named(shape);
    }
  }

  /// The steps after this one must have theirs already.
  std::bitset<256> first_bytes(size_t at) const {
    std::bitset<256> bytes;
    switch (const Step& step = steps_[at]; step.op) {
      case Op::kLiteral: return bytes.set(static_cast<uint8_t>(step.text[0]));
      case Op::kShape: return first_bytes_of(step.shape);
      case Op::kFork: return steps_[at + 1].first | steps_[step.number].first;
      case Op::kJump: return steps_[step.number].first;
      case Op::kBlanks: return bytes.set(' ').set('\t').set('\n') | steps_[at + 1].first;
      case Op::kConstant:
      case Op::kMark: return steps_[at + 1].first;
      case Op::kEnd: return bytes;
      default: return bytes.set();
    }
  }

  std::string_view rest_;
  RowPattern& pattern_;
  std::vector<Step>& steps_;
  size_t cells_ = 0;
};

class RowPattern::Matcher {
 public:
  Matcher(const Step* steps, const Line& line, TakenList& taken)
      : steps_(steps), line_(line), text_(line.text), taken_(taken) {}

  /// Leaves `taken_` as it was if it fails.
  bool attempt(const Step* step, size_t at) {
    const size_t before = taken_.size();
    if (--budget_ > 0 && follow(step, at)) return true;
    taken_.resize(before);
    return false;
  }

 private:
  static constexpr size_t kNoMatch = std::string_view::npos;
  static constexpr int64_t kStepsPerByte = 200;

  bool follow(const Step* step, size_t at) {
    while (at != kNoMatch) {
      switch (step->op) {
        case Op::kAccept: return true;
        case Op::kText: return text(step, at);
        case Op::kFork:
          if (is_worth_trying(step + 1, at) && attempt(step + 1, at)) return true;
          [[fallthrough]];
        case Op::kJump: step = steps_ + step->number; break;
        case Op::kLiteral: at = after_literal((step++)->text, at); break;
        case Op::kBlanks:
          at = after_blanks(at);
          ++step;
          break;
        default: at = advance(*step++, at);
      }
    }
    return false;
  }

  bool is_worth_trying(const Step* step, size_t at) const {
    return at == text_.size() || step->first[static_cast<uint8_t>(text_[at])];
  }

  /// Where a step that has no choice to make ends.
  [[gnu::always_inline]] size_t advance(const Step& step, size_t at) {
    const std::string_view rest(text_.data() + at, text_.size() - at);
    switch (step.op) {
      case Op::kShape: return keep(step, at, step.shape(rest));
      case Op::kWord: return keep(step, at, word_size(rest, *after(&step)));
      case Op::kCell:
      case Op::kClipped: return cell(step, at);
      case Op::kConstant: taken_.push_back({step.field, step.text}); return at;
      case Op::kMark: taken_.push_back({std::nullopt, rest}); return at;

      default: return rest.empty() ? at : kNoMatch;
    }
  }

  /// Literals are too short to be worth a call of memcmp.
  size_t after_literal(std::string_view literal, size_t at) const {
    if (literal.size() > text_.size() - at) return kNoMatch;
    for (const char c : literal) {
      if (text_[at++] != c) return kNoMatch;
    }
    return at;
  }

  size_t after_blanks(size_t at) {
    size_t end = at;
    while (end < text_.size() && is_blank(text_[end])) ++end;
    budget_ -= static_cast<int64_t>(end - at);
    if (end > at || at == 0 || at == text_.size()) return end;
    const char before = text_[at - 1];
    return is_blank(before) || before == ':' || before == ',' ? at : kNoMatch;
  }

  static size_t word_size(std::string_view rest, const Step& next) {
    const char stop = next.op == Op::kLiteral ? next.text[0] : ',';
    size_t size = 0;
    while (size < rest.size() && !is_blank(rest[size]) && rest[size] != ',' && rest[size] != stop) {
      ++size;
    }
    return size;
  }

  size_t keep(const Step& step, size_t at, size_t size) {
    if (size == 0) return kNoMatch;
    budget_ -= static_cast<int64_t>(size);
    if (step.field) taken_.push_back({step.field, {text_.data() + at, size}});
    return at + size;
  }

  size_t cell(const Step& step, size_t at) {
    if (step.number >= line_.columns.size()) return kNoMatch;
    size_t end = std::clamp(line_.columns[step.number], at, text_.size());
    while (step.op == Op::kCell && end > at && end < text_.size() && !is_blank(text_[end - 1])) {
      ++end;
    }
    if (step.field) taken_.push_back({step.field, trim(text_.substr(at, end - at))});
    return end;
  }

  const Step* after(const Step* step) const {
    ++step;
    while (step->op == Op::kJump) step = steps_ + step->number;
    return step;
  }

  bool ends_pattern(const Step* step) const {
    while (step->op == Op::kConstant) step = after(step);
    return step->op == Op::kAccept || step->op == Op::kEnd;
  }

  bool text(const Step* step, size_t at) {
    const Step* next = after(step);
    const size_t slot = taken_.size();
    if (step->field) taken_.push_back({step->field, {}});
    const bool to_end = ends_pattern(next);
    for (size_t end = std::max(at + step->number, to_end ? text_.size() : 0);
         end <= text_.size() && budget_ > 0; ++end) {
      if (next->op == Op::kLiteral) {
        const size_t found = std::min(text_.find(next->text, end), text_.size());
        budget_ -= static_cast<int64_t>(found - end);
        end = found;
      }
      if (!is_worth_trying(next, end) || !attempt(next, end)) continue;
      if (step->field) taken_[slot].text = trim(text_.substr(at, end - at));
      return true;
    }
    return false;
  }

  const Step* steps_;
  const Line& line_;
  std::string_view text_;
  TakenList& taken_;
  int64_t budget_ = kStepsPerByte * static_cast<int64_t>(text_.size());
};

RowPattern::RowPattern(std::string_view source) { Compiler(source, *this).compile(); }

bool RowPattern::matches(const Line& line, TakenList& taken) const {
  // A line of a table is never this long, and some shapes look at all of what is left.
  constexpr size_t kLongestLine = size_t{16} << 10;
  return may_match(line.start()) && line.text.size() <= kLongestLine &&
         Matcher(steps_.data(), line, taken).attempt(steps_.data(), line.indent);
}

}  // namespace trawl::ingest::show
