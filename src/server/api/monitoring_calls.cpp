#include "base/embedded_file.h"
#include "server/api/call.h"
#include "server/api/handlers.h"

namespace trawl {
std::span<const EmbeddedFile> server_files();
}

namespace trawl::server {

void get_health(Call& call) { call.reply(json::object{{"status", "ok"}}); }

void get_metrics(Call& call) {
  // Its counts of rows are of everybody's queries.
  call.require_whole_network();
  call.reply(http::Response{.content_type = "text/plain; version=0.0.4; charset=utf-8",
                            .body = call.site.metrics.text(call.site.service.load())});
}

/// Clients choose their calls by `version`, so it is that of the API which this follows.
void get_version(Call& call) {
  call.reply({{"version", "26.8.0"}, {"release", "26.8.0-01"}, {"build", "trawl-" TRAWL_VERSION}});
}

void get_openapi(Call& call) {
  call.reply(http::Response{.body = std::string(server_files().front().text)});
}

}  // namespace trawl::server
