#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "syntax/source.h"

namespace trawl::syntax {

/// What a diagnostic is about. It is the hundreds of its code, and is shown as a letter.
enum class Topic : uint8_t { kSyntax, kName, kType, kQuery, kLimit, kWarning, kRun };

/// Assigned by hand, and never reused: users search for them, and scripts filter on them.
enum class Code : uint16_t {
  kStrayCharacter = 1,
  kUnclosed = 2,
  kBadNumber = 3,
  kBadString = 4,
  kUnexpectedToken = 5,
  kBareComprehension = 6,
  kBareNull = 7,
  kBadMatcher = 8,
  kBadData = 9,

  kUnknownName = 101,
  kUnknownFunction = 102,
  kUnknownType = 103,
  kUnknownAlternative = 104,
  kRepeatedName = 105,
  kRecursion = 106,
  kAmbiguousName = 107,
  kModuleNotFound = 108,
  kBadImportPath = 109,
  kImportCycle = 110,

  kMismatch = 201,
  kNoCommonType = 202,
  kNoOverload = 203,
  kArgumentCount = 204,
  kNotACollection = 205,
  kNeedsList = 206,
  kNotAOneOf = 207,
  kCarriedValue = 208,
  kFunctionAsValue = 209,
  kNotAFunction = 210,
  kNotARecord = 211,
  kUnknownField = 212,

  kBadAnnotation = 301,
  kNoQuery = 302,
  kSeveralQueries = 303,
  kBadArgument = 304,
  kNotATable = 305,
  kBadPrimaryKey = 306,
  kNoSnapshot = 307,

  kTooDeep = 401,
  kTooLarge = 402,
  kTooManyErrors = 403,

  kBagAsList = 501,
  kBagAgainstList = 502,
  kMissingAlternatives = 503,
  kMayBeNull = 504,

  kRunFailed = 601,
};

constexpr Topic topic_of(Code code) { return static_cast<Topic>(static_cast<int>(code) / 100); }

/// Such as `T012`.
std::string code_text(Code code);

/// Another place that explains a diagnostic.
struct Note {
  Span span;
  std::string message;
};

/// A mistake in a query, or a warning. See syntax/render.h for its text.
struct Diagnostic {
  Code code;
  Span span;
  std::string message;
  std::string advice;      ///< What to do about it; may be empty.
  std::string suggestion;  ///< A name to put in place of the span; may be empty.
  std::optional<Note> note;

  bool is_error() const { return topic_of(code) != Topic::kWarning; }
};

/// Unwinds a compilation that has met a limit. The reason is among its diagnostics.
struct Refusal {};

/// Collects the diagnostics of one compilation.
class Diagnostics {
 public:
  static constexpr size_t kMostErrors = 50;
  static constexpr size_t kMostWarnings = 100;

  /// Keeps one diagnostic for each code and span. Throws Refusal past kMostErrors.
  void report(Diagnostic diagnostic);

  /// Reports, then throws Refusal.
  [[noreturn]] void refuse(Diagnostic diagnostic);

  bool has_errors() const { return errors_ > 0; }

  /// Everything reported, in the order of the source.
  std::vector<Diagnostic> take();

 private:
  std::vector<Diagnostic> all_;
  size_t errors_ = 0;
};

}  // namespace trawl::syntax
