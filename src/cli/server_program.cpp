#include "cli/server_program.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "base/companion.h"
#include "base/error.h"

namespace trawl::cli {

void become_server_program(char** argv) {
  execv(companion_path("trawl-server").c_str(), argv);
  throw Error(Error::Kind::kInput,
              fmt::format("this needs trawl-server beside the program ({})", std::strerror(errno)));
}

}  // namespace trawl::cli
