#include "python/failure.h"

#include "syntax/render.h"

namespace trawl::python {
namespace {

std::string message_of(const std::vector<Finding>& findings) {
  std::string message;
  for (const Finding& finding : findings) {
    if (finding.diagnostic.is_error()) message += finding.rendered;
  }
  return message.substr(0, message.find_last_not_of('\n') + 1);
}

}  // namespace

Finding::Finding(const syntax::Diagnostic& of, const syntax::Sources& sources)
    : diagnostic(of),
      file(sources[of.span.file].name),
      begin(sources[of.span.file].position(of.span.begin)),
      end(sources[of.span.file].position(of.span.end)),
      rendered(syntax::render(of, sources)) {}

std::vector<Finding> findings_of(const engine::Query& query) {
  std::vector<Finding> findings;
  for (const syntax::Diagnostic& diagnostic : query.diagnostics())
    findings.emplace_back(diagnostic, query.sources());
  return findings;
}

Failure::Failure(Kind kind, std::vector<Finding> found, std::string on_device)
    : Error(kind, message_of(found)), findings(std::move(found)), device(std::move(on_device)) {}

}  // namespace trawl::python
