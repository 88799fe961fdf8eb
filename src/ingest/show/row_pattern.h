#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include <memory>
#include "ingest/show/field.h"
#include "ingest/show/shapes.h"

namespace trawl::ingest::show {

/// What a pattern took from a line, in order.
struct Taken {
  std::optional<Field> field;  ///< None for `&` and `@`.
  std::string_view text;
};

/// A list of bounded length, which costs less to add to than a vector.
class TakenList {
 public:
  void add(std::optional<Field> field, std::string_view text) {
    Taken& added = items_.at(size_++);
    added.field = field;
    added.text = text;
  }
  void resize(size_t fewer) { size_ = fewer; }
  size_t size() const { return size_; }
  Taken& operator[](size_t index) { return items_[index]; }
  const Taken* begin() const { return items_.data(); }
  const Taken* end() const { return items_.data() + size_; }

 private:
  std::array<Taken, 24> items_;  ///< More than any pattern has fields.
  size_t size_ = 0;
};

/// A pattern for the start of one line of show output, after its indentation.
///
///   {mtu}          a field, in its usual shape (field.h)
///   {peer:port}    in another shape (shapes.h), or one of these:
///                    word     up to a blank, a comma or the character that follows in the pattern
///                    text     as little as lets the rest match; at the pattern's end, all
///                    cell     up to the next column of the header, and on to the end of a word
///                    clipped  up to the next column exactly
///   {:number}      a shape that is passed over
///   {admin=up}     sets a field, and matches nothing
///   <a|b|>         the first alternative that lets the rest match
///   a space        blanks, which may be missing after `:` or `,` and at the line's end
///   ~              anything
///   ^  _           at the pattern's start: the line is not indented; it is
///   $              the line's end
///   &              what follows is one level deeper (Rule)
///   @              in a header: a column starts here
///   \<             that character itself
///
/// Query patterns match whole words of config lines; these must cut inside words and by column, and
/// at a few nanoseconds a byte, which rules out regexes with captures. Time is linear in the line's
/// length: a match that would take longer fails.
class RowPattern {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): tables of rules are written as texts.
  RowPattern(std::string_view source);
  RowPattern(const char* source) : RowPattern(std::string_view(source)) {}  // NOLINT: as above
  RowPattern(const std::string& source) : RowPattern(std::string_view(source)) {}  // NOLINT

  struct Line {
    std::string_view text;  ///< With its indentation, without blanks at its end, and not blank.
    size_t indent;
    const std::vector<size_t>& columns;  ///< Where the second and later ones start.

    /// Its first byte, and whether it is indented.
    size_t start() const { return static_cast<uint8_t>(text[indent]) + (indent > 0 ? kBytes : 0); }
  };

  static constexpr size_t kBytes = 256;
  static constexpr size_t kStarts = 2 * kBytes;

  bool may_match(size_t start) const { return first_[start / kBytes][start % kBytes]; }

  /// `taken` is empty before, and again after a failure.
  bool matches(const Line& line, TakenList& taken) const {
    const char second = line.indent + 1 < line.text.size() ? line.text[line.indent + 1] : '\0';
    return (second_ == '\0' || second == second_) && may_match(line.start()) &&
           follows(line, taken);
  }

 private:
  enum class Op : uint8_t {
    kLiteral,
    kBlanks,
    kShape,
    kWord,
    kText,
    kCell,
    kClipped,
    kConstant,
    kMark,
    kFork,
    kJump,
    kEnd,
    kAccept,
    kReject,
  };

  /// A set of bytes, and after them the line's end.
  using Ahead = std::bitset<kBytes + 1>;

  struct Step {
    Op op;
    std::optional<Field> field;
    bool takes_blanks = false;   ///< Whether it does the work of a kBlanks that follows it, too.
    const Step* next = nullptr;  ///< Past those blanks and any jumps.
    bool ends_pattern = false;   ///< Whether nothing that follows it takes any text.
    size_t number = 0;           ///< The step to go to, or a cell's column.
    Shape shape = nullptr;
    std::string text;
    Ahead first;  ///< What a match from here may start with.
    /// Of a fork: by what is ahead, the step to go on with. Itself, if both ways must be tried.
    std::vector<uint16_t> ways;
  };

  class Compiler;
  class Matcher;

  bool follows(const Line& line, TakenList& taken) const;

  std::shared_ptr<const std::vector<Step>> steps_;
  std::array<Ahead, 2> first_;  ///< Of a line that is not indented, and of one that is.
  char second_ = '\0';          ///< The second byte of every match, if that is known.
};

}  // namespace trawl::ingest::show
