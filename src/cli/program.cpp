#include "cli/program.h"

#include <new>

#include "cli/console.h"
#include "cli/signals.h"

namespace trawl::cli {

ExitStatus run_program(const std::function<ExitStatus()>& program) {
  try {
    const ExitStatus status = program();
    standard_output().flush();
    return status;
  } catch (const ClosedPipe&) {
    return kSuccess;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::kCancelled) end_as_interrupted();
    print_error(error.what());
    return status_for(error.kind());
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
    return kRunFailed;
  }
}

}  // namespace trawl::cli
