#include "ingest/show/row_pattern.h"

#include <cstring>
#include "base/blanks.h"
#include "base/error.h"

namespace trawl::ingest::show {

class RowPattern::Compiler {
 public:
  Compiler(std::string_view source, RowPattern& pattern) : rest_(source), pattern_(pattern) {}

  void compile() {
    const bool flush = take('^');
    const bool indented = take('_');
    sequence();
    add(Op::kAccept);
    for (size_t at = add(Op::kReject); at-- > 0;) {
      steps_[at].first = first_of(at);
      steps_[at].op == Op::kFork ? find_ways(at) : find_next(at);
    }
    if (!indented) pattern_.first_[0] = steps_[0].first;
    if (!flush) pattern_.first_[1] = steps_[0].first;
    if (steps_[0].op == Op::kLiteral) pattern_.second_ = steps_[0].text[1];
    pattern_.steps_ = std::make_shared<const std::vector<Step>>(std::move(steps_));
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
  Ahead first_of(size_t at) const {
    Ahead bytes;
    switch (const Step& step = steps_[at]; step.op) {
      case Op::kLiteral: return bytes.set(static_cast<uint8_t>(step.text[0]));
      case Op::kShape: return widened(first_bytes_of(step.shape));
      case Op::kWord: return bytes.set().reset(kBytes).reset(' ').reset(',');
      case Op::kText: return bytes.set().set(kBytes, steps_[at + 1].first[kBytes]);
      case Op::kFork: return steps_[at + 1].first | steps_[step.number].first;
      case Op::kJump: return steps_[step.number].first;
      case Op::kBlanks: return bytes.set(' ').set('\t').set('\r').set('\n') | steps_[at + 1].first;
      case Op::kConstant:
      case Op::kMark: return steps_[at + 1].first;
      case Op::kEnd: return bytes.set(kBytes);
      default: return bytes.set();
    }
  }

  static Ahead widened(const std::bitset<kBytes>& bytes) {
    Ahead wide;
    for (size_t byte = 0; byte < kBytes; ++byte) wide[byte] = bytes[byte];
    return wide;
  }

  /// Lets a match pass a whole chain of alternatives that cannot apply in one look-up.
  void find_ways(size_t fork) {
    const size_t near = past_jumps(fork + 1);
    const size_t far = past_jumps(steps_[fork].number);
    std::vector<uint16_t>& ways = steps_[fork].ways;
    ways.assign(kBytes + 1, steps_.size() - 1);
    for (size_t ahead = 0; ahead <= kBytes; ++ahead) {
      if (!steps_[fork].first[ahead]) continue;
      const size_t way = steps_[near].first[ahead] ? near : far;
      if (way == near && steps_[far].first[ahead]) {
        ways[ahead] = fork;
      } else {
        ways[ahead] = steps_[way].op == Op::kFork ? steps_[way].ways[ahead] : way;
      }
    }
  }

  void find_next(size_t at) {
    Step& step = steps_[at];
    if (step.op == Op::kAccept || step.op == Op::kReject) return;
    size_t next = past_jumps(step.op == Op::kJump ? at : at + 1);
    const Step& after = steps_[next];
    step.ends_pattern = after.op == Op::kAccept || after.op == Op::kEnd ||
                        (after.op == Op::kConstant && after.ends_pattern);
    step.takes_blanks = after.op == Op::kBlanks;
    if (step.takes_blanks) next = past_jumps(next + 1);
    step.next = &steps_[next];
  }

  size_t past_jumps(size_t at) const {
    while (steps_[at].op == Op::kJump) at = steps_[at].number;
    return at;
  }

  std::string_view rest_;
  RowPattern& pattern_;
  std::vector<Step> steps_;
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
  static constexpr size_t kMostChoices = 64;

  /// An alternative that is still to be tried.
  struct Choice {
    const Step* step;
    size_t at;
    size_t taken;
  };

  bool follow(const Step* step, size_t at) {
    std::array<Choice, kMostChoices> choices;  // NOLINT(*-member-init): set before they are read.
    Choice* open = choices.data();
    for (;;) {
      // The commonest steps are tested for in their usual order, which a processor predicts better
      // than the jump of a switch.
      if (step->op == Op::kFork) {
        step = steps_ + step->ways[ahead(at)];
        if (step->op == Op::kFork) {
          expect(open != choices.end(), "room for a pattern's open choices");
          *open++ = {steps_ + step->number, at, taken_.size()};
          ++step;
          continue;
        }
      }
      if (step->op == Op::kLiteral) {
        at = after_literal(step->text, at);
      } else if (step->op == Op::kShape) {
        at = keep(*step, at, step->shape({text_.data() + at, text_.size() - at}));
      } else if (step->op == Op::kAccept) {
        return true;
      } else if (step->op == Op::kText && !step->ends_pattern) {
        if (text(step, at)) return true;
        at = kNoMatch;
      } else if (step->op != Op::kJump) {
        at = advance(*step, at);
      }
      if (step->takes_blanks && at != kNoMatch) at = after_blanks(at);
      step = step->next;
      if (at != kNoMatch) continue;
      if (open == choices.data() || --budget_ <= 0) return false;
      --open;
      step = open->step;
      at = open->at;
      taken_.resize(open->taken);
    }
  }

  size_t ahead(size_t at) const {
    return at == text_.size() ? kBytes : static_cast<uint8_t>(text_[at]);
  }

  /// Where a step that has no choice to make ends.
  [[gnu::always_inline]] size_t advance(const Step& step, size_t at) {
    const std::string_view rest(text_.data() + at, text_.size() - at);
    switch (step.op) {
      case Op::kBlanks: return after_blanks(at);
      case Op::kReject: return kNoMatch;
      case Op::kWord: return keep(step, at, word_size(rest, *after(&step)));
      case Op::kText:
        if (rest.size() < step.number) return kNoMatch;
        if (step.field) taken_.add(step.field, trim(rest));
        return text_.size();
      case Op::kCell:
      case Op::kClipped: return cell(step, at);
      case Op::kConstant: taken_.add(step.field, step.text); return at;
      case Op::kMark: taken_.add(std::nullopt, rest); return at;
      default: return rest.empty() ? at : kNoMatch;
    }
  }

  /// Literals are too short to be worth a call of memcmp.
  size_t after_literal(std::string_view literal, size_t at) const {
    if (literal.size() > text_.size() - at) return kNoMatch;
    size_t done = 0;
    for (; done + 4 <= literal.size(); done += 4) {
      if (std::memcmp(&text_[at + done], &literal[done], 4) != 0) return kNoMatch;
    }
    for (; done < literal.size(); ++done) {
      if (text_[at + done] != literal[done]) return kNoMatch;
    }
    return at + done;
  }

  size_t after_blanks(size_t at) {
    size_t end = at;
    // Columns are padded with many.
    while (end + 4 <= text_.size() && std::memcmp(&text_[end], "    ", 4) == 0) end += 4;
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
    if (step.field) taken_.add(step.field, {text_.data() + at, size});
    return at + size;
  }

  size_t cell(const Step& step, size_t at) {
    if (step.number >= line_.columns.size()) return kNoMatch;
    size_t end = std::clamp(line_.columns[step.number], at, text_.size());
    while (step.op == Op::kCell && end > at && end < text_.size() && !is_blank(text_[end - 1])) {
      ++end;
    }
    if (step.field) taken_.add(step.field, trim(text_.substr(at, end - at)));
    return end;
  }

  const Step* after(const Step* step) const {
    ++step;
    while (step->op == Op::kJump) step = steps_ + step->number;
    return step;
  }

  bool text(const Step* step, size_t at) {
    const Step* next = after(step);
    const size_t slot = taken_.size();
    if (step->field) taken_.add(step->field, {});
    for (size_t end = at + step->number; end <= text_.size() && budget_ > 0; ++end) {
      if (next->op == Op::kLiteral) {
        const size_t found = std::min(text_.find(next->text, end), text_.size());
        budget_ -= static_cast<int64_t>(found - end);
        end = found;
      }
      if (!next->first[ahead(end)] || !attempt(next, end)) continue;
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

bool RowPattern::follows(const Line& line, TakenList& taken) const {
  // A line of a table is never this long, and some shapes look at all of what is left.
  constexpr size_t kLongestLine = size_t{16} << 10;
  return line.text.size() <= kLongestLine &&
         Matcher(steps_->data(), line, taken).attempt(steps_->data(), line.indent);
}

}  // namespace trawl::ingest::show
