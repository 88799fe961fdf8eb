#include "server/api/job_label.h"

#include "server/secrets.h"

namespace trawl::server {
namespace {

std::string digest_of(const engine::Rights& rights) {
  return digest((rights.raw_text ? '+' : '-') + rights.device_filter);
}

}  // namespace

JobLabel JobLabel::of(const engine::Rights& rights, const Snapshot& snapshot,
                      const std::string& query_id) {
  return {snapshot.network_id, snapshot.id, query_id, digest_of(rights)};
}

JobLabel JobLabel::of(const engine::JobStatus& job) {
  const json::value label = parse_object(job.label);
  const Fields fields(&label.get_object());
  return {fields.required_text("network"), fields.required_text("snapshot"),
          fields.required_text("query"),   fields.required_text("rights"),
          label.at("execution").as_bool(), label.at("arrangement").as_object()};
}

std::string JobLabel::text() const {
  return to_json({{"network", network_id},
                  {"snapshot", snapshot_id},
                  {"query", query_id},
                  {"rights", rights},
                  {"execution", is_execution},
                  {"arrangement", arrangement}});
}

bool JobLabel::is_visible(const engine::JobStatus& job, const Call& call) const {
  return call.is_admin() || (job.user == call.user().name && rights == digest_of(call.rights()));
}

}  // namespace trawl::server
