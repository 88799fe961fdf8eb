#pragma once

#include <optional>
#include <string>

#include "syntax/diagnostic.h"
#include "value/type.h"

namespace trawl::check {

using syntax::Code;

/// A diagnostic whose place is still counted in tokens.
struct Finding {
  Code code;
  Place place;
  std::string message;
  std::string advice;
  std::string suggestion;
};

/// Reports what is found in one declaration. Cheap to copy.
class Reporter {
 public:
  Reporter(const syntax::Sources& sources, syntax::Diagnostics& diagnostics)
      : sources_(&sources), diagnostics_(&diagnostics) {}

  /// For the body of a function whose parameters got their types from the call at `place`.
  Reporter called_at(Place place) const;

  /// For a function whose parameters have no known types: drops all that depends on types.
  Reporter for_names_only() const;
  bool names_only() const { return names_only_; }

  void report(Finding finding) const;

  /// Marks only the character that lies `offset` bytes into the finding's place.
  void report_inside(Finding finding, size_t offset) const;

  /// Ends the compilation.
  [[noreturn]] void refuse(Finding finding) const;

  bool has_errors() const { return diagnostics_->has_errors(); }

  /// The source text at `place`.
  std::string_view spelling(Place place) const;

 private:
  syntax::Diagnostic diagnostic(Finding finding) const;

  const syntax::Sources* sources_;
  syntax::Diagnostics* diagnostics_;
  std::optional<Place> call_;
  bool names_only_ = false;
};

/// A type's text, cut short if it is long.
std::string describe(TypeRef type);

/// The name among a record's fields or a OneOf's alternatives that is nearest to `written`.
std::string nearest_field(TypeRef type, std::string_view written);

}  // namespace trawl::check
