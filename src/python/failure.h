#pragma once

#include "engine/query.h"

namespace trawl::python {

/// A diagnostic that no longer needs its query.
struct Finding {
  Finding(const syntax::Diagnostic& of, const syntax::Sources& sources);

  syntax::Diagnostic diagnostic;
  std::string file;
  syntax::Position begin;
  syntax::Position end;
  std::string rendered;
};

std::vector<Finding> findings_of(const engine::Query& query);

/// An Error that has places in a query. Of kind kUsage if that does not compile.
class Failure : public Error {
 public:
  Failure(Kind kind, std::vector<Finding> found, std::string on_device = "");

  std::vector<Finding> findings;
  std::string device;
};

/// Does `work`, and gives what fails in it its place in the query.
template <class Work>
auto locating_failures(const engine::Query& query, const Work& work) {
  try {
    return work();
  } catch (const exec::RunError& error) {
    throw Failure(error.kind(), {{query.diagnose(error), query.sources()}}, error.device);
  } catch (const Fault& fault) {
    throw Error(Error::Kind::kRun, fault.message);
  }
}

}  // namespace trawl::python
