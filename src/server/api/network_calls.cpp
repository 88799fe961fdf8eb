#include <fmt/core.h>

#include <utility>

#include "base/decode_text.h"
#include "base/letter_case.h"
#include "engine/collect.h"
#include "server/api/call.h"
#include "server/api/handlers.h"
#include "server/upload.h"
#include "server/wall_clock.h"

namespace trawl::server {
namespace {

constexpr std::string_view kProcessed = "PROCESSED";
constexpr size_t kMostNotes = 1000;
constexpr size_t kLongestNote = 4096;

json::object network_json(const Network& network) {
  return {
      {"id", network.id}, {"name", network.name}, {"orgId", "1"}, {"createdAt", network.created}};
}

json::object snapshot_json(const Snapshot& snapshot, const Call& call) {
  json::object all{{"id", snapshot.id},
                   {"name", decode_text(snapshot.stored.name)},
                   {"state", kProcessed},
                   {"processingTrigger", "IMPORT"},
                   {"isDraft", false},
                   {"createdAt", iso_time(snapshot.created)},
                   {"processedAt", iso_time(snapshot.created)},
                   {"creationDateMillis", snapshot.created},
                   {"processedAtMillis", snapshot.created}};
  if (!snapshot.note.empty()) all["note"] = snapshot.note;
  if (call.rights().device_filter.empty()) all["totalDevices"] = snapshot.stored.summary.devices;
  return all;
}

/// Counts the devices or endpoints that the caller can see, by how their collection went.
void add_counts(const View& view, std::string_view list, std::string_view noun, json::object& out) {
  const output::Table results = engine::collect_rows(
      engine::QueryText{
          "metrics", fmt::format("foreach x in network.{} select {{x.snapshotInfo.result}}", list)},
      {}, view, {.threads = 1});
  const TypeRef type = results.fields()[0].type;
  std::vector<size_t> counts(type->fields.size());
  for (size_t row = 0; row < results.size(); ++row) ++counts[alternative_of(results.at(row, 0))];
  for (const auto& [alternative, name] : {std::pair("completed", "Successful"),
                                          {"collectionFailed", "CollectionFailure"},
                                          {"processingFailed", "ProcessingFailure"}}) {
    out[fmt::format("num{}{}", name, noun)] = counts[*type->find(alternative)];
  }
}

/// What an upload says besides its archive.
struct Details {
  std::string name;
  std::string note;
};

/// A form has the archive as its part `file`, and may have the details too.
void read_form(Upload& upload, std::string_view boundary, Details& details) {
  const Mapping mapping = upload.content();
  const std::string_view body(mapping.data.get(), mapping.size);
  for (const auto& [name, text] : {std::pair("name", &details.name), {"note", &details.note}}) {
    const std::optional<std::string_view> part = http::form_part(body, boundary, name);
    if (part) *text = decode_text(std::string(part->substr(0, kLongestNote + 1)));
  }
  const std::optional<std::string_view> archive = http::form_part(body, boundary, "file");
  if (!archive) throw Rejection(Rejection::kBadRequest, "The form has no part named `file`.");
  upload.keep_only(*archive);
}

json::object import_upload(Call& call, const Network& network, Upload& upload) {
  call.confirm_login();
  Details details{call.request().parameter("name"), call.request().parameter("note")};
  const std::string_view boundary =
      http::header_parameter(call.request().header("Content-Type"), "boundary");
  if (!boundary.empty()) read_form(upload, boundary, details);
  if (details.note.size() > kLongestNote) {
    throw Rejection(Rejection::kBadRequest,
                    fmt::format("A note has at most {} bytes.", kLongestNote));
  }
  const ingest::Imported imported = upload.import(details.name, call.site.import_options);
  json::object reply =
      snapshot_json(*call.site.networks.adopt(network, imported.stored, details.note), call);
  json::array& notes = reply["importNotes"].emplace_array();
  for (const ingest::Note& note : imported.report.notes) {
    if (notes.size() == kMostNotes) break;
    notes.emplace_back(decode_text(to_string(note)));
  }
  return reply;
}

}  // namespace

void list_networks(Call& call) {
  const std::shared_ptr<const Atlas> atlas = call.site.networks.atlas();
  json::array networks;
  for (const Network& network : atlas->networks) networks.emplace_back(network_json(network));
  call.reply(networks);
}

void list_snapshots(Call& call) {
  const std::shared_ptr<const Atlas> atlas = call.site.networks.atlas();
  const Network& network = atlas->network(call.path_value(0));
  const size_t limit = call.count_parameter("limit", 0).value_or(SIZE_MAX);
  const std::string state = call.request().parameter("state");
  json::object reply = network_json(network);
  json::array& snapshots = reply["snapshots"].emplace_array();
  const bool any = state.empty() || equal_ignoring_case(state, kProcessed);
  for (size_t i = network.snapshots.size(); any && i > 0 && snapshots.size() < limit; --i) {
    snapshots.emplace_back(snapshot_json(*network.snapshots[i - 1], call));
  }
  call.reply(reply);
}

void get_latest_snapshot(Call& call) {
  call.reply(snapshot_json(*call.site.networks.atlas()->snapshot(call.path_value(0), ""), call));
}

void get_snapshot_metrics(Call& call) {
  const SnapshotRef snapshot = call.site.networks.atlas()->snapshot(call.path_value(0));
  const engine::Dataset data = call.dataset(*snapshot);
  json::object metrics{{"snapshotId", snapshot->id},
                       {"snapshotState", kProcessed},
                       {"createdAt", iso_time(snapshot->created)}};
  add_counts(*data.view, "devices", "Devices", metrics);
  add_counts(*data.view, "endpoints", "Endpoints", metrics);
  call.reply(metrics);
}

/// The data model has no data files, so no snapshot does.
void list_data_files(Call& call) {
  const std::shared_ptr<const Atlas> atlas = call.site.networks.atlas();
  const Network& network = atlas->network(call.path_value(0));
  const std::string snapshot_id = call.request().parameter("snapshotId");
  if (!snapshot_id.empty()) atlas->snapshot(network.id, snapshot_id);
  call.reply(json::array());
}

void upload_snapshot(Call& call) {
  call.require_whole_network();
  const Network network = call.site.networks.atlas()->network(call.path_value(0));
  if (network.store.empty()) {
    throw Rejection(Rejection::kConflict, "This network is not a store, so is never written to.");
  }
  auto upload = std::make_shared<Upload>(network.store, call.site.uploads);
  auto append = [&file = *upload](std::string_view piece) { file.append(piece); };
  auto import = [&call, network, upload = std::move(upload)]() mutable {
    // The file is gone by the time that the reply is sent.
    const json::object reply = import_upload(call, network, *std::exchange(upload, nullptr));
    call.reply(reply);
  };
  call.exchange().read_body(call.site.settings.max_upload, append,
                            [self = call.shared_from_this(), import = std::move(import)]() mutable {
                              self->continue_on(self->site.importer, std::move(import));
                            });
}

}  // namespace trawl::server
