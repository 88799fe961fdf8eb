#include <malloc.h>

#include "cli/command_line.h"
#include "cli/program.h"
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

}  // namespace
}  // namespace trawl::cli

int main(int argc, char** argv) {
  trawl::cli::keep_freed_memory();
  trawl::cli::handle_signals();
  return trawl::cli::run_program([&] {
    trawl::cli::Settings settings;
    const trawl::cli::Command command = trawl::cli::parse_command_line(argc, argv, settings);
    return command != nullptr ? command(settings) : trawl::cli::kSuccess;
  });
}
