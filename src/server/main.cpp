#include "cli/program.h"
#include "cli/signals.h"
#include "server/commands/commands.h"
#include "server/secrets.h"

int main(int argc, char** argv) {
  using namespace trawl;
  cli::handle_signals();
  return cli::run_program([&] {
    server::start_sodium();
    server::Arguments arguments;
    if (const server::Command command = server::parse_command_line(argc, argv, arguments)) {
      command(arguments);
    }
    return cli::kSuccess;
  });
}
