#include <malloc.h>

#include <new>

#include "cli/command_line.h"
#include "cli/console.h"
#include "cli/signals.h"

namespace trawl::cli {
namespace {

/// Memory that goes back to the system costs page faults when the next batch or query wants it.
void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kLargestHeapBlock = 32 << 20;  // As much as glibc allows.
  mallopt(M_MMAP_THRESHOLD, kLargestHeapBlock);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_TOP_PAD, 16 << 20);
#endif
}

ExitStatus report(const Error& error) {
  if (error.kind() == Error::Kind::kCancelled) end_as_interrupted();
  print_error(error.what());
  return status_for(error.kind());
}

ExitStatus run_program(int argc, char** argv) {
  try {
    Settings settings;
    const Command command = parse_command_line(argc, argv, settings);
    const ExitStatus status = command != nullptr ? command(settings) : kSuccess;
    standard_output().flush();
    return status;
  } catch (const ClosedPipe&) {
    return kSuccess;
  } catch (const Error& error) {
    return report(error);
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
    return kRunFailed;
  }
}

}  // namespace
}  // namespace trawl::cli

int main(int argc, char** argv) {
  trawl::cli::keep_freed_memory();
  trawl::cli::handle_signals();
  return trawl::cli::run_program(argc, argv);
}
