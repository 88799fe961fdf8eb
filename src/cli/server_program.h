#pragma once

namespace trawl::cli {

/// Replaces this process with `trawl-server`, which has the commands whose libraries are slow to
/// load. Throws an Error if it cannot.
[[noreturn]] void become_server_program(char** argv);

}  // namespace trawl::cli
