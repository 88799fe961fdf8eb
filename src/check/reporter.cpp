#include "check/reporter.h"

#include <algorithm>

#include "base/terminal_text.h"
#include "syntax/nearest_name.h"

namespace trawl::check {

Reporter Reporter::called_at(Place place) const {
  Reporter copy = *this;
  copy.call_ = place;
  return copy;
}

Reporter Reporter::for_names_only() const {
  Reporter copy = *this;
  copy.names_only_ = true;
  return copy;
}

syntax::Diagnostic Reporter::diagnostic(Finding finding) const {
  syntax::Diagnostic made{finding.code, sources_->span_of(finding.place),
                          std::move(finding.message), std::move(finding.advice),
                          std::move(finding.suggestion)};
  if (call_ && topic_of(finding.code) == syntax::Topic::kType) {
    made.note = {sources_->span_of(*call_), "with the types of this call"};
  }
  return made;
}

void Reporter::report(Finding finding) const {
  if (names_only_ && topic_of(finding.code) > syntax::Topic::kName) return;
  diagnostics_->report(diagnostic(std::move(finding)));
}

void Reporter::report_inside(Finding finding, size_t offset) const {
  syntax::Diagnostic made = diagnostic(std::move(finding));
  made.span.begin = std::min<size_t>(made.span.begin + offset, made.span.end - 1);
  made.span.end = made.span.begin + 1;
  diagnostics_->report(std::move(made));
}

void Reporter::refuse(Finding finding) const {
  diagnostics_->refuse(diagnostic(std::move(finding)));
}

std::string_view Reporter::spelling(Place place) const {
  const syntax::Span span = sources_->span_of(place);
  return std::string_view((*sources_)[span.file].text).substr(span.begin, span.end - span.begin);
}

std::string describe(TypeRef type) {
  constexpr size_t kLongest = 100;
  const std::string text = to_string(type);
  return text.size() <= kLongest ? text : std::string(fitting_prefix(text, kLongest)) + "...";
}

std::string nearest_field(TypeRef type, std::string_view written) {
  syntax::NearestName nearest(written);
  for (const Field& field : type->fields) nearest.consider(field.name);
  return nearest.best().empty() ? "" : field_name_text(nearest.best());
}

}  // namespace trawl::check
